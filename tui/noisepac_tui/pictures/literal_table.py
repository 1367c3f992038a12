"""p0 and p01 of every literal, as bars against the threshold."""

from collections.abc import Callable

from noisepac import Conjunction, Literal, literals
from noisepac.oracles.events import Queried
from noisepac.predicates.diagram import FALSE
from noisepac_tui.drawing.numbers import chance
from noisepac_tui.drawing.plot import Scale
from noisepac_tui.drawing.spans import Line, Span, fitted, line, marked, muted, secret, strong, window
from noisepac_tui.recording.steps import Step

P0, P01 = 0, 1
_NAME_WIDTH, _VALUE_WIDTH, _VERDICT_WIDTH = 8, 9, 18
Verdict = Callable[[Literal, float | None, float | None], Span]


class LiteralTable:
    """Picks out the answers to the two queries of section 5.2, whoever asks them."""

    def __init__(self, n: int) -> None:
        self.literals = literals(n)
        self._meanings = {}
        for z in self.literals:
            false = (~z).diagram
            self._meanings[false, false], self._meanings[FALSE, false] = (z, P0), (z, P01)
        self.answers: dict[tuple[Literal, int], tuple[int, float]] = {}

    def meaning(self, query: object) -> tuple[Literal, int] | None:
        if isinstance(query, Queried):
            return self._meanings.get((query.predicate.if_0, query.predicate.if_1))
        return None

    def note(self, number: int, query: object) -> None:
        if isinstance(query, Queried) and (cell := self.meaning(query)):
            self.answers.setdefault(cell, (number, query.answer))

    def answer(self, z: Literal, column: int, number: int) -> float | None:
        step, answer = self.answers.get((z, column), (number + 1, 0))
        return answer if step <= number else None

    def lines(
        self,
        step: Step,
        target: Conjunction | None,
        theta: float | None,
        verdict: Verdict,
        width: int,
        height: int,
    ) -> list[Line]:
        number, cell = step.number, self.meaning(step.event)
        current = cell[0] if cell else None
        column = max(_VALUE_WIDTH + 3, (width - _NAME_WIDTH - _VERDICT_WIDTH) // 2)
        bars = _Bars(theta, column - _VALUE_WIDTH - 1)
        heading = line(muted("z".center(_NAME_WIDTH)))
        for name in "p0 = Pr[z=0]", "p01 = Pr[z=0 ∧ b=1]":
            heading += fitted([strong(name)], column)
        gap = 2 if height >= 2 * len(self.literals) + 3 else 1
        reached = current or next(
            (z for (z, _), (at, _) in reversed([*self.answers.items()]) if at <= number), None
        )
        shown = window(len(self.literals), self.literals.index(reached) if reached else 0, height - 2)
        lines = [heading]
        for z in self.literals[shown.start : shown.stop]:
            p0, p01 = self.answer(z, P0, number), self.answer(z, P01, number)
            row = line("▶" if z == current else " ", strong(f"{z!r:>4}"))
            row += [secret(" ◆ " if target and z in target.literals else "   "), *bars.of(p0), *bars.of(p01)]
            row.append(verdict(z, p0, p01))
            lines += [[]] * (gap - 1) + [marked(row, width) if z == current else row]
        legend = line(
            muted(f"┃ threshold θ = {chance(theta)}, on a log scale" if theta else "bars on a log scale")
        )
        if target:
            legend.append(secret("   ◆ in the target"))
        if len(shown) < len(self.literals):
            legend.append(muted(f"   {len(shown)} of {len(self.literals)} literals"))
        return [*lines, *[[]] * (gap - 1), legend]


class _Bars:
    def __init__(self, theta: float | None, cells: int) -> None:
        self._theta, self._cells = theta, cells
        self._scale = Scale((theta or 1e-3) / 10, 1, log=True)
        self._mark = self._scale.cell(theta, cells) if theta else -1

    def of(self, value: float | None) -> Line:
        filled = 0 if value is None or value <= self._scale.low else self._scale.cell(value, self._cells) + 1
        text = Span(
            f"{'?' if value is None else chance(value):>{_VALUE_WIDTH - 1}} ", "muted" * (value is None)
        )
        if self._theta is None:
            return [text, Span(("■" * filled).ljust(self._cells + 1), "learned")]
        # Rounding to cells must never put a bar on the wrong side of the threshold.
        above = value is not None and value >= self._theta
        filled = max(filled, self._mark + 2) if above else min(filled, self._mark)
        bar = ("■" * filled).ljust(self._cells + 1)
        return [text, Span(bar[: self._mark], "learned"), strong("┃"), Span(bar[self._mark + 1 :], "learned")]
