"""A grid of cells to draw on. Its cost follows what is drawn, not its size."""

from noisepac_tui.drawing.spans import Line, Span

Cell = tuple[str, str, str]  # glyph, role, action


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._rows: list[dict[int, Cell]] = [{} for _ in range(height)]

    def put(self, x: int, y: int, text: str, role: str = "", action: str = "") -> None:
        if 0 <= y < self.height:
            row, width = self._rows[y], self.width
            for glyph in text:
                if 0 <= x < width:
                    row[x] = glyph, role, action
                x += 1

    def box(self, left: int, top: int, right: int, bottom: int, glyphs: str, role: str) -> None:
        """`glyphs` are the horizontal, the vertical and the four corners in reading order."""
        across, down, *corners = list(glyphs)
        for y in range(top, bottom + 1):
            self.put(left, y, down, role)
            self.put(right, y, down, role)
        for y, (start, end) in (top, corners[:2]), (bottom, corners[2:]):
            self.put(left, y, (start + across * (right - left - 1) + end)[: right - left + 1], role)

    def lines(self) -> list[Line]:
        return [_joined(row) for row in self._rows]


def _joined(row: dict[int, Cell]) -> Line:
    spans: Line = []
    text, style, reached = "", ("", ""), 0
    for x in sorted(row):
        glyph, role, action = row[x]
        gap = " " * (x - reached)
        if (role, action) != style or (gap and action):
            spans += [Span(text, *style), Span(gap)] if gap and style[1] else [Span(text + gap, *style)]
            text, style, gap = "", (role, action), ""
        text += gap + glyph
        reached = x + 1
    return [*spans, Span(text, *style)]
