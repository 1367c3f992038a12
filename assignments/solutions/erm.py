import math

from noisepac import Hypothesis


def learn_erm(ex, hypotheses: list[Hypothesis], epsilon: float, delta: float, eta_bound: float) -> Hypothesis:
    s = 1 - 2 * eta_bound
    m = math.ceil(2 * math.log(2 * len(hypotheses) / delta) / (epsilon * s) ** 2)
    X, y, counts = ex.tally(m)
    return min(hypotheses, key=lambda h: counts @ (h.predict(X) != y))
