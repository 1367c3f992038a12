"""Axes on a canvas. Series differ by glyph as well as by colour."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from noisepac_tui.drawing.canvas import Canvas
from noisepac_tui.drawing.numbers import chance, is_within

MARGIN = 6


class Scale(NamedTuple):
    low: float
    high: float
    log: bool = False
    label: Callable[[float], str] = chance

    def share(self, value: float) -> float:
        """How far along the scale a value lies, from 0 to 1."""
        if value <= self.low or self.high <= self.low:
            return 0.0
        if value >= self.high:
            return 1.0
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def cell(self, value: float, cells: int) -> int:
        return round(self.share(value) * (cells - 1))

    def at(self, share: float) -> float:
        if self.log:
            return self.low * math.pow(self.high / self.low, share)
        return self.low + (self.high - self.low) * share


class Plot(Canvas):
    """The bottom row is the x axis, with its name and the values at its ends."""

    def __init__(self, width: int, height: int, x: Scale, y: Scale, x_name: str) -> None:
        super().__init__(width, height)
        self.x, self.y = x, y
        self._limit: float | None = None
        self.columns, self.rows = max(2, width - MARGIN), max(2, height - 1)
        for row in range(self.rows):
            self.put(MARGIN - 1, row, "│", "muted")
        for share in (0, 0.5, 1) if self.rows > 10 else (0, 1):
            self.put(0, self.row(y.at(share)), f"{y.label(y.at(share)):>5}┤", "muted")
        low, high = f"{x.label(x.low)} ", f" {x.label(x.high)}"
        middle = f" {x_name} ".center(self.columns - len(low) - len(high), "─")
        self.put(MARGIN - 1, self.rows, f"└{low}{middle}{high}", "muted")

    def column(self, x: float) -> int:
        return MARGIN + self.x.cell(x, self.columns)

    def row(self, y: float) -> int:
        cell = self.y.cell(y, self.rows)
        if self._limit is not None:  # rounding to rows must not move a value across the limit
            at = min(max(1, self.y.cell(self._limit, self.rows)), self.rows - 2)
            cell = (
                max(cell, at + 1)
                if not is_within(y, self._limit)
                else at
                if y == self._limit
                else min(cell, at)
            )
        return self.rows - 1 - cell

    def xs(self) -> Iterator[float]:
        """The x of each column."""
        return (self.x.at(i / (self.columns - 1)) for i in range(self.columns))

    def point(self, x: float, y: float, glyph: str, role: str) -> None:
        self.put(self.column(x), self.row(y), glyph, role)

    def level(self, y: float, name: str, role: str, glyph: str = "┄") -> None:
        self.put(MARGIN, self.row(y), glyph * self.columns, role)
        if name:
            self.put(0, self.row(y), f"{name:>5}┤", role)

    def limit(self, y: float, name: str) -> None:
        self._limit = y
        self.level(y, name, "muted")

    def upright(self, x: float, name: str, role: str) -> None:
        column = self.column(x)
        for row in range(self.rows):
            self.put(column, row, "┊", role)
        self.put(column + 1 if column + len(name) < self.width else column - len(name), 0, name, role)
