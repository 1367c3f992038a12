"""Steps through any scene: its picture, the source, the current step and a timeline."""

import math
import time
from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from noisepac_tui.drawing.spans import Line, Span, clipped, fitted, length, muted, paragraphs, wrapped
from noisepac_tui.pictures import timeline
from noisepac_tui.pictures.listing import listing
from noisepac_tui.pictures.sample_rows import SampleRows
from noisepac_tui.recording.player import Player
from noisepac_tui.recording.scene import Scene
from noisepac_tui.recording.steps import Sample
from noisepac_tui.screens.base import BACK, Page
from noisepac_tui.screens.reader import Reader
from noisepac_tui.widgets.pane import Box, Pane
from noisepac_tui.widgets.track import Track

_TICK = 1 / 30
_SCRUB_PARTS = 20
_QUIET_SECONDS = 1.0
_FRAME = ("title", "keys", "idea")  # the panes that moving the cursor cannot change
MOVES = [
    Binding("right", "step(1)", "Step", tooltip="Step forward"),
    Binding("left", "step(-1)", tooltip="Step back"),
    Binding("space", "play", "Play", tooltip="Play or pause"),
    Binding("right_square_bracket", "next('sections')", "Skip", tooltip="Step over a whole guess or run"),
    Binding("left_square_bracket", "previous('sections')", tooltip="Back by a whole guess or run"),
    Binding("n", "next('changes')", "Next h", tooltip="Jump to the next change of hypothesis (◆)"),
    Binding("N", "previous('changes')", tooltip="Jump to the previous change of hypothesis"),
    Binding("t", "reveal", "Truth", tooltip="Show or hide what the learner cannot see"),
]
FURTHER_MOVES = [
    Binding("f", "next('flips')", "Next flip", tooltip="Jump to the next flipped label (↯)"),
    Binding("F", "previous('flips')", tooltip="Jump to the previous flipped label"),
    Binding("enter", "open", "Open", tooltip="Open this step: the rows of a draw, or its full text"),
    Binding("c", "code", "Code", tooltip="Give the code the whole screen, or bring the picture back"),
    Binding("home", "go(0)", tooltip="Jump to the start"),
    Binding("end", "end", "End", tooltip="Run to the end"),
    Binding("pagedown", "scrub(1)", tooltip="Scrub forward; the timeline can also be dragged"),
    Binding("pageup", "scrub(-1)", tooltip="Scrub back"),
    Binding("plus,equals_sign", "speed(1)", tooltip="Play faster"),
    Binding("minus", "speed(-1)", tooltip="Play slower"),
    Binding("down", "scroll_code(1)", tooltip="Scroll the code down"),
    Binding("up", "scroll_code(-1)", tooltip="Scroll the code up"),
    BACK,
]


