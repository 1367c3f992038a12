"""What a check can do in one trial: make hidden oracles, call the student's function, judge the result."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from noisepac import Budget, ExampleOracle, Hypothesis, Instance, Rectangle, StatOracle, UnlabeledOracle
from noisepac.algorithms.noisy_query import estimated_stat, query_sample_size
from noisepac.oracles.budget import UNLIMITED
from noisepac.oracles.statistics import Answerer
from noisepac.parameters import MAX_EXAMPLES
from noisepac.predicates.diagram import TooComplex
from noisepac_grader.checks.seeds import TrialId
from noisepac_grader.exercise import Exercise
from noisepac_grader.judging.events import Called
from noisepac_grader.judging.failures import TrialFailed
from noisepac_grader.judging.session import Session
from noisepac_grader.results import Outcome
from noisepac_grader.text import plain

# A function is called only when the trial has failed, so it may take its time over the evidence.
Hint = str | Callable[[], str]

_ROUNDING = 1e-9
_MAX_SHOWN = 400
_MAX_SEEN = 5000


@dataclass(frozen=True)
class Measure:
    name: str
    value: float
    limit_name: str
    limit: float


@dataclass(frozen=True)
class TrialResult:
    id: TrialId
    outcome: Outcome
    seen: str = ""
    hint: str = ""
    traceback: str = ""
    output: str = ""
    instance: str = ""
    size: float = 0
    returned: object = None
    measure: Measure | None = None
    ends_check: bool = False


class Trial:
    def __init__(self, session: Session, exercise: Exercise, trial_id: TrialId) -> None:
        self._session, self._exercise, self._id = session, exercise, trial_id
        self._streams = 0
        self._instance: Instance | None = None
        self._eta: float | None = None
        self._about: list[object] = []
        self._size: float | None = None
        self._returned: object = None
        self._measure: Measure | None = None

    @cached_property
    def rng(self) -> np.random.Generator:
        """For choosing the instance. Every oracle has a stream of its own."""
        return np.random.default_rng(self._id.stream("instance"))

    def _stream(self) -> int:
        self._streams += 1
        return self._id.stream(f"oracle {self._streams}")

    def stat(self, instance: Instance, behaviour: str | Answerer, budget: Budget = UNLIMITED) -> StatOracle:
        self._instance = instance
        return StatOracle(instance, behaviour, self._stream(), budget)

    def examples(self, instance: Instance, eta: float = 0, budget: Budget = UNLIMITED) -> ExampleOracle:
        self._instance, self._eta = instance, eta
        return ExampleOracle(instance, eta, self._stream(), budget)

    def noisy_stat(self, instance: Instance, eta: float, delta: float, budget: Budget) -> StatOracle:
        """STAT estimated from a hidden noisy oracle. Its answers are legal except with probability delta."""
        hardest = query_sample_size(budget.min_tolerance, delta / (budget.queries + 1) ** 2, eta)
        # Such a query would be within the budget and still fail, as if by the student's fault.
        if hardest > MAX_EXAMPLES:
            raise ValueError(f"the budget allows a query that needs {hardest:.0e} examples at eta = {eta}")
        return estimated_stat(self.examples(instance, eta), delta, budget)

    def unlabeled(self, instance: Instance, budget: Budget = UNLIMITED) -> UnlabeledOracle:
        return UnlabeledOracle(instance.distribution, self._stream(), budget)

    def about(self, *facts: object, size: float | None = None) -> None:
        """Add to the description of the instance. The failing trial of least size is the one reported."""
        self._about += facts
        self._size = self._size if size is None else size

    def call(self, function: str, *arguments: Any, returns: type = object) -> Any:
        """Run the student's function in the worker. What comes back is rebuilt from plain data."""
        named = dict(zip(self._exercise.parameters[function], arguments, strict=True))
        numbers = [f"{name} = {value:.6g}" for name, value in named.items() if isinstance(value, int | float)]
        self._about += [", ".join(numbers)] if numbers else []
        if watch := self._session.watcher:
            watch(Called(function, named, self._instance, self._eta))
        value = self._returned = self._session.call(function, arguments)
        if returns is float and type(value) is int:
            value = float(value)
        if not isinstance(value, returns):
            self.wrong_type(function, f"a {'number' if returns is float else returns.__name__}", value)
        if isinstance(value, Hypothesis) and self._instance and value.width <= self._instance.n:
            try:
                _ = value.diagram  # here, so that no check has to expect it to fail
            except TooComplex as refusal:
                self._too_large(refusal)
        return value

    def wrong_type(self, function: str, wanted: str, value: object) -> NoReturn:
        kind = getattr(value, "type_name", type(value).__name__)
        got = "None: is a `return` missing?" if value is None else f"a value of type {kind}."
        raise TrialFailed(Outcome.WRONG_TYPE, f"{function} must return {wanted}, but it returned {got}")

    def fail(self, seen: str, hint: Hint = "") -> NoReturn:
        try:
            hint = hint() if callable(hint) else hint
        except Exception as error:  # the verdict is already in, and an odd answer must not escape it
            hint = f"No hint could be worked out for this answer ({type(error).__name__})."
        raise TrialFailed(Outcome.WRONG_ANSWER, seen, hint)

    def require(self, name: str, value: float, limit_name: str, limit: float, hint: Hint = "") -> None:
        """Fail unless value <= limit, give or take rounding. The feedback plots the value over the trials."""
        self._measure = Measure(name, math.inf if math.isnan(value) else value, limit_name, limit)
        if not value <= limit * (1 + _ROUNDING):
            returned = self._returned
            kind = f"the {type(returned).__name__} " if isinstance(returned, Hypothesis) else ""
            answer = f" You returned {kind}{shortened(returned)}." if kind or type(returned) is float else ""
            self.fail(f"The {name} was {value:.4g}, above {limit_name} = {limit:.4g}.{answer}", hint)

    def require_error(self, h: Hypothesis, instance: Instance, epsilon: float, hint: Hint = "") -> None:
        """Fail unless the exact error of h is at most epsilon."""
        if isinstance(h, Rectangle) and instance.distribution.real and h.width != instance.n:
            self.fail(f"Your rectangle has {h.width} dimensions, but n = {instance.n}.")
        if h.width > instance.n:
            seen = f"Your hypothesis uses x{h.width - 1}, but n = {instance.n}."
            self.fail(seen, "Variables are numbered from 0 to n - 1.")
        try:
            error = instance.error(h)
        except TooComplex as refusal:
            self._too_large(refusal)
        self.require("error", error, "epsilon", epsilon, hint)

    def _too_large(self, refusal: TooComplex) -> NoReturn:
        self.fail(f"Your hypothesis is too large to evaluate: {refusal}.")

    def result(self, failure: TrialFailed | None) -> TrialResult:
        output = self._session.printed()
        watched = self._session.watcher is not None
        if failure is None and not watched:
            return TrialResult(self._id, Outcome.PASSED, measure=self._measure)
        failure = failure or TrialFailed(Outcome.PASSED, "")
        facts = [*self._about, *([] if self._eta is None else [f"true noise rate eta = {self._eta:.4g}"])]
        size = self._size
        if instance := self._instance:
            facts += [f"target: {shortened(instance.target)}", f"distribution: {instance.distribution}"]
            size = instance.n + len(repr(instance.target)) / 1e4 if size is None else size
        return TrialResult(
            self._id,
            failure.outcome,
            plain(failure.seen[:_MAX_SEEN]),
            failure.hint,
            plain(failure.traceback),
            plain(output),
            "\n".join(map(shortened, facts)),
            size or 0,
            self._returned if watched else None,  # a check keeps hundreds of results
            self._measure,
            failure.ends_check,
        )


def shortened(value: object) -> str:
    text = str(value)
    return text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}…"
