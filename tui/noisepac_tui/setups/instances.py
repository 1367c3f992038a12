"""From the settings to a target and a distribution."""

import random
import re
from collections.abc import Callable

from noisepac import (
    Conjunction,
    Distribution,
    Instance,
    Literal,
    Marginal,
    Mixture,
    Product,
    RealProduct,
    Rectangle,
    Uniform,
    WeightedPoints,
)
from noisepac.parameters import out_of_range
from noisepac_tui.setups.notation import read_conjunction, read_rectangle
from noisepac_tui.setups.settings import Settings

RANDOM = "random"
_SKEW = (0.7, 0.6, 0.998, 0.3, 0.8, 0.4)

ON_BITS: dict[str, Callable[[int], Distribution]] = {
    "uniform": Uniform,
    "skewed": lambda n: Product(_SKEW[j % len(_SKEW)] for j in range(n)),
    "clusters": lambda n: Mixture([Product([0.85] * n), Product([0.15] * n)]),
    "two-points": lambda n: WeightedPoints([[0] * n, [1] * n]),
}
ON_REALS: dict[str, Callable[[int], Distribution]] = {
    "uniform": lambda n: RealProduct([(0, 1)] * n),
    "skewed": lambda n: RealProduct([Marginal([(0, 1), (0.25, 0.75)], [1, 3])] * n),
    "clusters": lambda n: Mixture([RealProduct([side] * n) for side in ((0.05, 0.55), (0.5, 0.95))]),
    "grid": lambda n: RealProduct([Marginal([j / 10 for j in range(1, 10)])] * n),
}


def make_instance(settings: Settings, real: bool) -> Instance:
    n, chooser = settings.n, random.Random(settings.seed)
    distribution = _distribution(settings.distribution, n, real)
    if settings.target.lower() != RANDOM:
        return Instance(
            (read_rectangle if real else read_conjunction)("target", settings.target, n), distribution
        )
    if real:
        sides = [(chooser.randint(10, 40) / 100, chooser.randint(60, 90) / 100) for _ in range(n)]
        return Instance(Rectangle(*zip(*sides, strict=True)), distribution)
    variables = chooser.sample(range(n), min(n, chooser.randint(2, 3)))
    return Instance(Conjunction(Literal(j, chooser.random() < 0.5) for j in variables), distribution)


def _distribution(text: str, n: int, real: bool) -> Distribution:
    named = ON_REALS if real else ON_BITS
    if text.lower() in named:
        return named[text.lower()](n)
    try:
        chances = [] if real else [float(part) for part in re.split(r"[\s,]+", text)]
    except ValueError:
        chances = []
    if len(chances) not in (1, n):
        listed = "" if real else f", or Pr[x_j = 1] as one number or as n = {n} numbers"
        raise out_of_range("distribution", text, f"one of {', '.join(named)}{listed}")
    return Product(chances * (n // len(chances)))
