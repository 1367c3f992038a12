from math import ceil, log


def learn_erm(ex, hypotheses, epsilon, delta, eta_bound):
    size = ceil(3 * log(2 * len(hypotheses) / delta) / (epsilon - 2 * epsilon * eta_bound) ** 2)
    points, labels, times = ex.tally(size)
    best, fewest = None, size + 1
    for h in hypotheses:
        wrong = times[h.predict(points) != labels].sum()
        if wrong < fewest:
            best, fewest = h, wrong
    return best