class Stepper(Page[None]):
    def __init__(self, scene: Scene, revealed: bool) -> None:
        super().__init__()
        self._adopt(Player(scene, revealed))

    def _adopt(self, player: Player) -> None:
        self.player, self._view, self._history = player, player.view, timeline.History(player)
        self.heading, self.explanation = player.scene.title, player.scene.idea
        self.settled = False  # the screen shows all that will happen without another key
        self._code_scroll = 0
        self._shown_state: object = None
        self._frame: object = None
        self._last_tick = self._last_step = time.monotonic()
        self._version = 0

    def rerun(self, scene: Scene, position: float = 0) -> None:
        """Show another run in place."""
        self.player.run.stop()
        self._adopt(Player(scene, self.player.revealed))
        self.player.go(position)
        self.moved()

    def subheading(self) -> Span:
        return Span(self.player.scene.setup(self.player.revealed), "", "settings")

    def body(self) -> ComposeResult:
        title = self.player.scene.picture_title
        self._controls = Pane(lambda w, h: [timeline.controls(self.player)], "controls")
        with Box(id="stage"):
            with Box(id="left"):
                yield Pane(lambda w, h: self.player.scene.picture(self._view, w, h), "picture", title)
                yield Pane(lambda w, h: clipped(paragraphs(self.explanation, w), w, h), "idea", "The idea")
            with Box(id="right"):
                yield Pane(self._paint_source, "source")
                yield Pane(lambda w, h: self._history.lines(w, h), "history", "So far")
        yield Pane(self._paint_step, "step", "What just happened")
        yield Pane(lambda w, h: self.player.scene.facts(self._view, w), "facts")
        with Box(id="timeline"):
            yield self._controls
            yield Track(lambda w, h: [timeline.track(self.player, w)], "track")

    def on_mount(self) -> None:
        self._ticker = self.set_interval(_TICK, self._tick, pause=True)
        self.call_after_refresh(self.action_go, 0)  # the learner starts once the first frame is out

    def on_unmount(self) -> None:
        self.player.run.stop()

    def on_screen_suspend(self) -> None:
        self.player.playing = False

    def on_screen_resume(self) -> None:
        self.repaint()

    def moved(self) -> None:
        """Show the player's state, and keep ticking until it comes to rest."""
        player = self.player
        resting = player.at_rest  # read first: the run may end while the panes are painted
        if player.position != self._view.step.number:
            self._code_scroll = 0
        self._view = player.view
        if (needed := length(timeline.controls(player)) + 1) > self._controls.size.width > 0:
            self._controls.styles.width = needed + 2
        frame = player, player.revealed, player.trace.version, player.run.finished
        self.repaint(skip=() if frame != self._frame else _FRAME)
        self._frame = frame
        self.settled = resting
        if resting:
            self._ticker.pause()
            self._last_tick = math.inf
        else:
            self._ticker.resume()

    def _tick(self) -> None:
        now, player = time.monotonic(), self.player
        player.advance(min(max(0, now - self._last_tick), 0.5))
        self._last_tick = now
        if player.trace.version != self._version or not player.run.busy:
            self._version, self._last_step = player.trace.version, now
        state = player.position, self._version, player.at_rest, int(now - self._last_step)
        if state != self._shown_state or player.at_rest:
            self._shown_state = state
            self.moved()

    def _paint_source(self, width: int, height: int) -> list[Line]:
        scene = self.player.scene
        return listing(scene.sources, self._view.step.stack, scene.opening, self._code_scroll, width, height)

    def _paint_step(self, width: int, height: int) -> list[Line]:
        player, scene = self.player, self.player.scene
        headline = scene.headline(self._view)
        lines = [fitted(headline, width)] if headline else []
        quiet = self._last_tick - self._last_step
        if player.run.busy and player.position == player.last and _QUIET_SECONDS < quiet < math.inf:
            waiting = f"The code has run for {quiet:.0f} s without calling an oracle. Is a loop endless?"
            return lines + paragraphs(waiting, width, "bad")
        return clipped(lines + paragraphs(scene.sentence(self._view), width), width, height)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("next", "previous"):
            marks = str(parameters[0])
            if marks == "changes":
                return bool(self.player.trace.changes) or not self.player.run.finished
            return bool(self._marks(marks)) and (marks != "flips" or self.player.revealed)
        return True

    def _marks(self, name: str) -> Sequence[int]:
        marks: Sequence[int] = getattr(self.player.trace, name)
        return marks

    def action_go(self, number: float) -> None:
        self.player.go(number)
        self.moved()

    def action_step(self, count: int) -> None:
        self.action_go(self.player.position + count)

    def action_end(self) -> None:
        self.action_go(math.inf)

    def action_scrub(self, direction: int) -> None:
        self.action_step(direction * max(1, self.player.last // _SCRUB_PARTS))

    def on_track_scrubbed(self, message: Track.Scrubbed) -> None:
        self.action_go(round(message.share * self.player.last))

    def action_next(self, marks: str) -> None:
        self.player.next_of(self._marks(marks))
        self.moved()

    def action_previous(self, marks: str) -> None:
        self.player.previous_of(self._marks(marks))
        self.moved()

    def action_play(self) -> None:
        self.player.toggle_play()
        self.moved()

    def action_speed(self, notches: int) -> None:
        self.player.change_speed(notches)
        self.moved()

    def action_reveal(self) -> None:
        self.player.revealed = not self.player.revealed
        self.moved()

    def action_code(self) -> None:
        self.toggle_class("-code")

    def action_scroll_code(self, rows: int) -> None:
        frame = (self._view.step.stack or (self.player.scene.opening,))[0]
        source = self.player.scene.sources[frame.source]
        above = max(0, frame.line - source.first_line)
        self._code_scroll = min(max(self._code_scroll + rows, -above), len(source.lines) - above)
        self.repaint()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event, 1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event, -1)

    def _wheel(self, event: events.MouseEvent, direction: int) -> None:
        if event.widget and event.widget.id == "source":
            self.action_scroll_code(direction)
        else:
            self.action_step(direction)

    def action_open(self) -> None:
        scene, view = self.player.scene, self._view

        def write(width: int) -> Sequence[Line]:
            if isinstance(view.step.event, Sample):
                return SampleRows(view.step.event, view.revealed)
            text = scene.details(view)
            return [*wrapped(scene.headline(view) or [muted("start")], width), [], *paragraphs(text, width)]

        self.app.push_screen(Reader(f"step {view.step.number:,}", write))
