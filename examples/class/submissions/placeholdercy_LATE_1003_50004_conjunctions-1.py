from noisepac import Conjunction, literals


def learn_conjunction(stat, n, epsilon):
    # Small enough for 2n literals.
    tol = epsilon / (8 * n)

    def matters(z):
        return stat(lambda x, b: z(x) == 0, tol) >= 2 * tol

    def hurts(z):
        return stat(lambda x, b: z(x) == 0 and b == 1, tol) >= 2 * tol

    return Conjunction(z for z in literals(n) if matters(z) and not hurts(z))
