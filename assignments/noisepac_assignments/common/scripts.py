"""The queries that supplied learners ask. Each script makes a fresh instance for its trial."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator

from noisepac import Instance, Rectangle, Uniform, WeightedPoints, compile_predicate
from noisepac.predicates.compiler import Chi
from noisepac.predicates.diagram import BIT_CUTS, FALSE, TRUE, branch, from_table
from noisepac.predicates.predicate import Predicate, predicate
from noisepac_assignments.common.bits import between, random_literals
from noisepac_assignments.common.stage import Stage, bit_stage

Ask = Callable[[Predicate, float], float]  # (chi, multiple of the least tolerance) -> the student's answer


@dataclass(frozen=True)
class Script:
    """Which queries a probe asks, and the class that they come from."""

    stage: Stage
    play: Callable[[Ask], None]
    queries: int
    log_class_size: float
    vc_dimension: int


Family = Callable[[Generator, float], Script]  # (rng, epsilon) -> a script


def _compiled(stage: Stage, functions: Sequence[Chi]) -> list[Predicate]:
    return [compile_predicate(chi, stage.instance.n, stage.instance.distribution.real) for chi in functions]


def _finite(stage: Stage, play: Callable[[Ask], None], queries: int, class_size: int) -> Script:
    return Script(stage, play, queries, math.log(class_size), max(1, int(math.log2(class_size))))


def _most_moved(stage: Stage) -> list[Predicate]:
    """Noise pulls these far towards 1/2, and a guess that is too high pushes them as far the other way."""
    close = stage.ladder[0][1]
    return _compiled(stage, [lambda x, b: close(x) == b, lambda x, b: close(x) != b])


def one_query(rng: Generator, epsilon: float, times: int = 1) -> Script:
    """As cheap as a run can be, for settings that take hundreds of guesses."""
    stage = bit_stage(rng, epsilon, free=0)
    chi = _most_moved(stage)[between(rng, 0, 1)]

    def play(ask: Ask) -> None:
        for _ in range(times):
            ask(chi, 1)

    return _finite(stage, play, times, 2)


def repeated_query(rng: Generator, epsilon: float) -> Script:
    """With fresh samples, a wrong guess is unlikely to be lucky six times."""
    return one_query(rng, epsilon, times=6)


def coin_query(rng: Generator, epsilon: float) -> Script:
    """One query, of probability 1/2."""
    stage = bit_stage(rng, epsilon, free=0)
    (chi,) = _compiled(stage, [lambda x, b: b == 1])

    def play(ask: Ask) -> None:
        ask(chi, 1)

    return _finite(stage, play, 1, 1)


def noisiest_queries(rng: Generator, epsilon: float) -> Script:
    """One query pins the guess down. Four more have probability 1/2, so no guess can offset their scatter."""
    stage = bit_stage(rng, epsilon)
    u, v = stage.free
    fair: list[Chi] = [
        lambda x, b: b,
        lambda x, b: b ^ u(x),
        lambda x, b: b ^ v(x),
        lambda x, b: b ^ u(x) ^ v(x),
    ]
    pool = [_most_moved(stage)[between(rng, 0, 1)], *_compiled(stage, fair)]

    def play(ask: Ask) -> None:
        for chi in pool:
            ask(chi, 1)

    return _finite(stage, play, len(pool), len(pool))


def mixed_queries(rng: Generator, epsilon: float, free: int = 2) -> Script:
    """Five queries: a coarse one first, then some that noise moves far, partly and not at all."""
    stage = bit_stage(rng, epsilon, free)
    c, u, v = stage.target_literal, *stage.free[:2]
    agrees = _most_moved(stage)
    partly = _compiled(stage, [lambda x, b: c(x) == b if u(x) else v(x), lambda x, b: c(x) != b or v(x)])
    unmoved = _compiled(stage, [lambda x, b: u(x), lambda x, b: u(x) != v(x)])
    labels = _compiled(stage, [lambda x, b: b == 0 and v(x), lambda x, b: b != u(x)])

    def play(ask: Ask) -> None:
        coins = rng.random(3) < 0.5
        ask(labels[int(coins[0])], 30)
        for chi in *agrees, partly[int(coins[1])], unmoved[int(coins[2])]:
            ask(chi, 1)

    return _finite(stage, play, 5, 8)


def huge_support(rng: Generator, epsilon: float) -> Script:
    return mixed_queries(rng, epsilon, free=22)


@cache
def _fair_queries(n: int) -> tuple[Uniform, list[Predicate]]:
    pairs = [(i, j) for i in range(n) for j in range(i)]
    return Uniform(n), [compile_predicate(lambda x, b: x[i] ^ x[j] ^ b, n) for i, j in pairs]


def _literal_stage(rng: Generator, distribution: Uniform) -> Stage:
    target, *others = random_literals(rng, distribution.n)
    return Stage(Instance(target, distribution), [], list(others))


def many_queries(rng: Generator, epsilon: float) -> Script:
    """Three hundred queries whose answers vary independently, and as much as they can."""
    cube, pool = _fair_queries(25)
    stage = _literal_stage(rng, cube)
    (certain,) = _compiled(stage, [lambda x, b: stage.instance.target(x) == b])

    def play(ask: Ask) -> None:
        for chi in certain, *pool:
            ask(chi, 1)

    return _finite(stage, play, len(pool) + 1, len(pool) + 1)


_ADDRESS_BITS = 10


def _in_set(members: Sequence[bool]) -> Predicate:
    node = from_table(members, _ADDRESS_BITS)
    return predicate(node, node, False)


@cache
def _point_queries() -> tuple[Uniform, list[Predicate]]:
    nodes = [TRUE]
    for index in reversed(range(_ADDRESS_BITS)):
        nodes = [
            branch(index, BIT_CUTS, (FALSE, node) if bit else (node, FALSE))
            for bit in (0, 1)
            for node in nodes
        ]
    return Uniform(_ADDRESS_BITS), [predicate(node, node, False) for node in nodes]


def _overfitting(
    stage: Stage, points: list[Predicate], in_set: Callable[[list[bool]], Predicate], log_class_size: float
) -> Script:
    """Asks for the weight of every point, and then for the set of those that were said to be heavy."""

    def play(ask: Ask) -> None:
        ask(in_set([ask(chi, 1) > 1 / len(points) for chi in points]), 1)

    return Script(stage, play, len(points) + 1, log_class_size, len(points))


def adaptive_queries(rng: Generator, epsilon: float) -> Script:
    cube, points = _point_queries()
    return _overfitting(_literal_stage(rng, cube), points, _in_set, len(points) * math.log(2))


def _in_intervals(members: Sequence[bool]) -> Predicate:
    """The union of the intervals [i, i + 1) for which members[i] holds."""
    cuts = tuple(np.flatnonzero(np.diff(members, prepend=False, append=False)).astype(float).tolist())
    node = branch(0, cuts, (FALSE, TRUE) * (len(cuts) // 2) + (FALSE,))
    return predicate(node, node, True)


@cache
def _interval_queries() -> tuple[WeightedPoints, list[Predicate]]:
    size = 2**_ADDRESS_BITS
    return WeightedPoints(np.arange(size)[:, None] + 0.5), [
        _in_intervals([False] * i + [True]) for i in range(size)
    ]


def adaptive_intervals(rng: Generator, epsilon: float) -> Script:
    """Unions of up to 512 intervals are an infinite class, of VC dimension 1,024."""
    line, points = _interval_queries()
    cut = between(rng, 400, 600)
    target, bad = Rectangle([0], [cut]), Rectangle([cut], [len(points)])
    return _overfitting(Stage(Instance(target, line), [], [bad]), points, _in_intervals, math.inf)


def threshold_queries(rng: Generator, epsilon: float) -> Script:
    """Queries about a threshold on the real line, which may be anywhere: an infinite class."""
    values = np.sort(rng.normal(0, 10, 100))
    shift = int(100 * epsilon) + 1
    target, *bad = (
        Rectangle(values[[a]], values[[b]]) for a, b in [(30, 69), (30 - shift, 69), (30, 69 - shift)]
    )
    stage = Stage(Instance(target, WeightedPoints(values[:, None])), [], list(bad))
    cuts = rng.uniform(values[[15, 40, 75]], values[[25, 60, 85]]).tolist()
    pool = [
        compile_predicate(lambda x, b: x[0] < a and b == bit, 1, real=True) for a in cuts for bit in (0, 1)
    ]

    def play(ask: Ask) -> None:
        for i in 1, 4, int(rng.choice([0, 2])), int(rng.choice([3, 5])):
            ask(pool[i], 1)

    return Script(stage, play, 4, math.inf, 2)
