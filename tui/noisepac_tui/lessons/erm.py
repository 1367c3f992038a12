"""Minimising disagreements (Angluin and Laird, 1988)."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, islice, product

import numpy as np

from noisepac import Conjunction, ExampleOracle, Hypothesis, Literal
from noisepac.algorithms import laird_sample_size, learn_erm
from noisepac.parameters import ParameterError
from noisepac_tui.drawing.numbers import amount, counted
from noisepac_tui.drawing.plot import Plot, Scale
from noisepac_tui.drawing.spans import Line, learned, line, secret, strong
from noisepac_tui.lessons.base import Lesson
from noisepac_tui.pictures.candidates import Candidate, candidate_table
from noisepac_tui.recording.scene import View
from noisepac_tui.recording.steps import Event, Sample, Stack
from noisepac_tui.setups.settings import Settings

_MOST_HYPOTHESES = 1000
_GROWTH, _LARGEST_INSTALMENT = 0.15, 20_000


class InstalmentOracle(ExampleOracle):
    """Draws a tally a little at a time, so that the sample can be watched as it grows."""

    def tally_compact(self, m: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        largest = math.inf if self.instance.distribution.support else _LARGEST_INSTALMENT
        parts, drawn = [], 0
        while drawn < m:
            size = int(min(m - drawn, 1 + drawn * _GROWTH, largest))
            parts.append(super().tally_compact(size))
            drawn += size
        X, y, counts = map(np.concatenate, zip(*parts, strict=True))
        return X, y, counts


def shortest_conjunctions(n: int) -> Iterator[Conjunction]:
    for size in range(n + 1):
        for variables in combinations(range(n), size):
            for signs in product((True, False), repeat=size):
                yield Conjunction(map(Literal, variables, signs))


class Erm(Lesson):
    name = "erm"
    picture_title = "The race: fewest disagreements first"
    idea = (
        "With noise no hypothesis fits every label, so take the one that disagrees with the fewest. A "
        "hypothesis disagrees with a noisy label with probability η + (1 − 2η) error. "
        "Noise keeps the ranking "
        "and shrinks every gap by 1 − 2η, so a larger sample is needed to tell the target from its rivals. "
        "Few examples are enough; the search is what is hard."
    )
    defaults = Settings(eta=0.3, seed=0)
    uses = ("n", "epsilon", "delta", "eta", "eta0", "distribution", "target", "seed")
    functions = (learn_erm, laird_sample_size)
    most_variables = 60

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        shortest = islice(shortest_conjunctions(settings.n), _MOST_HYPOTHESES)
        self.hypotheses: list[Hypothesis] = list(dict.fromkeys([*shortest, self.instance.target]))
        self._m = laird_sample_size(len(self.hypotheses), settings.epsilon, settings.delta, settings.eta0)
        most = 10**15 if self.instance.distribution.support else 10**6
        if self._m > most:
            raise ParameterError(
                f"these settings need more than {most:.0e} examples: lower eta0 or raise epsilon"
            )
        self._standings = [np.zeros(len(self.hypotheses), np.int64)]  # the disagreements after each step

    def learn(self, ex: ExampleOracle, seed: int) -> Hypothesis:
        return learn_erm(ex, self.hypotheses, self.settings.epsilon, self.settings.delta, self.settings.eta0)

    def oracle(self, seed: int) -> ExampleOracle:
        return InstalmentOracle(self.instance, self.settings.eta, seed)

    def record(self, event: Event, stack: Stack) -> None:
        if not isinstance(event, Sample):
            return self.trace.add(event, stack)
        X = np.asfortranarray(event.X)
        wrong = np.array([h.predict(X) != event.y for h in self.hypotheses])
        self._standings.append(self._standings[-1] + wrong @ event.counts)
        return self.trace.add(event, stack, self.hypotheses[int(self._standings[-1].argmin())])

    @cached_property
    def _errors(self) -> list[float]:
        return [self.instance.error(h) for h in self.hypotheses]

    def introduction(self, revealed: bool) -> str:
        return (
            f"{amount(len(self.hypotheses))} conjunctions race, and the target is one of them. "
            "The learner draws "
            f"{amount(self._m)} noisy examples, shown a few at a time, "
            "and picks the one that disagrees least."
        )

    def comment(self, view: View) -> str:
        step = view.step
        if not isinstance(step.event, Sample):
            return ""
        standings = self._standings[step.number]
        fewest, h = int(standings.min()), step.hypothesis
        lead = (
            f"After {counted(step.examples, 'example')}, "
            f"{h} {'takes the lead' if h != step.before else 'leads'}"
        )
        lead += f" with {counted(fewest, 'disagreement')}"
        if (level := int((standings == fewest).sum())) > 1:
            return f"{lead}, level with {counted(level - 1, 'other')}."
        if not view.revealed:
            return f"{lead}."
        if self.error_of(h, 0):
            return f"{lead}. It is not the target: it has been lucky."
        return f"{lead}. Even the target disagrees with the flipped labels, about η of them."

    def moral(self, view: View, succeeded: bool) -> str:
        if succeeded:
            return "Every bar has settled near its mark, and the target's mark, η, is the lowest."
        return "A rival was lucky, which δ allows now and then. Press r to see how often."

    def picture(self, view: View, width: int, height: int) -> list[Line]:
        step, eta = view.step, self.settings.eta
        standings = self._standings[min(step.number, len(self._standings) - 1)]
        rates = (standings / max(1, step.examples)).tolist()
        scatter_height = height // 2 if height >= 24 and view.revealed else 0
        room = height - scatter_height - 2 - bool(scatter_height)
        order = np.argsort(standings, kind="stable").tolist()
        shown, target = order[:room], self.hypotheses.index(self.instance.target)
        if view.revealed and target not in shown:
            shown[-1:] = [target]
        rows = [Candidate(self.hypotheses[i], rates[i] if step.examples else None, None) for i in shown]
        legend = line(learned(f"■ share of {amount(step.examples)} labels"))
        if view.revealed:
            rows = [
                row._replace(
                    error=self._errors[i],
                    expected=eta + (1 - 2 * eta) * self._errors[i],
                    is_target=i == target,
                )
                for i, row in zip(shown, rows, strict=True)
            ]
            place = f", in place {order.index(target) + 1}" if step.examples else ""
            legend += line(secret("  ┃ η + (1 − 2η) error"), secret(f"  ◆ the target{place}"))
        lines = [*candidate_table(rows, step.hypothesis, Scale(0, 0.6), width, room + 1), legend]
        return (
            [*lines, [], *self._scatter(rates, step.examples, width, scatter_height)]
            if scatter_height
            else lines
        )

    def _scatter(self, rates: list[float], examples: float, width: int, height: int) -> list[Line]:
        eta = self.settings.eta
        plot = Plot(width, height - 1, Scale(0, 1), Scale(0, 1), "error")
        for error in plot.xs():
            plot.point(error, eta + (1 - 2 * eta) * error, "·", "secret")
        for error, rate in set(zip(self._errors, rates, strict=True)) if examples else ():
            plot.point(error, rate, "●", "learned")
        legend = line(
            strong("Disagreement against error"),
            learned("  ● a hypothesis"),
            secret("  ·· η + (1 − 2η) error"),
        )
        return [legend, *plot.lines()]
