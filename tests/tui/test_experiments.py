import math
import re

import pytest
from tests.tui.helpers import PATIENCE, finish, make, text, view

from noisepac_tui.experiments import repeat as repeat_module
from noisepac_tui.experiments.repeat import Attempt, Repeat, is_plausible, lesson_of_run, repeat_lesson
from noisepac_tui.experiments.sweep import RationedOracle, fewest_examples
from noisepac_tui.pictures.histogram import histogram


@pytest.fixture(autouse=True)
def few_runs(monkeypatch):
    monkeypatch.setattr(repeat_module, "RUNS", 20)


@pytest.mark.parametrize(("eta", "verdict"), [(0, "the promise holds"), (0.1, "the promise is broken")])
def test_elimination_keeps_its_promise_only_without_noise(eta, verdict):
    repeat = repeat_lesson(make("noise", eta=eta))
    repeat.run()
    assert verdict in text(histogram(repeat, 78, 20))


@pytest.mark.parametrize("name", ["tightest-fit", "conjunctions", "noisy-query", "erm"])
def test_a_repeated_run_can_be_opened_exactly(name):
    lesson = make(name, target="random", eta=0.4, eta0=0.1)
    repeat = repeat_lesson(lesson)
    repeat.run()
    for number in 0, 7:
        again = finish(lesson_of_run(lesson, number))
        assert again.score(view(again, -1).step.event.returned) == repeat.attempts[number].value


@pytest.mark.parametrize("worst", [0.1000001, 0.9, 1e6, math.inf])
def test_no_bar_stands_on_the_wrong_side_of_the_limit(worst):
    repeat = Repeat(lambda number: Attempt(number % 2 == 1, worst if number % 2 else 0.1, 0.1), 0.1)
    repeat.run()
    assert re.search("██ *┃ *██", text(histogram(repeat, 78, 20)))


def test_a_few_failures_above_delta_are_put_down_to_chance():
    assert is_plausible(33, 300, 0.1)
    assert not is_plausible(60, 300, 0.1)
    assert not is_plausible(1, 300, 0)


def test_stopping_ends_even_a_run_that_would_take_hours():
    repeat = repeat_lesson(make("noise", epsilon=1e-9))
    repeat.start()
    repeat.stop()
    assert repeat.finished.wait(PATIENCE)
    assert not repeat.attempts


@pytest.mark.parametrize("name", ["noise", "noisy-query", "erm"])
def test_a_rationed_learner_draws_its_share(name):
    lesson = make(name)
    whole, tenth = (RationedOracle(lesson.instance, 0, 0, share) for share in (1, 0.1))
    lesson.learn(whole, 0), lesson.learn(tenth, 0)
    assert tenth.spent.examples == math.ceil(whole.spent.examples / 10)


def test_the_examples_needed_grow_with_the_noise_and_stay_under_the_bound():
    low, high = (fewest_examples(make("noisy-query", eta=eta)) for eta in (0.1, 0.45))
    assert low.needed < low.bound and high.needed < high.bound
    assert high.needed > 20 * low.needed
    assert fewest_examples(make("noise", eta=0.2)).needed is None
