import math
from collections.abc import Callable

from numpy.random import Generator

from noisepac import Budget, Instance, Rectangle, StatOracle, UnlabeledOracle
from noisepac_assignments.common.answers import EVERY_BEHAVIOUR, Behaviour, contrary
from noisepac_assignments.common.extremes import MAX_CALLS, cost_excused
from noisepac_assignments.common.hints import NO_QUERY
from noisepac_assignments.rectangles import families
from noisepac_grader.checks import CERTAIN, check, grid
from noisepac_grader.judging.trial import Trial

ORDER = 8
CPU_SECONDS = 80

Family = Callable[[Generator, float], Instance]
TINY_EPSILON = 1e-7


def budgets(n: int, epsilon: float, delta: float) -> tuple[Budget, Budget]:
    """For STAT and for unlabeled points. Both are many times looser than what can be proved."""
    if epsilon == TINY_EPSILON:  # these only stop a right answer early, and overdrawing them is excused
        return Budget(queries=MAX_CALLS), Budget(examples=1_000_000, calls=MAX_CALLS)
    points = math.ceil(60 * (1 + n / epsilon) * n / epsilon * math.log(4 * n / delta))
    return Budget(queries=n * points, min_tolerance=epsilon / (1000 * n)), Budget(examples=points)


def judge(
    trial: Trial, family: Family, epsilon: float, delta: float, behaviour: Behaviour = "", eta: float = 0
) -> None:
    instance = family(trial.rng, epsilon)
    queries, points = budgets(instance.n, epsilon, delta)
    if behaviour:
        stat = trial.stat(instance, behaviour, queries)
    else:  # the estimates and the student's points get half of delta each
        stat = trial.noisy_stat(instance, eta, delta := delta / 2, queries)
    unlabeled = trial.unlabeled(instance, points)
    h = trial.call("learn_rectangle", stat, unlabeled, instance.n, epsilon, delta, returns=Rectangle)
    trial.require_error(h, instance, epsilon, lambda: hint(h, stat, unlabeled, family, epsilon))


def hint(h: Rectangle, stat: StatOracle, unlabeled: UnlabeledOracle, family: Family, epsilon: float) -> str:
    instance = stat.instance
    lost = instance.probability(lambda x, b: b == 1 and not h(x))
    if not stat.spent.queries:
        return NO_QUERY
    if not instance.probability(lambda x, b: b == 1):
        return "No example here is positive. Can your code return an empty rectangle?"
    if family is families.far_outliers:
        return "The points here lie at very different scales. Where do your candidates for a side come from?"
    if 0 < unlabeled.spent.examples < 2 * instance.n / epsilon:
        return (
            "With so few unlabeled points, much weight can lie between two neighbours. How many do all "
            "the sides need?"
        )
    if lost > instance.error(h) / 2 and family in (
        families.light_sides,
        families.all_positive,
        families.five_dimensions,
    ):
        return (
            "Your rectangle loses some positives at each side, and the losses add up. How many sides are "
            "there?"
        )
    if instance.distribution.support or family is families.atoms_on_a_slope:
        return (
            "Single points carry weight here, and the rectangle is closed. Which of < and <= does each "
            "step need?"
        )
    if lost > instance.error(h) / 2:
        return (
            "Your rectangle is too small. How much positive weight may lie beyond a side, given what STAT "
            "may answer?"
        )
    return "Your rectangle is too large. Is every side moved in, also when STAT never answers 0?"


@check(
    3,
    [
        *grid(
            family=[families.uniform_box, families.clusters],
            behaviour=EVERY_BEHAVIOUR,
            epsilon=[0.1],
            delta=[CERTAIN],
        ),
        *grid(family=[families.uniform_box], behaviour=["random"], epsilon=[0.3], delta=[0.3]),
    ],
)
def smooth_distributions(
    trial: Trial, family: Family, behaviour: Behaviour, epsilon: float, delta: float
) -> None:
    """With probability 1 - delta the error is at most epsilon, whichever legal answers STAT gives."""
    judge(trial, family, epsilon, delta, behaviour)


AWKWARD = (
    families.three_atoms,
    families.grid_of_atoms,
    families.outermost_atom,
    families.atoms_on_a_slope,
    families.far_outliers,
    families.no_positives,
)


@check(
    3,
    grid(family=AWKWARD, behaviour=["exact", "plus", "minus", contrary], epsilon=[0.1], delta=[CERTAIN]),
    trials=2,
)
def atoms_and_outliers(
    trial: Trial, family: Family, behaviour: Behaviour, epsilon: float, delta: float
) -> None:
    """The error is at most epsilon when single points have weight, lie on a side, or lie far apart."""
    judge(trial, family, epsilon, delta, behaviour)


@check(
    3,
    [
        *grid(
            family=[families.light_sides, families.all_positive],
            behaviour=["minus", "shrink"],
            epsilon=[0.2],
            delta=[CERTAIN],
        ),
        *grid(family=[families.five_dimensions], behaviour=["plus", "minus"], epsilon=[0.1], delta=[CERTAIN]),
        *grid(family=[families.nearly_everything], behaviour=["minus"], epsilon=[0.02], delta=[0.3]),
        *grid(family=[families.interval], behaviour=["minus"], epsilon=[0.35], delta=[0.4]),
        *grid(family=[families.interval], behaviour=["minus"], epsilon=[TINY_EPSILON], delta=[CERTAIN]),
    ],
)
def every_side_counts(
    trial: Trial, family: Family, behaviour: Behaviour, epsilon: float, delta: float
) -> None:
    """The error is at most epsilon, within budget, in up to five dimensions and for any epsilon."""
    with cost_excused(when=epsilon == TINY_EPSILON):
        judge(trial, family, epsilon, delta, behaviour)


@check(
    1,
    [
        {"family": families.uniform_box, "eta": 0.3, "delta": 0.3},
        {"family": families.clusters, "eta": 0.49, "delta": 0.4},
    ],
)
def noisy_oracle(trial: Trial, family: Family, eta: float, delta: float) -> None:
    """With STAT estimated from noisy examples, the error is at most epsilon with probability 1 - delta."""
    judge(trial, family, 0.1, delta, eta=eta)
