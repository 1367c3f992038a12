"""The settings in which both simulations under noise are tried."""

from dataclasses import dataclass, replace

from numpy.random import Generator

from noisepac_assignments.common.probes import Probe
from noisepac_assignments.common.scripts import Family, mixed_queries, one_query
from noisepac_assignments.common.simulation import finest_grid, run_limit
from noisepac_grader.checks.definition import CERTAIN, Case


@dataclass(frozen=True)
class Setting:
    """The true noise rate is drawn from `eta`, so that no grid can be lucky."""

    eta: tuple[float, float]
    eta_bound: float
    tau: float
    epsilon: float = 0.2
    family: Family = mixed_queries
    raises: bool = False
    stop_at: int = 0  # a budget of examples that is too small on purpose, so that overdrawing it is excused

    def probe(self, rng: Generator) -> tuple[Probe, float]:
        probe = Probe(rng, self.family(rng, self.epsilon), self.tau, self.epsilon / 2, self.raises)
        probe.before_run = run_limit(4 * finest_grid(self.tau, self.eta_bound))
        return probe, rng.uniform(*self.eta)

    def __str__(self) -> str:
        queries = self.family.__name__ + self.raises * ", may raise"
        return f"{queries}; eta_bound {self.eta_bound:g}, least tau {self.tau:g}, epsilon {self.epsilon:g}"


WITHIN_THE_BOUND = Setting((0.12, 0.22), 0.3, tau=0.06)
# Nearly a whole step of the natural grid is left over at the top.
AT_THE_BOUND = Setting((0.25, 0.25), 0.25, tau=0.0633, epsilon=0.1)
NO_NOISE = Setting((0, 0), 0.3, tau=0.1)
BOUND_IS_ZERO = Setting((0, 0), 0, tau=0.15)
FRAGILE = Setting((0.1, 0.2), 0.25, tau=0.07, raises=True)
COARSE = Setting((0.05, 0.1), 0.1, tau=0.2)
FINE = Setting((0, 0.004), 0.004, tau=0.001)
HEAVY_NOISE = Setting((0.425, 0.44), 0.44, tau=0.12, epsilon=0.3)
NARROW_WINDOW = Setting((0.445, 0.459), 0.47, tau=0.085, epsilon=0.3, family=one_query)
LONG_GRID = Setting((0, 0.05), 0.05, tau=0.00015, family=one_query)
SHORT_GRID = Setting((0, 0.05), 0.05, tau=0.005, epsilon=0.05, family=one_query)
SMALL_EPSILON = Setting((0.15, 0.25), 0.25, tau=0.1, epsilon=0.00001)
UNAFFORDABLE = {"setting": Setting((0, 0), 0, tau=1e-7, stop_at=10**11), "delta": CERTAIN}


def demanding(family: Family) -> list[Case]:
    """Three cases for the grid, and one in which `family` tests the samples under heavy noise."""
    return [
        {"setting": SHORT_GRID, "delta": 0.15},
        {"setting": NARROW_WINDOW, "delta": 0.3},
        {"setting": LONG_GRID, "delta": 0.3},
        {"setting": replace(HEAVY_NOISE, family=family), "delta": 0.2},
    ]
