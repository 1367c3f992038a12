import math
from dataclasses import dataclass, field

from numpy.random import Generator

from noisepac import Budget, Conjunction, ExampleOracle, Hypothesis, show
from noisepac.parameters import accuracy, confidence, noise_rate
from noisepac_assignments.common.simulation import require_from_a_run, run_limit
from noisepac_assignments.common.stage import BitStage, bit_stage
from noisepac_grader.checks import check, grid
from noisepac_grader.judging.supplied import BadCall
from noisepac_grader.judging.trial import Trial

ORDER = 9
CPU_SECONDS = 10


def cost(epsilon: float, delta: float, eta_bound: float) -> int:
    """The examples that one run of the supplied learner takes."""
    return math.ceil(
        min(1e40, 2 * (math.log(2) - math.log(delta)) / max(1e-20, epsilon * (1 - 2 * eta_bound)) ** 2)
    )


@dataclass(eq=False)
class NoisyLearner:
    """Keeps its promise and no more. `when_low` says what it returns if the bound is below the true rate."""

    rng: Generator
    stage: BitStage
    ex: ExampleOracle
    when_low: str
    uses_its_delta: bool
    runs: list[tuple[float, float, float, Hypothesis]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._before_run = run_limit(100 + round(20 / (1 - 2 * self.ex.eta)))

    def __call__(self, ex: object, epsilon: float, delta: float, eta_bound: float) -> Hypothesis:
        if ex is not self.ex:
            raise BadCall("noisy_learner's first argument must be the very ex that you were given")
        epsilon, delta, eta_bound = accuracy(epsilon), confidence(delta), noise_rate(eta_bound, "eta_bound")
        self._before_run()
        self.ex.spent.charge_examples(cost(epsilon, delta, eta_bound))
        h = self._result(epsilon, delta) if eta_bound >= self.ex.eta else self._misleading(epsilon)
        self.runs.append((epsilon, delta, eta_bound, h))
        show(h, f"noisy_learner ran with eta_bound = {eta_bound:.6g}, epsilon = {epsilon:.3g}")
        return h

    def _result(self, epsilon: float, delta: float) -> Hypothesis:
        unlucky = self.uses_its_delta and self.rng.random() < delta
        return self.stage.any_bad(self.rng) if unlucky else self.stage.worst_allowed(epsilon)

    def _misleading(self, epsilon: float) -> Hypothesis:
        stage = self.stage
        if self.when_low == "lucky at first":
            return stage.instance.target if epsilon > 0.1 and len(self.runs) < 8 else stage.bad[0]
        useless = Conjunction(stage.free[:1])
        choices = {"useless": useless, "nearly good": stage.bad[0], "changing": stage.any_bad(self.rng)}
        return choices.get(self.when_low, Conjunction([~stage.target_literal]))


def judge(
    trial: Trial,
    eta: float,
    delta: float,
    when_low: str,
    epsilon: float = 0.02,
    free: int = 1,
    uses_its_delta: bool = False,
) -> None:
    stage = bit_stage(trial.rng, epsilon, free, also=(0.12,))
    eta = 0.5 - (0.5 - eta) * (trial.rng.uniform(1, 1.3) if eta else 1)
    # Room for a slow search, but not for a bound that is far nearer to 1/2 than it need be.
    ex = trial.examples(
        stage.instance, eta, Budget(examples=int(4000 * cost(epsilon, delta, eta) / (1 - 2 * eta)))
    )
    learner = NoisyLearner(trial.rng, stage, ex, when_low, uses_its_delta)
    h = trial.call("learn_without_bound", learner, ex, epsilon, delta, returns=Hypothesis)
    trial.about("bounds tried: " + ", ".join(f"{run[2]:.5g}" for run in learner.runs[:20]))
    require_from_a_run(trial, h, [run[3] for run in learner.runs], stage.instance)
    trial.require_error(h, stage.instance, epsilon, lambda: hint(learner, h, epsilon, delta))


def hint(learner: NoisyLearner, h: Hypothesis, epsilon: float, delta: float) -> str:
    if not (valid := [run for run in learner.runs if run[2] >= learner.ex.eta]):
        return (
            "No run had a bound as high as the true noise rate. With too low a bound the learner may return "
            "anything, even the same thing every time. What could you measure that proves a bound "
            "high enough?"
        )
    if not (sources := [run for run in valid if run[3] == h]):
        return "Some run had a valid bound, but you returned the result of one that had not."
    if sources[-1][0] > epsilon:
        return "The run whose result you returned was allowed more error than epsilon."
    return "The run whose result you returned was unlucky, as its delta allows. Which delta did it get?"


@check(3, grid(eta=[0, 0.2, 0.35], when_low=["useless"], delta=[0.2]))
def moderate_noise(trial: Trial, eta: float, when_low: str, delta: float) -> None:
    """With probability 1 - delta the error is at most epsilon, at a cost that fits the true noise rate."""
    judge(trial, eta, delta, when_low)


@check(
    3, grid(when_low=["nearly good", "changing", "lucky at first", "opposite"], eta=[0.3, 0.45], delta=[0.25])
)
def misleading_learner(trial: Trial, when_low: str, eta: float, delta: float) -> None:
    """With probability 1 - delta the error is at most epsilon, whatever too low a bound leads to."""
    judge(trial, eta, delta, when_low)


@check(
    2,
    [
        *grid(eta=[0.49, 0.499, 0.4999], when_low=["useless", "nearly good"], delta=[0.25]),
        *grid(eta=[0], when_low=["useless"], delta=[0.25]),
    ],
)
def no_ceiling(trial: Trial, eta: float, when_low: str, delta: float) -> None:
    """The error is at most epsilon however near 1/2 the noise rate is, and eta = 0 is still cheap."""
    judge(trial, eta, delta, when_low, epsilon=0.05)


@check(2, [{"epsilon": 0.001, "free": 1, "delta": 0.2}, {"epsilon": 0.2, "free": 22, "delta": 0.06}])
def epsilon_and_delta(trial: Trial, epsilon: float, free: int, delta: float) -> None:
    """With probability 1 - delta the error is at most epsilon, if the learner fails as often as it may."""
    judge(trial, 0.25, delta, "changing", epsilon, free, uses_its_delta=True)
