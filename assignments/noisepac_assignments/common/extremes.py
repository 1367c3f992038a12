"""Trials whose parameters are too extreme for a right answer to afford.

They catch capped samples and a neglected delta. Code that asks for too much is stopped, and passes.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from noisepac import Budget, ExampleOracle
from noisepac_grader.judging.failures import TrialFailed
from noisepac_grader.judging.trial import Trial
from noisepac_grader.results import Outcome

TINY_DELTA = 1e-90
MAX_CALLS = 10_000  # so that code which draws one example at a time is soon stopped

# docs/verdicts.md shows that no right answer can do with so few examples at TINY_DELTA.
COIN_TAU, COIN_BUDGET = 0.05, Budget(examples=3600)
NEGLECTED_DELTA = "A smaller delta is a stronger promise. Does your sample grow as delta shrinks?"


@contextmanager
def cost_excused(when: bool = True) -> Iterator[None]:
    try:
        yield
    except TrialFailed as failure:
        if not when or failure.outcome not in (Outcome.OVER_BUDGET, Outcome.CRASH, Outcome.TIMEOUT):
            raise


def answered_too_soon(trial: Trial, ex: ExampleOracle, hint: str) -> None:
    trial.fail(
        f"You answered after {ex.spent.examples:,} examples. With these parameters no method at all can keep "
        "the promise on so few, even if this answer happens to be right.",
        hint,
    )
