"""Be the learner: three boxes to type moves into, under the record of what they gave."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from noisepac import ParameterError
from noisepac_grader.text import plain
from noisepac_tui.drawing.spans import Line, Span, paragraphs, secret
from noisepac_tui.games.learner import LearnerGame
from noisepac_tui.pictures.facts import labelled, spent
from noisepac_tui.pictures.journal import journal
from noisepac_tui.screens.base import BACK, FORM_MOVES, Page
from noisepac_tui.screens.settings import SettingsScreen
from noisepac_tui.widgets.field import field
from noisepac_tui.widgets.pane import Pane


class LearnerScreen(Page[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "move", "Go", priority=True, tooltip="Draw, ask or name what is in the box"),
        *FORM_MOVES,
        Binding("ctrl+n", "next_round", "New target", tooltip="Start again with a new secret target"),
        Binding("ctrl+t", "reveal", "Truth", tooltip="Show or hide the target and the flipped labels"),
        Binding("ctrl+o", "settings", "Settings", tooltip="Change the settings and start again"),
        Binding("pageup", "look_back(5)", tooltip="Scroll back through your moves"),
        Binding("pagedown", "look_back(-5)", tooltip="Scroll forward"),
        BACK,
    ]
    heading = LearnerGame.name
    explanation = (
        "You have the two oracles of the chapter. Draws give noisy examples. Queries give the probability of "
        "a formula under the true labels, to within τ. Write formulas with x0, x1, ..., the label b, and "
        "~ & | = != and brackets. Try to get the error within ε on as little as you can."
    )

    def __init__(self, game: LearnerGame, revealed: bool = False) -> None:
        super().__init__()
        self.game = game
        self.problem = ""
        self._rows_back = 0

    def subheading(self) -> Span:
        return Span(self.game.setup(True), "", "settings")

    def body(self) -> ComposeResult:
        yield Pane(self._paint_journal, "journal", "What you know")
        yield Pane(self._paint_facts, "cost")
        with Vertical(id="form"):
            yield field("draw", "Draw examples", "10", "how many")
            yield field("ask", "Ask for Pr[…]", "", "~ is not, & is and, b is the label", example="~x0 & b")
            yield field("name", "Name h", "", "literals joined by &", example="x0 & ~x2")
        yield Pane(lambda w, h: paragraphs(self.problem, w, "bad"), "problem")

    def _paint_journal(self, width: int, height: int) -> list[Line]:
        lines = journal(self.game, width)
        self._rows_back = min(max(0, self._rows_back), max(0, len(lines) - height))
        return lines[: len(lines) - self._rows_back][-height:]

    def _paint_facts(self, width: int, height: int) -> list[Line]:
        game = self.game
        target = secret(f"c = {game.instance.target}") if game.revealed else Span("secret", "muted")
        return [labelled("target", target, spent(game.stat.spent.queries, game.ex.spent.examples), width)]

    def action_move(self) -> None:
        if not isinstance(box := self.focused, Input):
            return
        moves = {"draw": self.game.draw, "ask": self.game.ask, "name": self.game.name_hypothesis}
        try:
            moves[box.id or ""](box.value or box.placeholder)
        except ParameterError as error:
            self.problem = f"✗ {plain(str(error))}"
        else:
            self.problem, self._rows_back = "", 0
            box.select_all()
        self.repaint()

    def action_look_back(self, rows: int) -> None:
        self._rows_back += rows
        self.repaint()

    def on_mouse_scroll_up(self) -> None:
        self.action_look_back(2)

    def on_mouse_scroll_down(self) -> None:
        self.action_look_back(-2)

    def action_reveal(self) -> None:
        self.game.revealed = not self.game.revealed
        self.repaint()

    def action_next_round(self) -> None:
        self._start(self.game.next_round())

    def action_settings(self) -> None:
        self.app.push_screen(SettingsScreen(self.game), self._start)

    def _start(self, game: LearnerGame | None) -> None:
        self.game, self.problem = game or self.game, ""
        self.repaint()
