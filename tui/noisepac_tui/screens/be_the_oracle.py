"""Be the oracle: slide each answer along its tolerance band and see what the learner would do."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from noisepac.oracles.events import Queried
from noisepac_tui.drawing.canvas import Canvas
from noisepac_tui.drawing.numbers import chance
from noisepac_tui.drawing.plot import Scale
from noisepac_tui.drawing.spans import Line, Span, fitted, line, muted, paragraphs
from noisepac_tui.games.oracle import NOTCHES, OracleGame
from noisepac_tui.screens.base import BACK, Page
from noisepac_tui.screens.settings import SettingsScreen
from noisepac_tui.widgets.pane import Pane
from noisepac_tui.widgets.track import Track

_WIDEST_TABLE = 110
_WHILE_ASKED = ("slide", "answer")


class OracleScreen(Page[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "right", "slide(1)", "Slide", key_display="←→", tooltip="Move the answer within the tolerance"
        ),
        Binding("left", "slide(-1)"),
        Binding("enter,space", "answer(1)", "Answer", tooltip="Give this answer"),
        Binding("e", "answer(9999)", "Answer all", tooltip="Answer all the rest with the slider where it is"),
        Binding("backspace,u", "undo", "Undo", key_display="u", tooltip="Take back the last answer"),
        Binding("v", "switch_learner", "Other learner", tooltip="Start again against the other learner"),
        Binding("s", "settings", "Settings", tooltip="Change the settings and start again"),
        Binding("home", f"slide({-2 * NOTCHES})", tooltip="The least legal answer"),
        Binding("end", f"slide({2 * NOTCHES})", tooltip="The greatest legal answer"),
        BACK,
    ]
    heading = OracleGame.name
    explanation = (
        "STAT may give any answer within τ of the truth, so a statistical query learner must survive an "
        "adversary. You are that adversary, and you see the target. The table shows what the learner would "
        "do with the answer that you are aiming at. The first learner has the chapter's threshold, equal to "
        "its tolerance, and can be broken. The second is the library's."
    )

    def __init__(self, game: OracleGame, revealed: bool = True) -> None:
        super().__init__()
        self.game = game

    def subheading(self) -> Span:
        return Span(self.game.setup(True), "", "settings")

    def body(self) -> ComposeResult:
        yield Pane(lambda w, h: paragraphs(self.game.challenge(), w, "strong"), "challenge")
        yield Pane(self._paint_table, "table", "What the learner makes of it")
        yield Pane(self._paint_question, "question", "Your answer")
        yield Track(self._paint_slider, "slider")
        yield Pane(lambda w, h: self.game.scene.facts(self.game.view, w), "facts")

    def _paint_table(self, width: int, height: int) -> list[Line]:
        return self.game.scene.table_at(self.game.view, min(width, _WIDEST_TABLE), height)

    def _paint_question(self, width: int, height: int) -> list[Line]:
        game, view = self.game, self.game.view
        if game.over:
            return paragraphs(game.outcome(), width, "good strong" if game.won else "strong")
        asked = game.scene.headline(view._replace(revealed=False))
        number = muted(f"query {len(game.given) + 1} of {game.queries} ")
        return [fitted(line(number, *asked), width), *paragraphs(game.scene.sentence(view), width)]

    def _paint_slider(self, width: int, height: int) -> list[Line]:
        if not isinstance(query := self.game.view.step.event, Queried):
            return []
        canvas = Canvas(width, 2)
        band = Scale(-NOTCHES, NOTCHES)
        canvas.put(0, 0, f"├{'─' * (width - 2)}┤", "secret")
        canvas.put(band.cell(0, width), 0, "◆", "secret")
        canvas.put(band.cell(self.game.notch, width), 0, "█", "learned")
        low, high = f"−τ: {chance(query.truth - query.tau, 4)}", f"+τ: {chance(query.truth + query.tau, 4)}"
        canvas.put(0, 1, f"truth {chance(query.truth, 4)}".center(width), "secret")
        canvas.put(0, 1, low, "muted")
        canvas.put(width - len(high), 1, high, "muted")
        return canvas.lines()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _WHILE_ASKED:
            return not self.game.over
        return action != "undo" or bool(self.game.given)

    def on_track_scrubbed(self, message: Track.Scrubbed) -> None:
        self.action_slide(round((2 * message.share - 1) * NOTCHES) - self.game.notch)

    def action_slide(self, notches: int) -> None:
        self.game.aim(self.game.notch + notches)
        self.repaint()

    def action_answer(self, count: int) -> None:
        self.game.answer(count)
        self.repaint()

    def action_undo(self) -> None:
        self.game.undo()
        self.repaint()

    def action_switch_learner(self) -> None:
        self.game.switch_learner()
        self.repaint()

    def action_settings(self) -> None:
        def start(game: OracleGame | None) -> None:
            self.game = game or self.game
            self.repaint()

        self.app.push_screen(SettingsScreen(self.game), start)
