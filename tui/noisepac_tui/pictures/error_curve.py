"""The exact error of the working hypothesis, step by step."""

from collections.abc import Callable

from noisepac_tui.drawing.numbers import brief
from noisepac_tui.drawing.plot import Plot, Scale
from noisepac_tui.drawing.spans import Line, Span, line, muted, secret
from noisepac_tui.recording.scene import Scene, View

_LEAST_HEIGHT, _MOST_HEIGHT = 8, 18
Curve = tuple[Callable[[int], float | None], str, str]  # step -> error, glyph, role
HIDDEN_ERRORS = [line(muted("Errors are hidden from the learner. "), Span("t shows them.", "key", "reveal"))]


def error_plot(
    curves: list[Curve], epsilon: float | None, view: View, steps: int, width: int, height: int
) -> Plot:
    """The x axis reaches `steps`, and the curves reach the current step."""
    now = view.step.number
    plot = Plot(width, height, Scale(0, steps, label=brief), Scale(0, 1), "step")
    reached = [min(now, round(x)) for x in plot.xs()][: plot.x.cell(now, plot.columns) + 1]
    errors = [[error_at(number) for number in [*reached[:-1], now]] for error_at, _, _ in curves]
    worst = max([1.5 * (epsilon or 0), *(error or 0 for each in errors for error in each)])
    plot = Plot(width, height, plot.x, Scale(0, 0.5 if worst <= 0.5 else 1), "step")
    if epsilon:
        plot.limit(epsilon, "ε")
    taken = set()
    for (_, glyph, role), each in zip(curves, errors, strict=True):
        for column, error in enumerate(each, plot.column(0)):
            if error is not None:
                cell = column, plot.row(error)
                plot.put(*cell, "◉" if cell in taken else glyph, role)
                taken.add(cell)
    return plot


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
        *plot.lines(),
    ]
