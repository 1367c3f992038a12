"""SQ learners that are built to expose bad answers.

They keep an SQ learner's promise, and no more: on legal answers they return the worst hypothesis that
epsilon allows, and on any illegal answer one that is only just too bad, or they raise.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from numpy.random import Generator

from noisepac import Hypothesis
from noisepac.oracles.events import Queried, show, watcher
from noisepac.parameters import accuracy
from noisepac.predicates.predicate import Predicate
from noisepac_assignments.common.scripts import Script
from noisepac_grader.judging.failures import CallbackRaised, LearnerGaveUp
from noisepac_grader.judging.supplied import BadCall


class Probe:
    stated = ("max_queries", "min_tolerance", "log_query_class_size", "query_vc_dimension")

    def __init__(
        self, rng: Generator, script: Script, tau: float, at_epsilon: float, raises: bool = False
    ) -> None:
        """Its least tolerance is `tau` when it is run at `at_epsilon`, and in proportion otherwise."""
        self.script, self._rng, self._raises = script, rng, raises
        self._tau_per_epsilon = tau / at_epsilon
        self._truth = lru_cache(maxsize=None)(script.stage.instance.probability)
        self.before_run: Callable[[], None] = lambda: None
        self.runs: list[Run] = []

    def max_queries(self, epsilon: float) -> int:
        return self.script.queries

    def min_tolerance(self, epsilon: float) -> float:
        return min(0.25, self._tau_per_epsilon * accuracy(epsilon))

    def log_query_class_size(self, epsilon: float) -> float:
        return self.script.log_class_size

    def query_vc_dimension(self, epsilon: float) -> int:
        return self.script.vc_dimension

    def __call__(self, stat: Callable[[Predicate, float], object], epsilon: float) -> Hypothesis:
        tau = self.min_tolerance(epsilon)
        self.before_run()
        self.runs.append(run := Run(epsilon))
        try:
            self.script.play(lambda chi, multiple: self._ask(run, stat, chi, min(1.0, tau * multiple)))
        except CallbackRaised as error:
            run.error = error
            raise
        if run.illegal and self._raises and self._rng.random() < 0.5:
            show(note="the learner raised: some answer was illegal")
            raise LearnerGaveUp("the learner cannot go on: its answers contradict each other")
        stage = self.script.stage
        run.result = stage.any_bad(self._rng) if run.illegal else stage.worst_allowed(epsilon)
        show(run.result, f"run {len(self.runs)} of the learner ended; illegal answers: {run.illegal}")
        return run.result

    def _ask(
        self, run: "Run", stat: Callable[[Predicate, float], object], chi: Predicate, tau: float
    ) -> float:
        answer = stat(chi, tau)
        if not isinstance(answer, int | float):
            run.error = CallbackRaised(f"your stat must return a number, not {answer!r:.60}", "")
            raise BadCall(str(run.error))
        query = Queried(chi, tau, float(answer), self._truth(chi))
        if watch := watcher.get():
            watch(query)
        run.note(query)
        return query.answer


@dataclass
class Run:
    epsilon: float
    result: Hypothesis | None = None
    error: CallbackRaised | None = None
    asked: int = 0
    illegal: int = 0
    worst: Queried | None = None
    miss: float = 0  # the worst answer's distance from the truth, in tolerances
    last_was_illegal: bool = False

    def note(self, query: Queried) -> None:
        self.asked += 1
        self.last_was_illegal = not query.legal
        self.illegal += self.last_was_illegal
        miss = abs(query.answer - query.truth) / query.tau
        if not miss <= self.miss:
            self.worst, self.miss = query, math.inf if math.isnan(miss) else miss
