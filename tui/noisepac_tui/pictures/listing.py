"""The learner's source, with the asking line marked."""

from collections.abc import Mapping

from noisepac_tui.drawing.spans import (
    Line,
    Span,
    fitted,
    length,
    marked,
    muted,
    shortened,
    strong,
    window,
    wrapped,
)
from noisepac_tui.recording.sources import Source
from noisepac_tui.recording.steps import Frame, Stack

_LEAST_ROWS = 4


def listing(
    sources: Mapping[str, Source], stack: Stack, opening: Frame, scroll: int, width: int, height: int
) -> list[Line]:
    """Each function on the stack if there is room, and otherwise the one that says most."""
    if not stack:
        return _excerpt(sources[opening.source], opening.line + scroll, None, width, height, from_top=True)
    if height < _LEAST_ROWS * len(stack):
        stack = (stack[len(stack) // 2],)
    lines: list[Line] = []
    for done, frame in enumerate(stack):
        room = (height - len(lines)) // (len(stack) - done)
        lines += _excerpt(sources[frame.source], frame.line + scroll, frame.line, width, room)
    return lines


def _excerpt(
    source: Source, focus: int, asking: int | None, width: int, height: int, from_top: bool = False
) -> list[Line]:
    title = shortened(source.title, width - 4)
    lines = [[Span("─ ", "rule"), strong(title), Span(" " + "─" * (width - len(title) - 3), "rule")]]
    room = height - 1
    digits = len(str(source.first_line + len(source.lines)))
    fits_wrapped = room >= len(source.lines) + sum(
        length(row) + digits + 2 > width for row in source.lines[:room]
    )
    for i in window(len(source.lines), focus - source.first_line + (room // 2 if from_top else 0), room):
        number = source.first_line + i
        if number == asking:
            rows = wrapped([strong(f"{number:>{digits}}▶ "), *source.lines[i]], width, digits + 10)
            lines += [marked(row, width) for row in rows]
        else:
            row = [muted(f"{number:>{digits}}  "), *source.lines[i]]
            lines += wrapped(row, width, digits + 10) if fits_wrapped else [fitted(row, width)]
    return lines[:height]
