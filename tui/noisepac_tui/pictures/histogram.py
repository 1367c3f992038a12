"""The errors of many runs against their limit, and the failures against delta."""

import math
from collections import Counter

from noisepac_grader.text import plain
from noisepac_tui.drawing.canvas import Canvas
from noisepac_tui.drawing.numbers import brief, chance, counted, is_within
from noisepac_tui.drawing.plot import Plot, Scale
from noisepac_tui.drawing.spans import Line, Span, bad, good, line, muted, paragraphs, strong
from noisepac_tui.experiments.repeat import RUNS, Attempt, Repeat, is_plausible
from noisepac_tui.pictures.narration import one_line

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_BIN = 2  # columns


def histogram(repeat: Repeat, width: int, height: int) -> list[Line]:
    attempts = list(repeat.attempts)
    summary = _summary(attempts, repeat.delta, width) + paragraphs(plain(repeat.problem), width, "bad")
    measured = [each for each in attempts if each.value is not None]
    if not measured:
        return summary
    return [*_bars(measured, width, height - len(summary)), *summary]


def _bars(attempts: list[Attempt], width: int, height: int) -> list[Line]:
    """The limit falls between two bins, so that no bar holds both successes and failures."""
    last = attempts[-1]
    limit, name = last.limit, one_line(last.limit_name)
    if any(each.limit != limit for each in attempts) and all(each.limit for each in attempts):
        values, limit, axis = (
            [(each.value or 0) / each.limit for each in attempts],
            1.0,
            f"{last.measure} / {name}",
        )
    else:
        values, axis = [each.value or 0 for each in attempts], last.measure
    bins = max(4, (width - 8) // _BIN)
    reach = max(2 * limit, *filter(math.isfinite, [*values, 0.0])) or 1
    within = max(1, int(bins * limit / reach))
    step = max(limit / within, reach / bins)
    counts = Counter(
        min(within - 1, int(max(0, value) / step))
        if is_within(value, limit)
        else max(within, int(min(bins - 1, value / step)))
        for value in values
    )
    tallest = max(10, *counts.values())
    plot = Plot(width, height - 1, Scale(0, step * bins), Scale(0, tallest, label=brief), one_line(axis))
    for i, count in counts.items():
        full, part = divmod(max(1, round(8 * plot.rows * count / tallest)), 8)
        for row, glyph in enumerate("█" * full + _EIGHTHS[part]):
            plot.put(
                plot.column(0) + _BIN * i + (i >= within),
                plot.rows - 1 - row,
                glyph * _BIN,
                "good" if i < within else "bad",
            )
    edge = plot.column(0) + _BIN * within
    for row in range(plot.rows):
        plot.put(edge, row, "┃", "strong")
    top = Canvas(width, 1)
    top.put(0, 0, " runs", "muted")
    top.put(edge - 2, 0, "✓", "good")
    top.put(edge, 0, "┃", "strong")
    top.put(
        edge + 2,
        0,
        f"✗ above {name} = {chance(last.limit)}" if limit == last.limit else f"✗ above {name}",
        "bad",
    )
    return top.lines() + plot.lines()


def _summary(attempts: list[Attempt], delta: float, width: int) -> list[Line]:
    runs, failures = len(attempts), sum(each.failed for each in attempts)
    if not runs:
        return [line(muted("The first run is under way."))]
    allowed = f"δ = {chance(delta)} allows {delta:.0%}" if delta else "none may fail"
    if is_within(failures, delta * runs):
        judgement = good("✓ the promise holds")
    elif is_plausible(failures, runs, delta):
        judgement = Span("~ above δ, but by no more than chance explains")
    else:
        judgement = bad("✗ the promise is broken")
    lines = [
        line(
            strong(f"{failures} of {counted(runs, 'run')} failed: {failures / runs:.1%}"), f", and {allowed}."
        ),
        line(judgement, muted(f"   ({RUNS - runs} runs to go)" * (runs < RUNS))),
    ]
    if values := sorted(each.value for each in attempts if each.value is not None):
        lines.insert(0, line(muted(f"median {chance(values[len(values) // 2])}, worst {chance(values[-1])}")))
    if unmeasured := sum(each.failed and each.value is None for each in attempts):
        lines += paragraphs(
            f"{unmeasured} of the failures gave nothing to measure, and are not in the plot.", width, "muted"
        )
    return lines
