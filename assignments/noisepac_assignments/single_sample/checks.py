from noisepac import Budget, Hypothesis
from noisepac_assignments.common import noisy_cases as settings
from noisepac_assignments.common.extremes import cost_excused
from noisepac_assignments.common.noisy_cases import Setting
from noisepac_assignments.common.scripts import (
    adaptive_intervals,
    adaptive_queries,
    noisiest_queries,
    threshold_queries,
)
from noisepac_assignments.common.simulation import (
    noisy_answers_hint,
    require_a_legal_run,
    require_good_choice,
)
from noisepac_grader.checks import check, grid
from noisepac_grader.judging.trial import Trial

ORDER = 12
CPU_SECONDS = 60

ADAPTIVE = Setting((0, 0), 0, tau=0.01, family=adaptive_queries)
INFINITE = Setting((0.1, 0.2), 0.2, tau=0.04, family=threshold_queries)
INFINITE_AND_FINE = Setting((0, 0.002), 0.002, tau=0.0005, family=threshold_queries)
INFINITE_AND_ADAPTIVE = Setting((0, 0), 0, tau=0.01, family=adaptive_intervals)


def judge(trial: Trial, setting: Setting, delta: float) -> None:
    probe, eta = setting.probe(trial.rng)
    epsilon, eta_bound = setting.epsilon, setting.eta_bound
    # Not a bound to aim for: it is many times looser than any that can be proved with ordinary constants.
    scale = (probe.script.vc_dimension + 3) / setting.tau**2 + 1 / epsilon**2
    budget = Budget(examples=setting.stop_at or int(2e6 * scale / (1 - 2 * eta_bound) ** 2), calls=2)
    ex = trial.examples(probe.script.stage.instance, eta, budget)
    with cost_excused(when=setting.stop_at > 0):
        h = trial.call("simulate_single_sample", probe, ex, epsilon, delta, eta_bound, returns=Hypothesis)
        require_a_legal_run(trial, probe, lambda best: noisy_answers_hint(probe, best))
        require_good_choice(trial, h, probe, epsilon)


@check(
    3,
    grid(
        setting=[settings.WITHIN_THE_BOUND, settings.AT_THE_BOUND, settings.NO_NOISE, settings.FRAGILE],
        delta=[0.3],
    ),
)
def one_sample_for_all_runs(trial: Trial, setting: Setting, delta: float) -> None:
    """With probability 1 - delta some run gets only legal answers, and the error is at most epsilon."""
    judge(trial, setting, delta)


@check(
    3,
    [
        *grid(setting=[settings.COARSE, settings.FINE, settings.SMALL_EPSILON], delta=[0.3]),
        *settings.demanding(noisiest_queries),
        settings.UNAFFORDABLE,
    ],
)
def sample_sizes(trial: Trial, setting: Setting, delta: float) -> None:
    """The samples and the grid suit small tolerances, small epsilon and heavy noise, within budget."""
    judge(trial, setting, delta)


@check(2, [{"setting": settings.AT_THE_BOUND, "delta": 0.4}, {"setting": ADAPTIVE, "delta": 0.4}])
def adaptive_learner(trial: Trial, setting: Setting, delta: float) -> None:
    """The answers stay legal when the learner builds a query from earlier answers."""
    judge(trial, setting, delta)


@check(
    2,
    [
        *grid(setting=[INFINITE, INFINITE_AND_FINE], delta=[0.3]),
        {"setting": INFINITE_AND_ADAPTIVE, "delta": 0.4},
    ],
)
def infinite_query_class(trial: Trial, setting: Setting, delta: float) -> None:
    """Some run gets only legal answers when the class of queries is infinite, of finite VC dimension."""
    judge(trial, setting, delta)
