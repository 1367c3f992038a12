import math
from functools import cache

from noisepac import Conjunction, Hypothesis, evaluate, show


def query_sample_size(learner, accuracy: float, delta: float, s: float) -> int:
    """Enough for every query of the class at once, by whichever bound is smaller."""
    t = learner.min_tolerance(accuracy) * s / 2
    finite = (learner.log_query_class_size(accuracy) + math.log(4 / delta)) / (2 * t**2)
    by_dimension = (
        16 * (2 * learner.query_vc_dimension(accuracy) * math.log(6 / t) + math.log(16 / delta)) / t**2
    )
    return math.ceil(min(finite, by_dimension))


def simulate_single_sample(learner, ex, epsilon: float, delta: float, eta_bound: float) -> Hypothesis:
    s = 1 - 2 * eta_bound
    accuracy = epsilon / 2
    m = query_sample_size(learner, accuracy, delta, s)
    X, y, counts = ex.tally(m)

    @cache
    def frequencies(chi) -> tuple[float, float]:
        return counts @ evaluate(chi, X, y) / m, counts @ evaluate(chi, X, 1 - y) / m

    def stat(chi, tau: float) -> float:
        as_labelled, as_flipped = frequencies(chi)
        return ((1 - guess) * as_labelled - guess * as_flipped) / (1 - 2 * guess)

    spacing = learner.min_tolerance(accuracy) * s
    guesses = [min(i * spacing, eta_bound) for i in range(math.ceil(eta_bound / spacing) + 1)]
    results = {}
    for guess in guesses:
        show(note=f"guess: eta = {guess:.4g}")
        try:
            results[learner(stat, accuracy)] = guess
        except RuntimeError:  # a wrong guess gave it illegal answers
            continue
    m_select = math.ceil(8 * math.log(4 * len(guesses) / delta) / (epsilon * s) ** 2)
    X, y, counts = ex.tally(m_select)
    return min(results, key=lambda h: counts @ (h.predict(X) != y), default=Conjunction([]))
