import math

from noisepac import Hypothesis


def simulate_noise_free(learner, ex, epsilon: float, delta: float) -> Hypothesis:
    M = learner.max_queries(epsilon)

    def stat(chi, tau: float) -> float:
        # A fresh sample, because chi may depend on earlier answers.
        m = math.ceil(math.log(2 * M / delta) / (2 * tau**2))
        return ex.count(chi, m) / m

    return learner(stat, epsilon)
