import math

from noisepac import Conjunction, Hypothesis, show


def simulate_sq(learner, ex, epsilon: float, delta: float, eta_bound: float) -> Hypothesis:
    s = 1 - 2 * eta_bound
    accuracy = epsilon / 2
    M = learner.max_queries(accuracy)
    spacing = learner.min_tolerance(accuracy) * s
    guesses = [min(i * spacing, eta_bound) for i in range(math.ceil(eta_bound / spacing) + 1)]

    def stat(chi, tau: float) -> float:
        m = math.ceil(2 * math.log(4 * M / delta) / (tau * s) ** 2)
        as_labelled, as_flipped = ex.count([chi, lambda x, b: chi(x, 1 - b)], m)
        # Equation 5.2, rearranged: on X2 the two counts agree, and the correction cancels.
        return ((1 - guess) * as_labelled - guess * as_flipped) / ((1 - 2 * guess) * m)

    candidates = []
    for guess in guesses:
        show(note=f"guess: eta = {guess:.4g}")
        try:
            candidates.append(learner(stat, accuracy))
        except RuntimeError:  # a wrong guess gave it illegal answers
            continue
    candidates = list(dict.fromkeys(candidates)) or [Conjunction([])]
    m_select = math.ceil(8 * math.log(4 * len(guesses) / delta) / (epsilon * s) ** 2)
    mistakes = ex.count([lambda x, b, h=h: h(x) != b for h in candidates], m_select)
    return candidates[mistakes.index(min(mistakes))]
