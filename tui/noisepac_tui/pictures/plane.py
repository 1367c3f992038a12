"""Points and boxes on the first two axes."""

import math
from array import array
from bisect import bisect_right
from collections.abc import Iterable

import numpy as np

from noisepac import Hypothesis, Rectangle
from noisepac.predicates.predicate import Predicate
from noisepac_tui.drawing.plot import Plot, Scale
from noisepac_tui.drawing.spans import Line, Span, beside, learned, line, muted, secret, strong
from noisepac_tui.recording.steps import Sample

_LEGEND_WIDTH = 24
_UNLABELED = 4
# By 2 * flipped + label. Later ones are drawn over earlier ones.
_MARKS = [Span("·", "muted"), Span("+", "good"), Span("○", "secret"), Span("⊕", "bad"), Span("·", "muted")]
_ROWS_A_SAMPLE = 400


class Scatter:
    """The points of a run. Only the latest are drawn, so that the cost follows the size of the picture."""

    def __init__(self) -> None:
        self._steps, self._kinds, self._xs, self._ys = array("I"), array("B"), array("d"), array("d")

    def add(self, number: int, sample: Sample) -> None:
        for i, x in enumerate(sample.X[:_ROWS_A_SAMPLE, :2].tolist()):
            self._xs.append(x[0])
            self._ys.append(x[1] if len(x) > 1 else 0.5)
            y, flipped = sample.y, sample.flipped
            self._kinds.append(
                _UNLABELED if y is None or flipped is None else 2 * int(flipped[i]) + int(y[i])
            )
            self._steps.append(number)

    def latest(self, number: int, most: int, also: Iterable[int] = ()) -> list[tuple[int, float, float]]:
        """(kind, x, y) of the last points up to a step, and of the steps in `also`."""
        end = bisect_right(self._steps, number)
        chosen = [*range(max(0, end - most), end), *(bisect_right(self._steps, step) - 1 for step in also)]
        return [(self._kinds[i], self._xs[i], self._ys[i]) for i in chosen if i >= 0]

    def extent(self, axis: int, number: int, sides: Iterable[float]) -> Scale:
        """A scale that holds the finite sides and nearly all of the first points."""
        points = (self._xs, self._ys)[axis][: min(bisect_right(self._steps, number), _ROWS_A_SAMPLE)]
        values = [side for side in sides if math.isfinite(side)]
        values += np.quantile(points, [0.02, 0.98]).tolist() if points else []
        low, high = min(values, default=0), max(values, default=1)
        margin = (high - low) / 10 or 0.5
        return Scale(low - margin, high + margin)


class Plane(Plot):
    def __init__(self, width: int, height: int, x: Scale, y: Scale) -> None:
        self._legend_beside = height < 20
        size = (width - _LEGEND_WIDTH, height) if self._legend_beside else (width, height - 2)
        super().__init__(*size, x, y, "x0")
        self.put(2, self.rows // 2 - 1, "x1", "muted")
        self._legend: list[Span] = []

    def boxes(self, target: Hypothesis | None, h: Hypothesis | None) -> None:
        for box, glyphs, name in (
            (target, "┄┊┌┐└┘", secret("┄ the target c")),
            (h, "━┃┏┓┗┛", learned("━ the hypothesis h")),
        ):
            if isinstance(box, Rectangle):
                self._legend.append(name)
                if box.low and all(low <= high for low, high in zip(box.low, box.high, strict=True)):
                    (left, bottom), (right, top) = (*box.low, -math.inf)[:2], (*box.high, math.inf)[:2]
                    self.box(
                        self.column(left),
                        self.row(top),
                        self.column(right),
                        self.row(bottom),
                        glyphs,
                        name.role,
                    )

    def shade(self, chi: Predicate) -> None:
        """Where a query can hold, if it reads only the two axes on show."""
        if chi.width > 2:
            self._legend.append(muted("(another axis is asked)"))
            return
        self._legend.append(Span("░ where χ can hold", "rule"))
        ys = [self.y.at(1 - row / (self.rows - 1)) for row in range(self.rows)]
        grid = np.stack(np.meshgrid(list(self.xs()), ys), axis=-1).reshape(-1, 2)
        holds = chi.on_rows(grid, np.ones(len(grid), np.uint8)) | chi.on_rows(
            grid, np.zeros(len(grid), np.uint8)
        )
        for row, cells in enumerate(holds.reshape(self.rows, -1).tolist()):
            self.put(self.column(self.x.low), row, "".join("░" if cell else " " for cell in cells), "rule")

    def points(self, points: list[tuple[int, float, float]], revealed: bool) -> None:
        for kind, x, y in sorted(points):
            self.point(x, y, *_MARKS[kind if revealed or kind == _UNLABELED else kind % 2][:2])

    def newest(self, x: float, y: float) -> None:
        self.put(self.column(x) - 1, self.row(y), "[", "strong")
        self.put(self.column(x) + 1, self.row(y), "]", "strong")

    def with_legend(self, more: Iterable[Span]) -> list[Line]:
        legend = [*self._legend, *more]
        if self._legend_beside:
            return beside(self.lines(), self.width + 2, [[span] for span in legend])
        rows = legend[:3], legend[3:]
        return self.lines() + [[part for span in row for part in line(span, "   ")] for row in rows]


def label_legend(revealed: bool) -> list[Span]:
    meanings = {1: "labelled 1", 0: "labelled 0"} | (
        {3: "flipped to 1", 2: "flipped to 0"} if revealed else {}
    )
    marks = [
        _MARKS[kind]._replace(text=f"{_MARKS[kind].text} {meaning}") for kind, meaning in meanings.items()
    ]
    return [strong("[ ] the newest point"), *marks]


UNLABELED_LEGEND = muted("· points drawn")
