"""Hypotheses with how often each disagrees with the noisy labels, and its true error."""

from collections.abc import Sequence
from typing import NamedTuple

from noisepac import Hypothesis
from noisepac_tui.drawing.canvas import Canvas
from noisepac_tui.drawing.numbers import chance
from noisepac_tui.drawing.plot import Scale
from noisepac_tui.drawing.spans import Line, Span, fitted, learned, line, marked, muted, secret, window
from noisepac_tui.pictures.facts import written

_NUMBERS_WIDTH, _NAME_WIDTH = 18, 24


class Candidate(NamedTuple):
    h: Hypothesis
    disagreement: float | None  # None until it is measured
    error: float | None  # None while it is hidden
    expected: float | None = None  # eta + (1 - 2 eta) error
    is_target: bool = False


def candidate_table(
    rows: Sequence[Candidate], current: Hypothesis | None, bars: Scale | None, width: int, height: int
) -> list[Line]:
    names = max(1, min(_NAME_WIDTH * (1 if bars else 2), width - _NUMBERS_WIDTH))
    cells = width - names - _NUMBERS_WIDTH - 1
    lines = [line(muted(f"{'  hypothesis':<{names}}{'error':>7} disagrees"))]
    focus = next((i for i, row in enumerate(rows) if row.h == current), 0)
    for i in window(len(rows), focus, height - 1):
        row = rows[i]
        spans = fitted(
            line("▶ " if row.h == current else "  ", written(row.h), secret(" ◆" * row.is_target)), names
        )
        spans.append(secret(f"{'?' if row.error is None else chance(row.error, 2):>7}"))
        spans.append(learned(f"{'?' if row.disagreement is None else f'{row.disagreement:.3f}':>10} "))
        if bars and row.disagreement is not None:
            spans += _bar(row.disagreement, row.expected, bars, cells)
        lines.append(marked(spans, width) if row.h == current else spans)
    return lines


def _bar(value: float, expected: float | None, scale: Scale, cells: int) -> list[Span]:
    canvas = Canvas(cells, 1)
    canvas.put(0, 0, "■" * (scale.cell(value, cells) + (value > 0)), "learned")
    if expected is not None:
        canvas.put(scale.cell(expected, cells), 0, "┃", "secret")
    return canvas.lines()[0]
