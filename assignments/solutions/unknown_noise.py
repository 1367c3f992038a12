import itertools
import math

from noisepac import Hypothesis


def learn_without_bound(noisy_learner, ex, epsilon: float, delta: float) -> Hypothesis:
    """Halve a guess sigma at s = 1 - 2 eta until some hypothesis proves that s >= sigma/2."""
    for i in itertools.count(1):
        sigma, delta_i = 2.0 ** (1 - i), delta / 2 ** (i + 2)
        h = noisy_learner(ex, 1 / 8, delta_i, (1 - sigma) / 2)
        m = math.ceil(128 * math.log(2 / delta_i) / sigma**2)
        # Within sigma/8 of s (1 - 2 error), which is at most s whatever h is.
        rho = 1 - 2 * ex.count(lambda x, b: h(x) != b, m) / m
        if rho >= 5 * sigma / 8:
            break
    return noisy_learner(ex, epsilon, delta / 2, (1 - sigma / 2) / 2)
