"""The learner's source, with the asking line marked."""

from collections.abc import Mapping
from functools import lru_cache

from noisepac_tui.drawing.spans import (
    Line,
    fitted,
    heading,
    length,
    marked,
    muted,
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
    """Each function on the stack if there is room, and otherwise the one that says most.

    Other sources fill what room is left.
    """
    if not stack:
        lines = [
            *_excerpt(sources[opening.source], opening.line + scroll, None, width, height, from_top=True)
        ]
    else:
        lines = []
        frames = stack if height >= _LEAST_ROWS * len(stack) else (stack[len(stack) // 2],)
        for done, frame in enumerate(frames):
            room = (height - len(lines)) // (len(frames) - done)
            asking = frame.line if frame.marked else None
            lines += _excerpt(sources[frame.source], frame.line + scroll, asking, width, room)
    shown = {frame.source for frame in stack or (opening,)}
    for name, source in sources.items():
        if name not in shown and len(source.lines) + 2 <= height - len(lines):
            lines += [[], *_excerpt(source, 0, None, width, height - len(lines) - 1)]
    return lines


@lru_cache(maxsize=32)
def _excerpt(
    source: Source, focus: int, asking: int | None, width: int, height: int, from_top: bool = False
) -> list[Line]:
    lines = [heading(source.title, width)]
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
