"""The check of common_work in plain NumPy, as one would write it for Otter or nbgrader."""

import numpy as np


class Oracle:
    def __init__(self, rng, target):
        self.rng, self.target, self.ready = rng, target, iter(())

    def draw(self, m=None):
        if m is None:  # served from a block, which is the fastest that the peers can be made
            if (example := next(self.ready, None)) is None:
                self.ready = zip(*self.draw(20_000), strict=True)
                example = next(self.ready)
            return example
        X = self.rng.integers(2, size=(m, 10))
        return X, (holds(self.target, X) ^ (self.rng.random(m) < 0.2)).astype(np.int64)


def holds(pairs, X):
    return (X[:, [j for j, _ in pairs]] == [bit for _, bit in pairs]).all(axis=1)


def check(learn):
    cube = (np.arange(1024)[:, None] >> np.arange(10)) & 1
    errors = []
    for trial in range(30):
        rng = np.random.default_rng(trial)
        target = [(j, rng.integers(2)) for j in rng.choice(10, 3, replace=False)]
        errors.append(np.mean(holds(learn(Oracle(rng, target), 10), cube) != holds(target, cube)))
    assert max(errors) <= 0.05
