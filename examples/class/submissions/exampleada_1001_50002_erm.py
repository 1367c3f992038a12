import math


def learn_erm(ex, hypotheses, epsilon, delta, eta_bound):
    gap = epsilon * (1 - 2 * eta_bound)
    X, y, counts = ex.tally(math.ceil(2 / gap**2 * math.log(2 * len(hypotheses) / delta)))
    disagreements = [counts[h.predict(X) != y].sum() for h in hypotheses]
    return hypotheses[disagreements.index(min(disagreements))]
