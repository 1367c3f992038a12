"""The library's speed, in CPU time. Run: python tests/benchmarks/library_speed.py [WORD ...]

With words, only the sections whose names contain one of them are run: draw, simulate, erm, grading.
"""

import itertools
import sys
import time

import numpy as np

from noisepac import (
    Conjunction,
    DecisionList,
    ExampleOracle,
    Instance,
    Literal,
    Mixture,
    Product,
    RealProduct,
    Rectangle,
    StatOracle,
    Uniform,
    WeightedPoints,
    compile_predicate,
    evaluate,
    literals,
)
from noisepac.algorithms import ConjunctionLearner, best_conjunction, learn_conjunction, simulate_sq
from noisepac.predicates.nodes import sweep

RNG = np.random.default_rng(0)
TARGET = Conjunction([Literal(0), ~Literal(3), Literal(7)])


def seconds(job, repeats=3, cold=False):
    """The least CPU time of several runs; cold ones start with empty caches."""
    times = []
    for _ in range(repeats):
        if cold:
            sweep()
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def compare(name, ours, theirs, goal):
    verdict = "met" if theirs / ours >= goal else "MISSED"
    print(f"{name:52} {ours:10.3g} s {theirs:10.3g} s {theirs / ours:12,.1f}x  goal {goal:,}x {verdict}")


def report(name, job, calls=1, cold=True):
    print(f"{name:70} {seconds(job, cold=cold) / calls * 1e6:10,.1f} µs")


