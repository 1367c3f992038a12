"""One statistical query answered from noisy examples (sections 5.4.1 and 5.4.2)."""

from typing import Any

import numpy as np

from noisepac import ExampleOracle
from noisepac.algorithms import NoisyStatistics, estimate_query, noisy_statistics, query_sample_size
from noisepac.oracles.events import Counted
from noisepac.parameters import sample_size
from noisepac_tui.drawing.numbers import amount, brief, chance
from noisepac_tui.drawing.plot import Plot, Scale
from noisepac_tui.drawing.spans import Line, Span, arranged, bad, learned, line, secret, strong
from noisepac_tui.lessons.base import Lesson
from noisepac_tui.pictures.equation import equation, raw_estimate, statistics_of
from noisepac_tui.pictures.facts import labelled, target_fact, verdict
from noisepac_tui.recording.scene import View
from noisepac_tui.recording.steps import Event, Stack
from noisepac_tui.setups.notation import read_query, typeset
from noisepac_tui.setups.settings import MAX_SEED, Settings

_SIZES, _SMALLEST = 30, 10
_FIRST_WORDS = (
    "The sample is split. In X2, χ ignores the label, so noise cannot touch r. In X1 the label decides χ, "
    "so every flipped label flips χ.",
    "Noise pulls q, the frequency in X1, towards 1/2. Equation 5.2 pushes it back out; the raw estimate "
    "leaves it as it is.",
)


class NoisyQuery(Lesson):
    name = "noisy-query"
    picture_title = "Splitting the sample, and correcting it"
    idea = (
        "Counting how often χ holds on noisy examples converges to the wrong number. "
        "Split the points: on X2, "
        "χ ignores the label, so noise does nothing there. On X1, a flipped label flips χ, so a clean "
        "frequency q* is seen as q = η + (1 − 2η) q*. Solving for q* undoes the noise. That is Equation "
        "5.2, and it needs the true η."
    )
    defaults = Settings(eta=0.3, query="(~x0 & b) | (x0 & x1)")
    uses = ("n", "tau", "delta", "eta", "distribution", "target", "query", "seed")
    secrets = ("distribution",)
    functions = (noisy_statistics, NoisyStatistics.corrected, estimate_query)
    limit_name = "τ"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.limit = settings.tau
        self.chi = read_query(settings.query, settings.n)
        self.truth = self.instance.probability(self.chi)
        self._enough = sample_size(query_sample_size(settings.tau, settings.delta, settings.eta))
        self._splits: list[Counted] = []

    def learn(self, ex: ExampleOracle, seed: int) -> float:
        return estimate_query(ex, self.chi, self.settings.tau, self.settings.delta, self.settings.eta)

    def demonstrate(self) -> Any:
        """Ever larger samples, leading up to the one that `estimate_query` takes."""
        # A seed outside the range that Repeat uses.
        ex = self.oracle(self.settings.seed + MAX_SEED + 1)
        sizes = np.geomspace(_SMALLEST, self._enough, _SIZES)[:-1]
        for m in sorted({round(m) for m in sizes if m < self._enough}):
            noisy_statistics(ex, self.chi, m)
        return super().demonstrate()

    def score(self, returned: Any) -> float:
        return abs(float(returned) - self.truth)

    def record(self, event: Event, stack: Stack) -> None:
        if isinstance(event, Counted):
            self._splits.append(event)
        self.trace.add(event, stack)

    def introduction(self, revealed: bool) -> str:
        return (
            "We want P, the probability that the formula χ holds with true labels, but all we have is noisy "
            "examples. Each step takes a larger sample and estimates P twice."
        )

    def headline(self, view: View) -> Line:
        if not isinstance(split := view.step.event, Counted):
            return line("return ", learned(chance(self._estimate(view), 4))) if self._seen(view) else []
        in_x1, true_in_x1, true_in_x2 = map(amount, split.counts)
        examples = strong(f"{amount(split.m)} examples")
        return line(examples, f": {in_x1} in X1; χ holds on {true_in_x1} there, {true_in_x2} in X2")

    def comment(self, view: View) -> str:
        if not isinstance(split := view.step.event, Counted):
            return ""
        if view.step.number <= len(_FIRST_WORDS) and split.m < self._enough:
            return _FIRST_WORDS[view.step.number - 1]
        raw, corrected = raw_estimate(split), self._estimate(view)
        if not view.revealed:
            return f"Plain counting gives {chance(raw)}. Taking the noise out of q gives {chance(corrected)}."
        gaps = (
            f"The raw estimate is off by {abs(raw - self.truth):.3f}, "
            f"the corrected one by {self.score(corrected):.3f}."
        )
        if split.m == self._enough:
            return f"{gaps} This is the sample size that Hoeffding's bound asks for."
        if split.m * 20 < self._enough:
            return f"{gaps} With so few examples, both are mostly luck."
        return f"{gaps} More examples remove luck, but not the raw estimate's bias."

    def moral(self, view: View, succeeded: bool) -> str:
        limit = self.instance.probability(self.chi, self.settings.eta)
        return (
            f"Raw counting tends to {chance(limit)} however many examples it gets, "
            f"and P is {chance(self.truth)}."
        )

    def facts(self, view: View, width: int) -> list[Line]:
        gap = Span("")
        if view.revealed and self._seen(view):
            gap = verdict("off by", self.score(self._estimate(view)), "τ", self.limit)
        query = labelled("query", learned(f"χ = {typeset(self.settings.query)}"), gap, width)
        return [query, target_fact(self.instance, view.step, view.revealed, width)]

    def picture(self, view: View, width: int, height: int) -> list[Line]:
        seen = self._seen(view)
        found = statistics_of(seen[-1]) if seen else None
        region = repr(self.chi.label_matters)
        return arranged(
            lambda w, h: equation(found, self.settings.eta, region, w, h),
            lambda w, h: self._convergence(seen, view.revealed, w, h),
            width,
            height,
            0.5,
        )

    def _seen(self, view: View) -> list[Counted]:
        return self._splits[: view.step.number]

    def _estimate(self, view: View) -> float:
        return statistics_of(self._seen(view)[-1]).corrected(self.settings.eta)

    def _convergence(self, seen: list[Counted], revealed: bool, width: int, height: int) -> list[Line]:
        ends = self.truth, self.instance.probability(self.chi, self.settings.eta)
        margin = max(0.1, 2 * self.limit)
        y = (
            Scale(max(0, round(min(ends) - margin, 2)), min(1, round(max(ends) + margin, 2)))
            if revealed
            else Scale(0, 1)
        )
        plot = Plot(
            width, height - 1, Scale(min(_SMALLEST, self._enough), self._enough, True, brief), y, "examples"
        )
        if revealed:
            for edge in self.truth - self.limit, self.truth + self.limit:
                plot.level(edge, "", "secret")
            plot.level(self.truth, "P", "secret", "─")
        for split in seen:
            plot.point(split.m, raw_estimate(split), "×", "bad")
            plot.point(split.m, statistics_of(split).corrected(self.settings.eta), "●", "learned")
        legend = line(learned("● corrected"), "  ", bad("× raw"), secret("  ─ the true P ± τ" * revealed))
        return [legend, *plot.lines()]
