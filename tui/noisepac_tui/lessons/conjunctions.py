"""Conjunctions from statistics (section 5.2)."""

from typing import cast

from noisepac import Conjunction, ExampleOracle, Hypothesis, Literal, StatOracle
from noisepac.algorithms import conjunction_tolerance, estimated_stat, learn_conjunction
from noisepac.oracles.events import Counted
from noisepac_tui.drawing.numbers import chance
from noisepac_tui.drawing.spans import Line, Span, bad, good, muted
from noisepac_tui.lessons.base import Lesson
from noisepac_tui.pictures.error_curve import with_error_curve
from noisepac_tui.pictures.literal_table import P0, LiteralTable
from noisepac_tui.recording.scene import View
from noisepac_tui.recording.steps import Event, Stack
from noisepac_tui.setups.settings import Settings
from noisepac_tui.setups.setup import NOISY


class Conjunctions(Lesson):
    name = "conjunctions"
    picture_title = "Each literal against the threshold"
    idea = (
        "A statistical query learner never sees an example. It asks STAT for a probability and gets it to "
        "within a tolerance τ. A literal z is significant if it is false often enough to matter (p0), and "
        "harmful if it is false on too many positive points (p01). The AND of the significant, harmless "
        "literals has error below ε, whichever legal answers STAT gives."
    )
    defaults = Settings(distribution="skewed")
    uses = ("n", "epsilon", "delta", "eta", "distribution", "stat", "target", "seed")
    functions = (learn_conjunction, conjunction_tolerance)
    speed = 1

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.table = LiteralTable(settings.n)
        self.theta = 2 * conjunction_tolerance(settings.n, settings.epsilon)

    def learn(self, ex: ExampleOracle, seed: int) -> Hypothesis:
        if self.settings.stat == NOISY:
            stat = estimated_stat(ex, self.settings.delta)
        else:
            stat = StatOracle(self.instance, self.settings.stat, seed)
        return learn_conjunction(stat, self.settings.n, self.settings.epsilon)

    def relevant_settings(self) -> tuple[str, ...]:
        idle = () if self.settings.stat == NOISY else ("delta", "eta")
        return tuple(name for name in self.uses if name not in idle)

    def record(self, event: Event, stack: Stack) -> None:
        if isinstance(event, Counted):  # drawn by a STAT that is estimated, out of the learner's sight
            self.trace.spend(event.m)
        else:
            self.table.note(len(self.trace), event)
            self.trace.add(event, stack)

    def introduction(self, revealed: bool) -> str:
        return (
            "This learner sees no examples. For each literal z it asks STAT two things: how often is z false "
            "(p0), and how often is z false while the label b is 1 (p01)?"
        )

    def headline(self, view: View) -> Line:
        cell = self.table.meaning(view.step.event)
        return ([Span(f"{self.statistic(*cell):>8} = ")] if cell else []) + super().headline(view)

    @staticmethod
    def statistic(z: Literal, column: int) -> str:
        return f"{'p0' if column == P0 else 'p01'}({z})"

    def comment(self, view: View) -> str:
        if not (cell := self.table.meaning(view.step.event)):
            return ""
        z, column = cell
        p0, answer = (self.table.answer(z, each, view.step.number) or 0 for each in (P0, column))
        sign = "≥" if answer >= self.theta else "<"
        legal = " (within τ of the truth, an answer may be negative)" if answer < 0 else ""
        compared = f"{chance(answer)} {sign} θ{legal}"
        if column == P0:
            if answer >= self.theta:
                return f"{compared}: {z} is false often enough to matter, so it is significant."
            return f"{compared}: {z} is almost never false, so it is not significant and can be left out."
        if answer >= self.theta:
            return f"{compared}: {z} is harmful. In h it would reject too many positive points."
        if p0 >= self.theta:
            return f"{compared}: {z} is significant and not harmful, so it joins h."
        return f"{compared}: {z} is not harmful, but it is not significant either, so it is left out."

    def moral(self, view: View, succeeded: bool) -> str:
        if not succeeded:
            return "Some answer must have been outside its tolerance."
        return "No single label was trusted. Press o to choose the answers yourself and try to break it."

    def picture(self, view: View, width: int, height: int) -> list[Line]:
        return with_error_curve(self.table_at(view, width, height), self, view, width, height)

    def table_at(self, view: View, width: int, height: int) -> list[Line]:
        target = cast(Conjunction, self.instance.target) if view.revealed else None
        return self.table.lines(view.step, target, self.theta, self._verdict, width, height)

    def _verdict(self, z: Literal, p0: float | None, p01: float | None) -> Span:
        if p0 is None:
            return Span("")
        if p01 is not None and p01 >= self.theta:
            return bad("✗ harmful")
        if p0 < self.theta:
            return muted("– not significant")
        return Span("  significant") if p01 is None else good("✓ kept")
