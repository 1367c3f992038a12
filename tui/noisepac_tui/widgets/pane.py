"""Shows whatever a painter draws at the widget's size, and repaints only the rows that changed."""

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from noisepac_tui.drawing.spans import Line, Painter, Span, heading


class Inks(dict[str, Style]):
    """The style of each role on a widget's background. The screen holds the roles as component classes."""

    def __init__(self, widget: Widget) -> None:
        super().__init__()
        self._widget = widget

    def __missing__(self, roles: str) -> Style:
        style, screen = self._widget.rich_style, self._widget.screen
        for role in roles.split():
            own = screen.get_component_styles(f"role--{role}")
            full = screen.get_component_rich_style(f"role--{role}")
            style += own.text_style + Style.from_color(
                full.color if own.has_rule("color") else None,
                full.bgcolor if own.has_rule("background") else None,
            )
        self[roles] = style
        return style

    def strip(self, spans: Line) -> Strip:
        return Strip([Segment(span.text, self[span.role]) for span in spans if span.text])


class Pane(Widget):
    """It makes its own rows, which halves the cost of a key press; of the box model it heeds side padding."""

    ALLOW_SELECT = False

    def __init__(self, painter: Painter, id: str, title: str = "") -> None:
        super().__init__(id=id)
        self._painter, self._title = painter, title
        self.lines: list[Line] = []
        self._strips: dict[int, Strip] = {}
        self._painted_at = Size(0, 0)
        self._inks = Inks(self)

    def repaint(self) -> None:
        size, old = self.outer_size, self.lines
        if size != self._painted_at or not self.region:
            self._painted_at = Size(0, 0)
            return
        new = self._paint(size)
        changed = [y for y in range(max(len(old), len(new))) if old[y : y + 1] != new[y : y + 1]]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            left = self.styles.padding.left
            self.refresh(*(Region(-left, y, size.width, 1) for y in changed))

    def _paint(self, size: Size) -> list[Line]:
        padding = self.styles.padding
        top = [heading(self._title, size.width)] if self._title else []
        width, height = size.width - padding.width, size.height - len(top)
        painted = self._painter(width, height)[:height] if width > 0 < height else []
        margin = Span(" " * padding.left)
        self.lines = top + [[margin, *row] for row in painted]
        return self.lines

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._inks.clear()
        self._strips.clear()

    def render_lines(self, crop: Region) -> list[Strip]:
        if (size := self.outer_size) != self._painted_at:
            self._painted_at = size
            self._strips.clear()
            self._paint(size)
        strips = [self._strips.get(y) or self._render_row(y) for y in crop.line_range]
        return strips if crop.width == size.width else [strip.crop(crop.x, crop.right) for strip in strips]

    def _render_row(self, y: int) -> Strip:
        strip = self._inks.strip(self.lines[y] if y < len(self.lines) else [])
        strip = strip.adjust_cell_length(self._painted_at.width, self._inks[""])
        if self.app.no_color:
            for line_filter in self.get_line_filters():
                strip = strip.apply_filter(line_filter, self.background_colors[1])
        self._strips[y] = strip
        return strip

    async def on_click(self, event: events.Click) -> None:
        reached = 0
        for span in self.lines[event.y] if 0 <= event.y < len(self.lines) else ():
            reached += len(span.text)
            if event.x < reached:
                if span.action:
                    await self.app.run_action(span.action, self.screen)
                return


class Box(Widget):
    """Holds panes, and has nothing of its own to draw."""

    BLANK = True
