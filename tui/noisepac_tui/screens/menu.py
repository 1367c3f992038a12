"""A list to choose from, by keys or by mouse."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from noisepac_tui.drawing.spans import Line, Span, fitted, line, marked, paragraphs, strong, window
from noisepac_tui.screens.base import Page, Result
from noisepac_tui.widgets.pane import Pane

_WIDEST_NAME = 34


class Item(NamedTuple):
    name: str
    summary: str
    group: str = ""


class Menu(Page[Result]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", "Choose", key_display="↑↓", tooltip="Move through the list"),
        Binding("up", "move(-1)"),
        Binding("pagedown", "move(10)"),
        Binding("pageup", "move(-10)"),
        Binding("home", "move(-9999)"),
        Binding("end", "move(9999)"),
        Binding("enter,right,space", "choose", "Open", tooltip="Open the chosen line"),
    ]
    preface = ""
    postscript = ""
    items: Sequence[Item] = ()
    chosen = 0

    def open(self, index: int) -> None:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield Pane(self._paint, "menu")

    def action_move(self, rows: int) -> None:
        self.chosen = min(max(self.chosen + rows, 0), len(self.items) - 1)
        self.repaint()

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def action_choose(self, index: int | None = None) -> None:
        self.action_move(0 if index is None else index - self.chosen)
        self.open(self.chosen)

    def _paint(self, width: int, height: int) -> list[Line]:
        names = min(_WIDEST_NAME, max(len(item.name) for item in self.items)) + 2
        rows: list[Line] = []
        group, focus = "", 0
        for index, item in enumerate(self.items):
            if item.group != group:
                group = item.group
                rows += [[], *paragraphs(group, width, "muted")]
            name = fitted([strong(item.name)], names - 2) if item.summary else [Span(item.name)]
            row = line(" ▶ " if index == self.chosen else "   ", *name, f"  {item.summary}")
            row = [Span(span.text, span.role, f"choose({index})") for span in fitted(row, width)]
            if index == self.chosen:
                focus, row = len(rows), marked(row, width)
            rows.append(row)
        above, below = paragraphs(self.preface, width), paragraphs(f"\n{self.postscript}", width, "muted")
        shown = window(len(rows), focus, height - len(above) - len(below))
        return [*above, *rows[shown.start : shown.stop], *below]
