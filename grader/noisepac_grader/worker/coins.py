"""Equal code gets equal marks, also when it flips coins or makes a generator without a seed."""

import random
from typing import Any

import numpy as np
import numpy.random.bit_generator

_entropy = random.Random(0)
_seed_generator = random.Random.seed


def replace_entropy() -> None:
    """Generators that would ask the system for a seed get one that follows from the trial's."""

    def seed_generator(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed_generator(self, _entropy.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_generator  # type: ignore[method-assign]
    vars(random)["seed"] = vars(random)["_inst"].seed
    vars(numpy.random.bit_generator)["randbits"] = _entropy.getrandbits


def seed_coins(seed: int) -> None:
    _seed_generator(vars(random)["_inst"], seed)
    np.random.seed(seed % 2**32)
    _seed_generator(_entropy, seed + 1)
