from noisepac import Budget, Hypothesis
from noisepac.algorithms import query_sample_size
from noisepac_assignments.common import noisy_cases as settings
from noisepac_assignments.common.extremes import cost_excused
from noisepac_assignments.common.noisy_cases import Setting
from noisepac_assignments.common.scripts import huge_support, repeated_query
from noisepac_assignments.common.simulation import (
    finest_grid,
    noisy_answers_hint,
    require_a_legal_run,
    require_good_choice,
)
from noisepac_grader.checks import check, grid
from noisepac_grader.judging.trial import Trial

ORDER = 5
CPU_SECONDS = 40

HUGE_SUPPORT = Setting((0.15, 0.2), 0.2, tau=0.1, family=huge_support)


def judge(trial: Trial, setting: Setting, delta: float) -> None:
    probe, eta = setting.probe(trial.rng)
    epsilon, eta_bound, queries = setting.epsilon, setting.eta_bound, probe.script.queries
    # The chapter's constants: three estimates for each query, and a sample for each hypothesis.
    guesses = finest_grid(setting.tau, eta_bound)
    per_run = 3 * queries * query_sample_size(setting.tau / 27, delta / (6 * queries), eta_bound)
    per_run += query_sample_size(epsilon / 4, delta / (2 * guesses), eta_bound)
    ex = trial.examples(
        probe.script.stage.instance, eta, Budget(examples=setting.stop_at or 4 * guesses * per_run)
    )
    with cost_excused(when=setting.stop_at > 0):
        h = trial.call("simulate_sq", probe, ex, epsilon, delta, eta_bound, returns=Hypothesis)
        require_a_legal_run(trial, probe, lambda best: noisy_answers_hint(probe, best))
        require_good_choice(trial, h, probe, epsilon)


@check(
    0.5,
    grid(
        setting=[
            settings.WITHIN_THE_BOUND,
            settings.AT_THE_BOUND,
            settings.NO_NOISE,
            settings.BOUND_IS_ZERO,
            HUGE_SUPPORT,
        ],
        delta=[0.3],
    ),
)
def unknown_noise_rate(trial: Trial, setting: Setting, delta: float) -> None:
    """With probability 1 - delta some run gets only legal answers, and the error is at most epsilon."""
    judge(trial, setting, delta)


@check(0.5, grid(setting=[settings.FRAGILE], delta=[0.25]))
def learner_may_raise(trial: Trial, setting: Setting, delta: float) -> None:
    """With probability 1 - delta the error is at most epsilon, also if wrong guesses make runs raise."""
    judge(trial, setting, delta)


@check(
    0.5,
    [
        *grid(setting=[settings.COARSE, settings.FINE, settings.SMALL_EPSILON], delta=[0.25]),
        settings.UNAFFORDABLE,
    ],
)
def sample_sizes(trial: Trial, setting: Setting, delta: float) -> None:
    """The samples are large enough, and within budget, for small tolerances and for small epsilon."""
    judge(trial, setting, delta)


@check(0.5, settings.demanding(repeated_query))
def heavy_noise(trial: Trial, setting: Setting, delta: float) -> None:
    """The grid, the answers and the final choice are fine enough when eta is near 1/2 or tau is tiny."""
    judge(trial, setting, delta)
