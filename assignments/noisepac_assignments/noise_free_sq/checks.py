from typing import Any

from noisepac import Budget, ExampleOracle, Hypothesis
from noisepac_assignments.common.extremes import (
    COIN_BUDGET,
    COIN_TAU,
    NEGLECTED_DELTA,
    TINY_DELTA,
    answered_too_soon,
    cost_excused,
)
from noisepac_assignments.common.probes import Probe, Run
from noisepac_assignments.common.scripts import (
    Family,
    adaptive_queries,
    coin_query,
    huge_support,
    many_queries,
    mixed_queries,
)
from noisepac_assignments.common.simulation import (
    ADAPTIVE,
    require_a_legal_run,
    require_from_a_run,
    run_limit,
)
from noisepac_grader.checks import check
from noisepac_grader.judging.trial import Trial

ORDER = 11
CPU_SECONDS = 20


def judge(trial: Trial, family: Family, tau: float, delta: float, epsilon: float = 0.1) -> None:
    script = family(trial.rng, epsilon)
    probe = Probe(trial.rng, script, tau, epsilon)
    probe.before_run = run_limit(1)
    instance = script.stage.instance
    # Not a bound to aim for: it is many times looser than any that can be proved with ordinary constants.
    ex = trial.examples(instance, budget=Budget(examples=int(2000 * script.queries / tau**2)))
    h = trial.call("simulate_noise_free", probe, ex, epsilon, delta, returns=Hypothesis)
    require_a_legal_run(trial, probe, lambda run: hint(run, ex))
    require_from_a_run(trial, h, [probe.runs[0].result], instance)
    trial.require_error(
        h,
        instance,
        epsilon,
        "Every answer was legal. Which epsilon did the learner get, and is its result returned?",
    )


def heeds_delta(trial: Trial, epsilon: float = 0.1) -> None:
    script = coin_query(trial.rng, epsilon)
    probe = Probe(trial.rng, script, COIN_TAU, epsilon)
    probe.before_run = run_limit(1)
    ex = trial.examples(script.stage.instance, budget=COIN_BUDGET)
    with cost_excused():
        trial.call("simulate_noise_free", probe, ex, epsilon, TINY_DELTA)
        # Code that catches its own errors may return after its stat has failed on so small a delta.
        if not any(run.error for run in probe.runs):
            answered_too_soon(trial, ex, NEGLECTED_DELTA)


def hint(run: Run, ex: ExampleOracle) -> str:
    if run.asked > 1000 and run.illegal == 1 and run.last_was_illegal:
        return ADAPTIVE
    if run.asked > 100 and run.illegal < run.asked / 5:
        return (
            "Nearly every answer was legal, but the learner needs all of them to be. How likely is that "
            "with so many queries?"
        )
    if run.worst and ex.spent.examples * run.worst.tau**2 < run.asked:
        return (
            "Your samples are small enough for chance to do this. How does m depend on the tolerance of "
            "this very query?"
        )
    return (
        "Your samples were large, yet an answer was far off. Is it the frequency of this chi on fresh "
        "examples?"
    )


@check(
    4,
    [
        {"family": mixed_queries, "tau": 0.02, "delta": 0.1},
        {"family": huge_support, "tau": 0.03, "delta": 0.2},
    ],
)
def legal_answers(trial: Trial, family: Family, tau: float, delta: float) -> None:
    """With probability 1 - delta every answer is within its tolerance and the error is at most epsilon."""
    judge(trial, family, tau, delta)


@check(
    2,
    [
        {"tau": 0.2, "epsilon": 0.01, "delta": 0.25},
        {"tau": 0.000001, "epsilon": 0.3, "delta": 0.25},
        {"tiny_delta": True},
    ],
)
def any_tolerance(trial: Trial, tiny_delta: bool = False, **case: Any) -> None:
    """The samples are large enough, and within budget, for coarse and fine tolerances and for any delta."""
    if tiny_delta:
        heeds_delta(trial)
    else:
        judge(trial, mixed_queries, **case)


@check(2, [{"family": mixed_queries, "delta": 0.4}, {"family": many_queries, "delta": 0.3}])
def long_run(trial: Trial, family: Family, delta: float) -> None:
    """All the answers are legal together, also when there are hundreds."""
    judge(trial, family, 0.05, delta)


@check(2, [{"family": mixed_queries, "delta": 0.4}, {"family": adaptive_queries, "delta": 0.4}])
def adaptive_learner(trial: Trial, family: Family, delta: float) -> None:
    """The answers stay legal when the learner builds a query from earlier answers."""
    judge(trial, family, 0.02, delta)
