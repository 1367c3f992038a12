"""Simulate-SQ: the sweep over guesses at the noise rate, and the selection (section 5.4.4)."""

from bisect import bisect_right
from functools import lru_cache, partial
from itertools import islice

from noisepac import ExampleOracle, Hypothesis
from noisepac.algorithms import (
    ConjunctionLearner,
    learn_conjunction,
    noise_guesses,
    noisy_statistics,
    simulate_sq,
)
from noisepac.algorithms.simulation import least_disagreeing
from noisepac.oracles.events import Counted, Shown, is_legal
from noisepac.parameters import ParameterError
from noisepac.predicates.predicate import Predicate
from noisepac_tui.drawing.numbers import amount, chance, counted
from noisepac_tui.drawing.plot import Plot, Scale
from noisepac_tui.drawing.spans import Line, arranged, learned, line, muted, secret, strong
from noisepac_tui.lessons.base import Lesson
from noisepac_tui.pictures.candidates import Candidate, candidate_table
from noisepac_tui.pictures.equation import statistics_of
from noisepac_tui.pictures.narration import asked, query_line
from noisepac_tui.recording.scene import View
from noisepac_tui.recording.steps import Event, Stack, is_split
from noisepac_tui.setups.settings import Settings

_MOST_GUESSES = 100_000


