from noisepac import Conjunction, literals


def learn_conjunction(stat, n, epsilon):
    tau = epsilon / (8 * n)

    def significant(z):
        return stat(lambda x, b: z(x) == 0, tau) >= 2 * tau

    def harmful(z):
        return stat(lambda x, b: z(x) == 0 and b == 1, tau) >= 2 * tau

    return Conjunction(z for z in literals(n) if significant(z) and not harmful(z))
