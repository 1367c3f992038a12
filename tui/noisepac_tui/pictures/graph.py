"""A graph on a circle, with its edges in Braille dots."""

import math
from collections.abc import Collection, Sequence

from noisepac_tui.drawing.canvas import Canvas
from noisepac_tui.drawing.spans import Line

_BLANK = 0x2800
_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # by column and row within a cell
Place = tuple[int, int]


def graph(
    n: int,
    edges: Sequence[tuple[int, int]],
    chosen: Collection[int],
    cursor: int | None,
    width: int,
    height: int,
) -> list[Line]:
    """Chosen vertices are in square brackets. An edge that they miss has a cross at its middle."""
    canvas = Canvas(width, height)
    down = (height - 1) / 2
    across = min((width - 6) / 2, down * 3.2)
    angles = [2 * math.pi * (v + 0.5) / n for v in range(n)]
    tallest = max(0.1, *(abs(math.cos(angle)) for angle in angles))
    places = [
        (round(width / 2 + across * math.sin(a)), round(down - down * math.cos(a) / tallest)) for a in angles
    ]
    missed = [(i, j) for i, j in edges if i not in chosen and j not in chosen]
    cells: dict[Place, int] = {}
    for some, role in (set(edges) - set(missed), "good"), (missed, "bad"):
        for i, j in some:
            for place in _trace(places[i], places[j], cells):
                canvas.put(*place, chr(_BLANK + cells[place]), role)
    for i, j in missed:
        canvas.put(
            (places[i][0] + places[j][0]) // 2, round((places[i][1] + places[j][1]) / 2), "✗", "bad strong"
        )
    for v, (x, y) in enumerate(places):
        name, role = (f"[{v}]", "learned strong") if v in chosen else (f"({v})", "strong")
        canvas.put(x - 1, y, name, role + " marked" * (v in chosen), f"toggle_vertex({v})")
        if v == cursor:
            canvas.put(x - 2, y, "▶", "strong")
    return canvas.lines()


def _trace(start: Place, end: Place, cells: dict[Place, int]) -> set[Place]:
    """Add a straight line's dots to `cells`, and give the cells that it touched."""
    dx, dy = 2 * (end[0] - start[0]), 4 * (end[1] - start[1])
    dots, touched = max(1, abs(dx), abs(dy)), set()
    for k in range(dots + 1):
        (x, column), (y, row) = (
            divmod(2 * start[0] + round(dx * k / dots), 2),
            divmod(4 * start[1] + 2 + round(dy * k / dots), 4),
        )
        cells[x, y] = cells.get((x, y), 0) | _DOTS[column][row]
        touched.add((x, y))
    return touched