class SimulateSQ(Lesson):
    name = "simulate-sq"
    picture_title = "One hypothesis for each guess at η"
    idea = (
        "Equation 5.2 needs η, and the learner knows only a bound η₀. So run the SQ learner once for every "
        "guess on a fine grid. Wrong guesses give illegal answers and maybe bad hypotheses, but one guess is "
        "close enough. Then pick the hypothesis that disagrees least with fresh noisy labels: "
        "disagreement is "
        "η + (1 − 2η) error, so it ranks hypotheses as the error does."
    )
    defaults = Settings(epsilon=0.2, eta=0.15, eta0=0.4)
    uses = ("n", "epsilon", "delta", "eta", "eta0", "distribution", "target", "seed")
    functions = (simulate_sq, learn_conjunction, noisy_statistics, least_disagreeing)
    speed = 500

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._learner = ConjunctionLearner(settings.n)
        self._tau = self._learner.min_tolerance(settings.epsilon / 2)
        self.guesses = list(islice(noise_guesses(self._tau, settings.eta0), _MOST_GUESSES + 1))
        if len(self.guesses) > _MOST_GUESSES:
            raise ParameterError(
                f"these settings need more than {_MOST_GUESSES:,} guesses: lower n or eta0, or raise epsilon"
            )
        self._results: dict[int, tuple[int, Hypothesis]] = {}  # guess -> the step and its hypothesis
        self._shared_picture = lru_cache(maxsize=2)(self._picture)
        self._first_found: dict[Hypothesis, int] = {}  # -> the guess
        self._measured: dict[Predicate, tuple[int, float]] = {}  # disagreement -> the step and its rate

    def learn(self, ex: ExampleOracle, seed: int) -> Hypothesis:
        return simulate_sq(self._learner, ex, self.settings.epsilon, self.settings.delta, self.settings.eta0)

    def record(self, event: Event, stack: Stack) -> None:
        trace = self.trace
        if isinstance(event, Counted) and not is_split(event):
            if not self._measured:
                trace.start_section()
            for chi, count in zip(event.predicates, event.counts, strict=True):
                self._measured[chi] = len(trace), count / event.m
        elif isinstance(event, Shown) and event.note and not self._measured:
            if event.hypothesis:
                guess = len(trace.sections) - 1
                first = self._first_found.setdefault(event.hypothesis, guess)
                self._results[guess] = (
                    len(trace),
                    event.hypothesis if first == guess else self._results[first][1],
                )
            else:
                trace.start_section()
        elif isinstance(event, Shown) and not event.note:
            return  # the inner learner's drafts would bury the changes from guess to guess
        trace.add(event, stack)

    def _guess_at(self, view: View) -> int:
        """-1 before the first guess, and len(guesses) during the selection."""
        return bisect_right(self.trace.sections, view.step.number) - 1

    def introduction(self, revealed: bool) -> str:
        return (
            f"η is unknown, so the conjunction learner is run {amount(len(self.guesses))} times, "
            "once for each "
            "guess from 0 to η₀. ] steps over a whole guess, and n finds the next new result."
        )

    def _answer(self, split: Counted, view: View) -> tuple[float, float]:
        guess = self.guesses[self._guess_at(view)]
        return statistics_of(split).corrected(guess), self.instance.probability(asked(split))

    def headline(self, view: View) -> Line:
        event = view.step.event
        if isinstance(event, Counted) and is_split(event):
            answer, truth = self._answer(event, view)
            return query_line(asked(event), self._tau, answer, truth if view.revealed else None)
        if isinstance(event, Counted):
            return line(
                "count ",
                strong("the disagreements of each result"),
                f" in {counted(event.m, 'fresh example')}",
            )
        if isinstance(event, Shown) and event.hypothesis:
            return [*super().headline(view), *line(": ", learned(repr(event.hypothesis)))]
        return super().headline(view)

    def comment(self, view: View) -> str:
        event, i = view.step.event, self._guess_at(view)
        if i == len(self.guesses):
            if isinstance(event, Counted):
                return (
                    "The errors cannot be measured, but disagreement with noisy labels can, "
                    "and it ranks them alike."
                )
            return "The result that disagrees least wins. The learner never finds out which guess was right."
        guess = chance(self.guesses[i], 4)
        if isinstance(event, Counted):
            how = f"Equation 5.2 with the guess η = {guess}, on {counted(event.m, 'fresh example')}."
            if not view.revealed:
                return how
            if is_legal(*self._answer(event, view), self._tau):
                return f"{how} The answer is legal."
            return f"{how} The guess is {self._aim(i)}, so the answer is illegal (✗)."
        if isinstance(event, Shown) and event.hypothesis:
            new = "a new candidate" if self._first_found[event.hypothesis] == i else "already a candidate"
            return f"The run with the guess η = {guess} is over. Its result is {new} for the selection."
        return f"The SQ learner starts afresh, and its queries will be corrected as if η were {guess}."

    def _aim(self, i: int) -> str:
        return "too low" if self.guesses[i] < self.settings.eta else "too high"

    def moral(self, view: View, succeeded: bool) -> str:
        return (
            f"The proved constants cost {amount(view.step.examples)} examples; the "
            "erm lesson needs far fewer."
        )

    def picture(self, view: View, width: int, height: int) -> list[Line]:
        if isinstance(view.step.event, Counted) and is_split(view.step.event):
            # A query changes nothing here, so all the queries of a guess share one picture.
            return self._shared_picture(
                self.trace.sections[self._guess_at(view)], view.revealed, width, height
            )
        return self._picture(view.step.number, view.revealed, width, height)

    def _picture(self, number: int, revealed: bool, width: int, height: int) -> list[Line]:
        view, share = View(self.trace[number], revealed), 1 - 8.5 / height if height >= 20 else 0.55
        return arranged(partial(self._sweep, view), partial(self._table, view), width, height, share)

    def _result(self, guess: int, view: View) -> Hypothesis | None:
        number, h = self._results.get(guess, (0, None))
        return h if number <= view.step.number else None

    def _disagreement(self, h: Hypothesis, view: View) -> float | None:
        number, rate = self._measured.get(h.disagreement(), (0, None))
        return rate if number <= view.step.number else None

    def _sweep(self, view: View, width: int, height: int) -> list[Line]:
        eta, last, now = self.settings.eta, len(self.guesses) - 1, self._guess_at(view)
        plot = Plot(width, height - 1, Scale(0, self.settings.eta0), Scale(0, 1), "guess at η")
        if view.revealed:
            plot.limit(self.settings.epsilon, "ε")
            plot.upright(eta, "true η", "secret")
        for i in sorted({round(column * last / (plot.columns - 1)) for column in range(plot.columns)}):
            if not (h := self._result(i, view)):
                continue
            if view.revealed:
                error = self.error_of(h, 0) or 0
                plot.point(self.guesses[i], eta + (1 - 2 * eta) * error, "○", "learned")
                together = plot.row(error) == plot.row(eta + (1 - 2 * eta) * error)
                plot.point(self.guesses[i], error, "◉" if together else "●", "secret")
            elif (rate := self._disagreement(h, view)) is not None:
                plot.point(self.guesses[i], rate, "○", "learned")
        if 0 <= now <= last:
            plot.put(plot.column(self.guesses[now]), 0, "▼", "strong")
        if view.revealed:
            return [
                line(secret("● error"), learned("  ○ disagreement"), strong("  ▼ this guess")),
                *plot.lines(),
            ]
        return [line(learned("○ disagreement"), muted(", known at the very end")), *plot.lines()]

    def _table(self, view: View, width: int, height: int) -> list[Line]:
        found = [h for h, guess in list(self._first_found.items()) if self._result(guess, view)]
        rows = [
            Candidate(h, self._disagreement(h, view), self.error_of(h, 0) if view.revealed else None)
            for h in found
        ]
        guess = min(self._guess_at(view) + 1, len(self.guesses))
        heading = line(
            strong(f"guess {amount(guess)} of {amount(len(self.guesses))}"),
            muted(f", {counted(len(rows), 'result')}"),
        )
        comparing = isinstance(view.step.event, Counted) and not is_split(view.step.event)
        table = candidate_table(rows, None if comparing else view.step.hypothesis, None, width, height - 2)
        waiting = any(row.disagreement is None for row in rows)
        return [heading, *table, line(muted("  ? is measured after the last guess" * waiting))]
