"""Judging a simulation: the single answers that it gave, and the hypothesis that it returned."""

import math
from collections.abc import Callable, Collection

from noisepac import BudgetExceeded, Hypothesis, Instance
from noisepac_assignments.common.probes import Probe, Run
from noisepac_grader.judging.failures import TrialFailed
from noisepac_grader.judging.trial import Trial
from noisepac_grader.results import Outcome


def run_limit(most: float) -> Callable[[], None]:
    """A function to call before each run of a supplied learner."""
    runs = 0

    def charge() -> None:
        nonlocal runs
        if (runs := runs + 1) > most:
            raise BudgetExceeded(f"more than {most:,.0f} run{'' if most == 1 else 's'} of the learner")

    return charge


def finest_grid(tau: float, eta_bound: float) -> int:
    """The number of guesses if the chapter's spacing, repaired, is carried all the way to 1/2."""
    return math.ceil(8 / (tau * (1 - 2 * eta_bound) ** 2)) + 1


def require_from_a_run(trial: Trial, h: Hypothesis, results: Collection[object], instance: Instance) -> None:
    if h not in results and (h.width > instance.n or h.diagram.children):
        seen = f"You returned {h}, which no run of the learner returned."
        trial.fail(
            seen, "The learner is all that you know about the concept class. Return one of its results."
        )


def require_a_legal_run(trial: Trial, probe: Probe, hint: Callable[[Run], str]) -> None:
    if not probe.runs:
        trial.fail(
            "The learner was never run.", "Call learner(stat, epsilon), with a stat of your own making."
        )
    if not (finished := [run for run in probe.runs if run.error is None]):
        error = probe.runs[0].error
        assert error
        raise TrialFailed(
            Outcome.CRASH, f"Your stat raised in every run of the learner. {error}", traceback=error.traceback
        )
    best = min(finished, key=lambda run: run.miss)
    if best.illegal and (query := best.worst):
        where = f"best of your {len(probe.runs)} runs" if len(probe.runs) > 1 else "run"
        trial.about(
            f"In the {where}, {best.illegal} of {best.asked} answers were illegal. The worst was "
            f"{query.answer:.4g} "
            f"for {query.predicate}, whose probability is {query.truth:.4g}, with tau = {query.tau:.3g}"
        )
        trial.require("worst miss / tau", best.miss, "the limit", 1, lambda: hint(best))


def require_good_choice(trial: Trial, h: Hypothesis, probe: Probe, epsilon: float) -> None:
    def hint() -> str:
        if min(run.epsilon for run in probe.runs) > 0.9 * epsilon:
            return (
                "A run on legal answers may use all the error that you allow it. What is left for choosing?"
            )
        return (
            "One run returned a good hypothesis, but you chose another. By how much do their disagreement "
            "rates differ under noise, and can your sample tell them apart?"
        )

    require_from_a_run(trial, h, [run.result for run in probe.runs], probe.script.stage.instance)
    trial.require_error(h, probe.script.stage.instance, epsilon, hint)


def noisy_answers_hint(probe: Probe, best: Run) -> str:
    """Why no run of a simulation under noise had only legal answers."""
    if best.asked > 100 and best.illegal == 1 and best.last_was_illegal:
        return ADAPTIVE
    if best.worst and best.worst.tau < 1e-6:
        return "The tolerance here is tiny. Does your sample keep growing as it shrinks?"
    if best.worst and best.worst.predicate.if_0 is best.worst.predicate.if_1:
        return (
            "The worst answer was to a query that ignores the label, so no guess should move it. Is the "
            "sample large enough, and the correction confined to X1?"
        )
    if len(probe.runs) == 1:
        return (
            "You ran the learner once. eta_bound is only a bound: what does a wrong eta do to a corrected "
            "answer?"
        )
    return (
        "No guess gave only legal answers. A guess that is off by d moves an answer by d/(1 - 2 eta), and "
        "the correction magnifies sampling error likewise. Are the grid and the samples fine enough for both?"
    )


ADAPTIVE = (
    "Only the last answer was illegal, and that query was built from your earlier answers. Does your bound "
    "still hold for a query that depends on the sample?"
)
