"""A scrolling page for the help, an opened step, or the rows of a large draw."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from noisepac_tui.drawing.spans import Line, Span, length, muted
from noisepac_tui.screens.base import BACK, Page
from noisepac_tui.widgets.pane import Inks

Writer = Callable[[int], Sequence[Line]]  # width -> rows, which may be made only when they are read


class Rows(ScrollView, can_focus=True):
    def __init__(self, writer: Writer) -> None:
        super().__init__()
        self._writer = writer
        self.rows: Sequence[Line] = ()
        self._inks = Inks(self)

    def on_resize(self) -> None:
        self.rows = self._writer(max(20, self.size.width - 3))
        self.virtual_size = Size(length(self.rows[-1]) if self.rows else 0, len(self.rows))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._inks.clear()

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        strip = self._inks.strip(self.rows[top + y] if top + y < len(self.rows) else [])
        return strip.crop_extend(left, left + self.size.width, self._inks[""])


class Reader(Page[None]):
    BINDINGS: ClassVar[list[BindingType]] = [BACK, Binding("enter,question_mark", "back")]

    def __init__(self, heading: str, writer: Writer) -> None:
        super().__init__()
        self.heading, self._writer = heading, writer

    def subheading(self) -> Span:
        return muted("↑ ↓ pgup pgdn scroll")

    def body(self) -> ComposeResult:
        yield Rows(self._writer)