def draw():
    for n, kind in itertools.product((10, 30, 100, 1000), ("uniform", "skewed")):
        p = np.full(n, 0.5) if kind == "uniform" else RNG.uniform(0.05, 0.95, n)
        ex = ExampleOracle(Instance(TARGET, Product(p)), 0.2, 0)
        for m in sorted({20_000, 2_000_000 // n}):
            ours, theirs = seconds(lambda: ex.draw(m), 9), seconds(lambda: RNG.random((m, n)) < p, 9)
            compare(f"draw({m}), n = {n}, {kind}, against NumPy", ours, theirs, 2)


def simulate():
    ex = ExampleOracle(Instance(TARGET, Uniform(10)), 0.2, 0)
    ours = seconds(lambda: simulate_sq(ConjunctionLearner(10), ex, 0.1, 0.05, 0.3), 1, cold=True)
    per_example = seconds(lambda: RNG.random((100_000, 10)) < 0.5) / 100_000
    compare("Simulate-SQ, against NumPy (extrapolated)", ours, per_example * ex.spent.examples, 300_000)


def fewest_by_enumeration(X, y):
    """Every conjunction against every distinct row, as bit masks."""
    n = X.shape[1]
    codes, place = np.unique(X @ (1 << np.arange(n)), return_inverse=True)
    gains = np.bincount(place, 2 * y - 1).astype(np.float32)
    digits = np.indices((3,) * n, np.uint8).reshape(n, -1).T
    masks, wanted = [
        (bits @ (1 << np.arange(n))).astype(np.uint16)[:, None] for bits in (digits > 0, digits > 1)
    ]
    codes = codes.astype(np.uint16)
    blocks = [slice(start, start + 128) for start in range(0, len(masks), 128)]
    return y.sum() - max(0, *(((codes & masks[block] == wanted[block]) @ gains).max() for block in blocks))


def fewest_by_milp(X, y, time_limit):
    """A variable for each literal, and one for each distinct row: whether it is accepted."""
    from scipy import optimize, sparse

    rows, place = np.unique(X, axis=0, return_inverse=True)
    gains = np.bincount(place, 2 * y - 1)
    false_literals, accepted = (
        sparse.csr_array(np.hstack([1 - rows, rows])),
        sparse.eye_array(len(rows)).tocsr(),
    )
    row, literal = false_literals[gains > 0].nonzero()
    chosen = sparse.eye_array(2 * X.shape[1]).tocsr()
    constraints = [
        optimize.LinearConstraint(sparse.hstack([chosen[literal], accepted[gains > 0][row]]), ub=1),
        optimize.LinearConstraint(sparse.hstack([false_literals[gains < 0], accepted[gains < 0]]), lb=1),
    ]
    cost = np.concatenate([np.zeros(chosen.shape[0]), -gains])
    whole = np.arange(len(cost)) < chosen.shape[0]
    options = {"time_limit": time_limit}
    result = optimize.milp(cost, integrality=whole, bounds=(0, 1), constraints=constraints, options=options)
    return round(y.sum() + result.fun) if result.success else None


def erm():
    X, y = ExampleOracle(Instance(TARGET, Uniform(12)), 0.2, 0).draw(20_000)
    ours, answers = seconds(lambda: best_conjunction(X, y), 9), []
    enumeration = seconds(lambda: answers.append(fewest_by_enumeration(X, y)), 1)
    compare("exact ERM, against enumeration", ours, enumeration, 100)
    milp = seconds(lambda: answers.append(fewest_by_milp(X, y, 20)), 1)
    compare(
        "exact ERM, against milp" + (" (stopped unsolved)" if answers[-1] is None else ""), ours, milp, 100
    )
    assert set(answers) - {None} == {(best_conjunction(X, y).predict(X) != y).sum()}


def with_any(rules, z, bit):
    return lambda x, b: not any(w(x) for w, _ in rules) and z(x) and b != bit


def with_return(rules, z, bit):
    def chi(x, b):
        for w, _ in rules:
            if w(x) == 1:
                return False
        return z(x) == 1 and b != bit

    return chi


def with_flag(rules, z, bit):
    def chi(x, b):
        fired = False
        for w, _ in rules:
            if w(x) == 1:
                fired = True
        return not fired and z(x) == 1 and b != bit

    return chi


def random_rules(n):
    return [(Literal(j, RNG.integers(2)), RNG.integers(2)) for j in RNG.permutation(n)]


def ask_all(name, instance, queries):
    report(name, lambda: [stat(chi, 0.1) for stat in [StatOracle(instance)] for chi in queries], len(queries))


def new_queries():
    for n, style in itertools.product((8, 20), (with_any, with_return, with_flag)):
        rules, instance = random_rules(n), Instance(DecisionList(random_rules(n), 0), Uniform(n))
        queries = [style(rules[:k], z, bit) for k in range(n) for z in literals(n) for bit in (0, 1)]
        ask_all(f"stat: decision-list query, n = {n}, {style.__name__}", instance, queries)
    for n in 150, 1000:
        target = Conjunction(Literal(j) for j in range(0, n, 2))
        products = [Product(RNG.uniform(1 - 2 / n, 1, n)) for _ in range(8)]
        for name, distribution in ("product", products[0]), ("mixture of 8", Mixture(products)):
            job = lambda: learn_conjunction(StatOracle(Instance(target, distribution)), n, 0.1)
            report(f"stat: conjunction query, n = {n}, {n // 2} literals, {name}", job, 4 * n)
        h = Conjunction(target.literals[::5][:15])
        queries = [lambda x, b, z=z: h(x) == 1 and z(x) == 1 and b == 0 for z in literals(n)]
        ask_all(f"stat: h(x) and z(x) and not b, n = {n}", Instance(h, products[0]), queries)
    box = Instance(Rectangle([0.1] * 5, [0.9] * 5), RealProduct([(0, 1)] * 5))
    queries = [lambda x, b, j=j, a=a: x[j] < a and b == 1 for j in range(5) for a in RNG.random(100)]
    ask_all("stat: interval test, n = 5", box, queries)


def counts():
    instance = Instance(TARGET, Uniform(10))
    fresh = lambda: ExampleOracle(instance, 0.2, 0)
    chi = lambda x, b: x[2] == 0 and b == 1
    three = [lambda x, b: chi(x, 0) != chi(x, 1), lambda x, b: chi(x, 0) != chi(x, 1) and chi(x, b), chi]
    hypotheses = [Conjunction(pair) for pair in itertools.combinations(literals(10), 2)]
    mistakes = [lambda x, b, h=h: h(x) != b for h in hypotheses]
    for name, asked in ("one predicate", chi), ("a list of 3", three), ("a list of 190", mistakes):
        report(
            f"count: {name}, with a new oracle", lambda: [fresh().count(asked, 10**12) for _ in range(20)], 20
        )
    report("tally(10^12), n = 10, with a new oracle", lambda: [fresh().tally(10**12) for _ in range(20)], 20)


def students_loops():
    ex = ExampleOracle(Instance(TARGET, Uniform(20)), 0.2, 0)
    X, y = ex.draw(20_000)
    rows, chi = list(X), lambda x, b: x[2] == 0 and b == 1
    p, points = RNG.random(150), RNG.integers(2, size=(200, 150))
    jobs = {
        "Product, n = 150": (lambda: Product(p), 200),
        "WeightedPoints, 200 points, n = 150": (lambda: WeightedPoints(points), 200),
        "Instance and ExampleOracle": (lambda: ExampleOracle(Instance(TARGET, Uniform(20)), 0.2, 0), 200),
        "StatOracle": (lambda: StatOracle(ex.instance, "plus", 0), 200),
        "compile_predicate, seen before": (lambda: compile_predicate(chi, 20), 5000),
        "draw()": (ex.draw, 20_000),
        "evaluate, 20,000 rows": (lambda: evaluate(chi, X, y), 50),
    }
    for h in Literal(3), TARGET, DecisionList(random_rules(20), 0):
        jobs[f"{type(h).__name__}: h(x)"] = (lambda h=h: h(rows[5])), 20_000
        jobs[f"{type(h).__name__}: h.predict, 100 rows"] = (lambda h=h: h.predict(X[:100])), 1000
        jobs[f"{type(h).__name__}: h.predict, 20,000 rows"] = (lambda h=h: h.predict(X)), 50
    for name, (job, calls) in jobs.items():
        report(name, lambda: [job() is None for _ in range(calls)], calls, cold=False)


def grading():
    new_queries()
    counts()
    students_loops()


if __name__ == "__main__":
    for section in draw, simulate, erm, grading:
        if not sys.argv[1:] or any(word in section.__name__ for word in sys.argv[1:]):
            section()
