import queue
import threading

import pytest

from noisepac import (
    Budget,
    BudgetExceeded,
    ExampleOracle,
    Instance,
    Literal,
    StatOracle,
    Uniform,
    UnlabeledOracle,
    recording,
    show,
    watching,
)

INSTANCE = Instance(Literal(0), Uniform(3))
LABEL = lambda x, b: b


def test_all_ways_of_drawing_share_one_budget_and_a_refused_call_costs_nothing():
    ex = ExampleOracle(INSTANCE, 0.1, 0, Budget(examples=31))
    ex.draw(10), ex.tally(10), ex.count([LABEL, LABEL], 10)
    for call in ex.draw, ex.tally, lambda m: ex.count(LABEL, m):
        for m in 2, 10**15:
            with pytest.raises(BudgetExceeded, match="budget of 31"):
                call(m)
    ex.draw()
    with pytest.raises(BudgetExceeded):
        ex.draw()
    assert (ex.spent.examples, ex.spent.calls) == (31, 4)


def test_calls_can_be_limited():
    unlabeled = UnlabeledOracle(Uniform(3), 0, Budget(calls=1))
    with pytest.raises(ValueError, match="m = "):
        unlabeled(10**15)
    assert unlabeled(5).shape == (5, 3)
    with pytest.raises(BudgetExceeded, match="calls"):
        unlabeled(1)


def test_queries_and_tolerance_can_be_limited():
    stat = StatOracle(INSTANCE, budget=Budget(queries=2, min_tolerance=0.1 + 0.2))
    stat(LABEL, 0.3)
    with pytest.raises(BudgetExceeded, match=r"tau = 0\.29"):
        stat(LABEL, 0.29)
    stat(LABEL, 0.5)
    with pytest.raises(BudgetExceeded, match="2 queries"):
        stat(LABEL, 0.5)
    assert (stat.spent.queries, stat.spent.least_tolerance) == (2, 0.3)


def test_each_call_is_one_event_that_tells_what_the_learner_got():
    ex, stat = ExampleOracle(INSTANCE, 0.3, 0), StatOracle(INSTANCE, lambda chi, tau, truth: 0.9)
    with recording() as events:
        x, b = ex.draw()
        X, y = ex.draw(50)
        _, _, counts = ex.tally(50)
        count, points = ex.count(LABEL, 50), UnlabeledOracle(Uniform(3), 0)(2)
        stat(LABEL, 0.1)
        show(Literal(1), "a remark")
    ex.draw()
    one, many, tallied, counted, unlabeled, queried, shown = events
    assert (one.X.tolist(), one.y.tolist()) == ([x.tolist()], [b])
    assert many.flipped.tolist() == (X[:, 0] != y).tolist()
    assert tallied.flipped.tolist() == (tallied.X[:, 0] != tallied.y).tolist()
    assert tallied.counts.tolist() == counts.tolist()
    assert (counted.m, counted.counts) == (50, (count,))
    assert unlabeled.X.tolist() == points.tolist()
    assert (queried.answer, queried.truth, queried.legal) == (0.9, 0.5, False)
    assert (shown.hypothesis, shown.note) == (Literal(1), "a remark")


def test_a_watcher_pauses_the_learner_in_its_own_thread_only():
    stat, seen, resume, answers = StatOracle(INSTANCE), queue.Queue(), threading.Event(), []

    def learner():
        with watching(lambda event: (seen.put(event), resume.wait(10))):
            answers.append(stat(LABEL, 0.1))

    (thread := threading.Thread(target=learner)).start()
    assert seen.get(timeout=10).answer == 0.5
    stat(LABEL, 0.2)
    assert not answers
    assert seen.empty()
    resume.set()
    thread.join()
    assert answers == [0.5]
