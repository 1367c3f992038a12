import math
import tomllib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator

from noisepac_assignments.common.bits import between
from noisepac_grader.checks import check, grid
from noisepac_grader.judging.trial import Trial

ORDER = 10
CPU_SECONDS = 60

Family = Callable[[Generator], np.ndarray]
STORED = tomllib.loads(Path(__file__).with_name("values.toml").read_text(encoding="utf-8"))["values"]


def random_table(rng: Generator) -> np.ndarray:
    return rng.integers(2, size=(between(rng, 3, 8), between(rng, 3, 12)))


def one_concept(rng: Generator) -> np.ndarray:
    """Perhaps listed several times."""
    return np.repeat(random_table(rng)[:1], between(rng, 1, 4), axis=0)


def two_constants(rng: Generator) -> np.ndarray:
    return np.repeat(rng.permutation(2)[:, None], between(rng, 1, 6), axis=1)


def one_point(rng: Generator) -> np.ndarray:
    return rng.permutation([0, 1, between(rng, 0, 1)])[:, None]


def one_difference(rng: Generator) -> np.ndarray:
    """All the rows are equal but for one entry, in a corner."""
    table = np.repeat(random_table(rng)[:1], between(rng, 3, 5), axis=0)
    table[-between(rng, 0, 1), -between(rng, 0, 1)] ^= 1
    return table


def judge_instance(trial: Trial, table: np.ndarray, epsilon: float) -> None:
    trial.about(f"table: {table.tolist()}", size=table.size)
    found = trial.call("hard_instance", table, epsilon)
    if found is None:
        if len(np.unique(table, axis=0)) > 1:
            hint = (
                "Your condition on the class is stronger than it need be. What is the least that makes "
                "examples necessary?"
            )
            trial.fail("You returned None, but this class has a hard instance.", hint)
        return
    try:
        i, j, listed = found
        weights = np.array(listed, np.float64)
    except (TypeError, ValueError):
        trial.wrong_type("hard_instance", "(i, j, weights) or None", found)
    if not all(type(row) is int and -len(table) <= row < len(table) for row in (i, j)):
        trial.fail(f"i = {i!r:.20} and j = {j!r:.20} must be row numbers from 0 to {len(table) - 1}.")
    columns = table.shape[1]
    if weights.shape != (columns,) or not (weights >= 0).all() or not abs(weights.sum() - 1) <= 1e-6:
        trial.fail(
            f"weights must be {columns} numbers of at least 0 that add up to 1; you gave {listed!r:.200}."
        )
    labellings = (np.arange(2**columns)[:, None] >> np.arange(columns)) & 1
    worse = np.maximum((labellings != table[i]) @ weights, (labellings != table[j]) @ weights)
    if (least := worse.min()) <= epsilon:
        hint = (
            "A hypothesis need not be a row of the table, and an error of exactly epsilon counts as success."
        )
        if (table[i] == table[j]).all():
            hint = "These two rows are the same concept."
        seen = f"Under your weights the labelling {labellings[worse.argmin()].tolist()} is within {least:.4g}"
        trial.fail(f"{seen} of both row {i} and row {j}, and epsilon = {epsilon:g}.", hint)


@check(2, grid(family=[random_table, one_concept], epsilon=[0.01, 0.125, 0.45]), trials=6)
def hard_pairs(trial: Trial, family: Family, epsilon: float) -> None:
    """No labelling is within epsilon of both concepts, and None means that there is no such pair."""
    judge_instance(trial, family(trial.rng), epsilon)


@check(2, grid(family=[two_constants, one_point, one_difference, one_concept], epsilon=[0.25]), trials=12)
def weakest_condition(trial: Trial, family: Family, epsilon: float) -> None:
    """hard_instance finds a hard pair whenever there is one, even in the most degenerate classes."""
    judge_instance(trial, family(trial.rng), epsilon)


def by_brute_force(m: int, weight: float, eta: float) -> float:
    """Go through all 3^m samples. On each, any rule at all is wrong under one of the two targets."""
    one_example = np.array([1 - weight, weight * (1 - eta), weight * eta])
    first = second = np.ones(1)
    for _ in range(m):
        first, second = np.kron(first, one_example), np.kron(second, one_example[[0, 2, 1]])
    return float(np.minimum(first, second).sum() / 2)


def judge_value(trial: Trial, m: int, weight: float, eta: float, expected: float) -> None:
    trial.about(size=m)
    answer = trial.call("least_failure", m, weight, eta, returns=float)
    if abs(answer - expected) <= 1e-9:
        return
    hint = "Small cases can be listed by hand: try m = 1 and m = 2."
    if m > 8:
        hint = "Small m is right. Is something approximated, cut off or overflowing?"
    elif weight < 1 and math.isclose(answer, by_brute_force(m, 1, eta)):
        hint = "That would be right if every example fell on the one point that matters."
    elif weight == 1 and m % 2 == 0:
        hint = (
            "What should the learner do when the evidence for the two concepts is equal, and how often is "
            "it then wrong?"
        )
    trial.fail(f"You returned {answer:.12g}, but the least failure probability is {expected:.12g}.", hint)


def small_case(trial: Trial, m: int, weight: float | None = None, eta: float | None = None) -> None:
    weight = round(trial.rng.uniform(0.05, 0.95), 3) if weight is None else weight
    eta = round(trial.rng.uniform(0.01, 0.49), 3) if eta is None else eta
    judge_value(trial, m, weight, eta, by_brute_force(m, weight, eta))


@check(2, grid(m=range(1, 9)), trials=2)
def every_example_informs(trial: Trial, m: int) -> None:
    """least_failure is right to within 1e-9 when weight = 1."""
    small_case(trial, m, weight=1.0)


@check(2, [*grid(m=range(1, 9), eta=[None]), *grid(m=[0, 3], eta=[0.0, None])], trials=2)
def rare_point(trial: Trial, m: int, eta: float | None) -> None:
    """least_failure is right to within 1e-9 for any weight, without noise, and with no examples."""
    small_case(trial, m, eta=eta)
    if eta == 0:
        small_case(trial, m, weight=1.0, eta=eta)


@check(2, grid(row=range(len(STORED))))
def large_samples(trial: Trial, row: int) -> None:
    """least_failure is right to within 1e-9 for m up to 200."""
    small_case(trial, between(trial.rng, 2, 5))
    judge_value(trial, *STORED[row])
