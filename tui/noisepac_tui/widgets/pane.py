"""Shows whatever a painter draws at the widget's size, and repaints only the rows that changed."""

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from noisepac_tui.drawing.spans import Line, Painter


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

    def strip(self, spans: Line, start: int, width: int) -> Strip:
        segments = [Segment(span.text, self[span.role]) for span in spans if span.text]
        return Strip(segments).crop_extend(start, start + width, self[""])


class Pane(Widget):
    ALLOW_SELECT = False

    def __init__(self, painter: Painter, id: str, title: str = "") -> None:
        super().__init__(id=id)
        self._painter = painter
        self.lines: list[Line] = []
        self._painted_at: Size | None = None
        self._inks = Inks(self)
        self._title = ""
        self.retitle(title)

    def retitle(self, title: str) -> None:
        if title != self._title:
            self._title = title
            self.border_title = Content(title)

    def repaint(self) -> None:
        size, old = self.size, self.lines
        if size != self._painted_at or not size:
            self._painted_at = None
            return
        new = self.lines = self._painter(*size)
        rows = range(min(size.height, max(len(old), len(new))))
        if changed := [Region(0, y, size.width, 1) for y in rows if old[y : y + 1] != new[y : y + 1]]:
            self.refresh(*changed)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._inks.clear()

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._painted_at != self.size:
            self._painted_at = self.size
            self.lines = self._painter(*self.size) if self.size else []
            self._styles_cache.clear()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width = self._painted_at.width if self._painted_at else 0
        return self._inks.strip(self.lines[y] if y < len(self.lines) else [], 0, width)

    async def on_click(self, event: events.Click) -> None:
        if not (place := event.get_content_offset(self)) or place.y >= len(self.lines):
            return
        reached = 0
        for span in self.lines[place.y]:
            reached += len(span.text)
            if place.x < reached:
                if span.action:
                    await self.app.run_action(span.action, self.screen)
                return
