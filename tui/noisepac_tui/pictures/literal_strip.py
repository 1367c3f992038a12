"""Conjunctions one above the other, with a column for each literal."""

from collections.abc import Sequence
from typing import NamedTuple

from noisepac import Conjunction, Literal, literals
from noisepac_tui.drawing.spans import Line, Span, bad, muted, window

_LABEL_WIDTH = 15


class StripRow(NamedTuple):
    label: str
    role: str
    h: Conjunction
    before: Conjunction | None = None  # what it has just lost is crossed out


def literal_strip(rows: Sequence[StripRow], n: int, width: int, focus: Literal | None = None) -> list[Line]:
    cell = len(f"¬x{n - 1}") + 1
    room = (width - _LABEL_WIDTH - 1) // cell
    cell = max(cell, min(7, (width - _LABEL_WIDTH) // (2 * n)))
    everything = literals(n)
    part = window(2 * n, 2 * focus.index if focus else 0, room)
    more = muted("…" if part.stop < 2 * n else "")
    lines = []
    for label, role, h, before in rows:
        held, lost = set(h), set(before or ())
        cells = [
            Span(f"{z!r:>{cell}}", role)
            if z in held
            else bad("✗".rjust(cell))
            if z in lost
            else muted("·".rjust(cell))
            for z in everything[part.start : part.stop]
        ]
        lines.append(
            [Span(label.ljust(_LABEL_WIDTH - 1), role), muted("…" if part.start else " "), *cells, more]
        )
    return lines
