"""How an exercise's checks.py declares its checks."""

import inspect
import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from noisepac_grader.judging.verdict import FALSE_REJECTION

Case = Mapping[str, Any]
# A delta so small that one failure is as sure a sign of a wrong answer as the sequential test's verdict.
CERTAIN = FALSE_REJECTION


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    promise: str
    body: Callable[..., None]
    points: float
    cases: tuple[Case, ...]
    trials: int

    @property
    def chance_verdicts(self) -> int:
        """How many times a right answer runs a risk of FALSE_REJECTION."""
        return sum(1 if is_sequential(case) else self.trials for case in self.cases if "delta" in case)


def is_sequential(case: Case) -> bool:
    return bool(case.get("delta", 0) > CERTAIN)


def check(
    points: float = 1, cases: Iterable[Case] = ({},), trials: int = 1
) -> Callable[[Callable[..., None]], Check]:
    """Declare `body(trial, **case)` as one trial of a check; its docstring is the promise students read.

    A case with a `delta` may fail that often, and is judged by the sequential test. A case without
    one, or with delta = CERTAIN, runs `trials` times and must never fail.
    """

    def declare(body: Callable[..., None]) -> Check:
        listed = tuple(cases)
        if not listed or trials < 1 or not 0 < points < float("inf"):
            raise ValueError(f"{body.__name__} needs positive points, at least one case and one trial")
        for case in listed:
            if (delta := case.get("delta", CERTAIN)) != CERTAIN and not 0.001 <= delta < 0.5:
                raise ValueError(
                    f"{body.__name__} has delta = {delta}; it must be in [0.001, 0.5) or CERTAIN"
                )
        promise = " ".join((inspect.getdoc(body) or body.__name__).split())
        return Check(body.__name__, promise, body, points, listed, trials)

    return declare


def grid(**choices: Iterable[Any]) -> list[Case]:
    """One case for every combination of the choices."""
    return [dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values())]


def describe_case(case: Case) -> str:
    return ", ".join(f"{key} = {getattr(value, '__name__', value)}" for key, value in case.items())
