"""Points and boxes on the first two axes."""

import math
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

import numpy as np

from noisepac import Hypothesis, Rectangle
from noisepac.predicates.predicate import Predicate
from noisepac_tui.drawing.plot import MARGIN, Plot, Scale
from noisepac_tui.drawing.spans import Line, Span, beside, learned, line, muted, secret, strong
from noisepac_tui.recording.steps import Sample

_LEGEND_WIDTH = 24
_UNLABELED = 4
# By 2 * flipped + label. Later ones are drawn over earlier ones.
_MARKS = [Span("·", "muted"), Span("+", "good"), Span("○", "secret"), Span("⊕", "bad"), Span("·", "muted")]
_ROWS_A_SAMPLE = 400
Points = list[tuple[int, float, float]]  # kind, x, y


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

    def latest(self, number: int, most: int) -> Points:
        """The last points up to a step."""
        end = bisect_right(self._steps, number)
        part = slice(max(0, end - most), end)
        return list(zip(self._kinds[part], self._xs[part], self._ys[part], strict=True))

    def extent(self, axis: int, number: int, sides: Iterable[float]) -> Scale:
        """A scale that holds the finite sides and nearly all of the first points."""
        points = (self._xs, self._ys)[axis][: min(bisect_right(self._steps, number), _ROWS_A_SAMPLE)]
        values = [side for side in sides if math.isfinite(side)]
        values += np.quantile(points, [0.02, 0.98]).tolist() if points else []
        low, high = min(values, default=0), max(values, default=1)
        margin = (high - low) / 10 or max(0.5, abs(high) / 10)
        digits = 3 + max(0, int(math.log10(max(abs(low), abs(high), margin) / margin)) - 1)
        return Scale(low - margin, high + margin, label=lambda value: f"{value:.{digits}g}")

    def legend(self, revealed: bool) -> list[Span]:
        if self._kinds[:1] != array("B", [_UNLABELED]):
            meanings = {1: "labelled 1", 0: "labelled 0"} | (
                {3: "flipped to 1", 2: "flipped to 0"} if revealed else {}
            )
        else:
            meanings = {_UNLABELED: "unlabeled points"}
        return [
            Span(f"{_MARKS[kind].text} {meaning}", _MARKS[kind].role) for kind, meaning in meanings.items()
        ]


class Plane(Plot):
    def __init__(self, width: int, height: int, x: Scale, y: Scale, n: int) -> None:
        self._legend_beside = height < 20
        size = (width - _LEGEND_WIDTH, height) if self._legend_beside else (width, height - 2)
        super().__init__(*size, x, y if n > 1 else Scale(0, 1, label=lambda _: ""), "x0")
        self.put(2, self.rows // 2 - 1, "x1" * (n > 1), "muted")
        self._legend = [muted(f"2 of {n} axes shown")] * (n > 2)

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
        self._legend.append(muted("░ where χ can hold"))
        ys = [self.y.at(1 - row / (self.rows - 1)) for row in range(self.rows)]
        grid = np.stack(np.meshgrid(list(self.xs()), ys), axis=-1).reshape(-1, 2)
        holds = chi.on_rows(grid, np.ones(len(grid), np.uint8)) | chi.on_rows(
            grid, np.zeros(len(grid), np.uint8)
        )
        for row, cells in enumerate(holds.reshape(self.rows, -1).tolist()):
            self.put(self.column(self.x.low), row, "".join("░" if cell else " " for cell in cells), "rule")

    def points(self, points: Points, revealed: bool) -> None:
        """Both scales are linear, which lets hundreds of points skip the general way to a cell."""
        (left, right, *_), (bottom, top, *_) = self.x, self.y
        across, up = (self.columns - 1) / (right - left), (self.rows - 1) / (top - bottom)
        cells = {
            (MARGIN + round((x - left) * across), self.rows - 1 - round((y - bottom) * up)): kind
            for kind, x, y in sorted(points, key=itemgetter(0))
            if left <= x <= right and bottom <= y <= top
        }
        for cell, kind in cells.items():
            glyph, role, _ = _MARKS[kind if revealed or kind == _UNLABELED else kind % 2]
            self.put(*cell, glyph, role)

    def newest(self, x: float, y: float) -> None:
        self._legend.append(strong("[ ] the newest point"))
        self.put(self.column(x) - 1, self.row(y), "[", "strong")
        self.put(self.column(x) + 1, self.row(y), "]", "strong")

    def with_legend(self, more: Iterable[Span]) -> list[Line]:
        legend = [*self._legend, *more]
        if self._legend_beside:
            return beside(self.lines(), self.width + 2, [[span] for span in legend])
        rows = legend[: len(self._legend)], legend[len(self._legend) :]
        return self.lines() + [[part for span in row for part in line(span, "   ")] for row in rows]
