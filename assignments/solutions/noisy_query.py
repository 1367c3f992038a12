import math


def estimate_query(ex, chi, tau: float, delta: float, eta: float) -> float:
    s = 1 - 2 * eta
    m = math.ceil(math.log(2 / delta) / (2 * (tau * s) ** 2))
    in_x1 = lambda x, b: chi(x, 0) != chi(x, 1)
    true_in_x1 = lambda x, b: in_x1(x, b) and chi(x, b)
    true_in_x2 = lambda x, b: not in_x1(x, b) and chi(x, b)
    N1, A, B = ex.count([in_x1, true_in_x1, true_in_x2], m)
    # Equation 5.2 with p1 = N1/m, q = A/N1 and r = B/m. N1 cancels, so an empty X1 does no harm.
    return ((A - eta * N1) / s + B) / m
