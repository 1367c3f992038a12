from noisepac import Conjunction, literals, show


def learn_conjunction(stat, n: int, epsilon: float) -> Conjunction:
    tau = epsilon / (8 * n)
    theta = 2 * tau
    kept = []
    for z in literals(n):
        p0 = stat(lambda x, b: z(x) == 0, tau)
        p01 = stat(lambda x, b: b == 1 and z(x) == 0, tau)
        if p0 >= theta and p01 < theta:
            kept.append(z)
            show(Conjunction(kept))
    return Conjunction(kept)
