"""The exact error of the working hypothesis, step by step."""

from collections.abc import Callable
from functools import lru_cache

from noisepac_tui.drawing.numbers import brief
from noisepac_tui.drawing.plot import MARGIN, Plot, Scale
from noisepac_tui.drawing.spans import Line, Span, line, muted, secret
from noisepac_tui.recording.scene import Scene, View

_LEAST_HEIGHT, _MOST_HEIGHT = 8, 18
Curve = tuple[Callable[[int], float | None], str, str]  # step -> error, glyph, role
_Series = tuple[tuple[float | None, ...], str, str]
HIDDEN_ERRORS = [line(muted("Errors are hidden from the learner. "), Span("t shows them.", "key", "reveal"))]


def error_plot(
    curves: list[Curve], epsilon: float | None, view: View, steps: int, width: int, height: int
) -> list[Line]:
    """The x axis reaches `steps`, and the curves reach the current step."""
    now, x, columns = view.step.number, Scale(0, steps, label=brief), max(2, width - MARGIN)
    numbers = [round(column * steps / (columns - 1)) for column in range(x.cell(now, columns))]
    series = [(tuple(map(error_at, [*numbers, now])), glyph, role) for error_at, glyph, role in curves]
    return _drawn(tuple(series), epsilon, x, width, height)


@lru_cache(maxsize=4)
def _drawn(
    series: tuple[_Series, ...], epsilon: float | None, x: Scale, width: int, height: int
) -> list[Line]:
    worst = max([1.5 * (epsilon or 0), *(error or 0 for errors, _, _ in series for error in errors)])
    plot = Plot(width, height, x, Scale(0, 0.5 if worst <= 0.5 else 1), "step")
    if epsilon:
        plot.limit(epsilon, "ε")
    taken = set()
    for errors, glyph, role in series:
        rows = {error: plot.row(error) for error in set(errors) if error is not None}
        for column, error in enumerate(errors, MARGIN):
            if error is not None:
                cell = column, rows[error]
                plot.put(*cell, "◉" if cell in taken else glyph, role)
                taken.add(cell)
    return plot.lines()


def with_error_curve(above: list[Line], scene: Scene, view: View, width: int, height: int) -> list[Line]:
    """A picture with the curve beneath it, if there is room and something to show."""
    room = min(_MOST_HEIGHT, height - len(above) - 3)
    if room < _LEAST_HEIGHT or not view.revealed or not scene.trace.changes:
        return above
    curve = (lambda number: scene.error_of(scene.trace.hypothesis_at(number), number)), "●", "secret"
    plot = error_plot([curve], scene.problem(view.step.number)[1], view, len(scene.trace) - 1, width, room)
    return [
        *above,
        [],
        line(secret("● the error of h"), muted(", which the learner cannot see")),
        *plot,
    ]
