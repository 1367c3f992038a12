"""A pane that is clicked or dragged along, like a slider."""

from dataclasses import dataclass

from textual import events
from textual.message import Message

from noisepac_tui.widgets.pane import Pane


class Track(Pane):
    @dataclass
    class Scrubbed(Message):
        share: float  # 0 at the left end and 1 at the right

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._scrub(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._scrub(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _scrub(self, event: events.MouseEvent) -> None:
        share = event.get_content_offset_capture(self).x / max(1, self.size.width - 1)
        self.post_message(self.Scrubbed(min(1.0, max(0.0, share))))
