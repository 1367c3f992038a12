import math

from noisepac import Conjunction, literals, show


def learn_few_literals(stat, n: int, k: int, epsilon: float) -> Conjunction:
    """Greedy set cover of the negative examples, by literals that cost the positive ones little."""
    rounds = math.ceil(k * math.log(4 / epsilon))
    tau1, tau2 = epsilon / (6 * rounds), epsilon / (8 * k)
    candidates = [z for z in literals(n) if stat(lambda x, b: b == 1 and z(x) == 0, tau1) <= 2 * tau1]
    h = Conjunction([])
    for _ in range(rounds):
        uncovered = stat(lambda x, b: b == 0 and h(x), tau2)
        if uncovered <= epsilon / 2 - tau2 or not candidates:
            break
        best = min(candidates, key=lambda z: stat(lambda x, b: b == 0 and h(x) & z(x), tau2))
        candidates.remove(best)
        h = Conjunction([*h.literals, best])
        show(h)
    return h
