import itertools

import pytest
from tests.tui.helpers import everything, finished, text, view

from noisepac.algorithms import graph_to_sample, learn_erm
from noisepac.oracles.events import Counted
from noisepac_tui.catalogue import LESSONS
from noisepac_tui.drawing.spans import length
from noisepac_tui.recording.steps import is_split

CORNERS = [
    {},
    {"n": 1, "eta": 0, "eta0": 0, "distribution": "clusters"},
    {"n": 17, "epsilon": 0.9, "tau": 0.9, "eta0": 0.02, "target": "random", "stat": "noisy", "seed": 5},
]


@pytest.mark.parametrize("options", CORNERS, ids=["usual", "least", "large"])
@pytest.mark.parametrize("name", LESSONS)
def test_every_lesson_runs_and_draws_within_its_pane(name, options):
    lesson = finished(name, **options)
    last = len(lesson.trace) - 1
    assert not lesson.trace[last].event.problem
    for number, revealed in itertools.product({0, 1, 2, last // 2, last - 2, last - 1, last}, (True, False)):
        at = view(lesson, number, revealed)
        assert everything(lesson, at, 12, 2)
        for width, height in (78, 10), (81, 31):
            lines = lesson.picture(at, width, height)
            assert 0 < len(lines) <= height
            assert options or max(map(length, lines)) <= width + 1


@pytest.mark.parametrize("name", [name for name in LESSONS if name != "vertex-cover"])
def test_hiding_leaves_nothing_that_depends_on_the_truth(name):
    """With the steps fixed, swapping the hidden instance must change nothing on the screen."""
    options = {"eta0": 0.2, "epsilon": 0.5} if name == "simulate-sq" else {}
    lesson = finished(name, **options)
    other = finished(name, **options, target="random", distribution="clusters", seed=3)
    numbers = {0, 1, *lesson.trace.flips[:2], *lesson.trace.changes[-2:], -3, -1}
    show = lambda revealed: [everything(lesson, view(lesson, i, revealed), 81, 31) for i in numbers]
    hidden, revealed = show(False), show(True)
    lesson.instance = other.instance
    lesson.truth = getattr(other, "truth", None)
    assert show(False) == hidden
    assert show(True) != revealed
    assert not any(sign in shown for shown in hidden for sign in ("↯", "⊕", "truth", "◆", "D=uniform"))


def test_noise_learns_the_target_and_then_one_flip_ruins_it():
    lesson = finished("noise")
    ruin = lesson.ruin(len(lesson.trace))
    assert ruin.number / lesson.speed < 60
    assert ruin.before == lesson.instance.target == lesson.clean_at(len(lesson.trace))
    assert ruin.event.flips and lesson.error_of(ruin.hypothesis, 0) > lesson.limit
    assert "This label is wrong" in lesson.sentence(view(lesson, ruin.number))
    assert lesson.ruin(ruin.number - 1) is None


def test_the_run_without_noise_sees_the_same_points():
    noisy, clean = finished("noise", eta=0.3), finished("noise", eta=0)
    for number in range(1, 60):
        assert (noisy.trace[number].event.X == clean.trace[number].event.X).all()
        assert noisy.clean_at(number) == clean.trace[number].hypothesis


def test_the_rectangle_blows_up_with_noise_and_not_without():
    errors = [
        lesson.score(view(lesson, -1).step.hypothesis)
        for lesson in (finished("tightest-fit", eta=eta) for eta in (0, 0.1))
    ]
    assert errors[0] <= 0.1 and errors[1] > 0.5


@pytest.mark.parametrize("stat", ["exact", "plus", "minus", "random", "shrink", "noisy"])
def test_the_table_keeps_exactly_what_the_learner_keeps(stat):
    lesson = finished("conjunctions", stat=stat)
    rows = text(lesson.picture(view(lesson, -1), 78, 10)).split("\n")
    assert {row.split()[0] for row in rows if "✓ kept" in row} == set(
        map(repr, view(lesson, -1).step.hypothesis)
    )
    assert any("not significant" in row for row in rows) and any("harmful" in row for row in rows)
    assert (view(lesson, -1).step.queries, view(lesson, -1).step.examples > 0) == (16, stat == "noisy")


def test_the_corrected_estimate_converges_and_the_raw_one_does_not():
    lesson = finished("noisy-query")
    split, returned = view(lesson, -2).step.event, view(lesson, -1).step.event.returned
    assert lesson.truth == 0.25
    assert abs(returned - 0.25) <= lesson.limit < 0.1 < sum(split.counts[1:]) / split.m - 0.25
    assert f"corrected {returned:.4f}" in everything(lesson, view(lesson, -1))


def test_the_sweep_has_a_section_for_each_guess_and_selects_the_target():
    lesson = finished("simulate-sq")
    trace = lesson.trace
    assert len(trace.sections) == len(lesson.guesses) + 1
    assert view(lesson, -1).step.hypothesis == lesson.instance.target
    selection = trace[trace.sections[-1]].event
    assert isinstance(selection, Counted) and not is_split(selection)
    nearest = min(range(len(lesson.guesses)), key=lambda i: abs(lesson.guesses[i] - lesson.settings.eta))
    said = lambda i: " ".join(lesson.sentence(view(lesson, n)) for n in range(*trace.sections[i : i + 2]))
    assert "illegal" not in said(nearest)
    assert "too low" in said(0) and "too high" in said(len(lesson.guesses) - 1)


def test_the_race_ends_with_the_learners_own_choice_on_lairds_sample():
    lesson = finished("erm", eta=0.45, eta0=0.1)
    ex, settings = lesson.oracle(lesson.settings.seed), lesson.settings
    chosen = learn_erm(ex, lesson.hypotheses, settings.epsilon, settings.delta, settings.eta0)
    assert view(lesson, -2).step.hypothesis == chosen
    assert view(lesson, -1).step.examples == ex.spent.examples
    assert "nothing was promised" in lesson.sentence(view(lesson, -1))


def test_every_set_of_vertices_scores_as_the_reduction_says():
    lesson = finished("vertex-cover", n=4, edges="0-1, 2-1 1-2 2-3")
    start, (X, y) = view(lesson, 0), graph_to_sample(4, [(0, 1), (1, 2), (2, 3)])
    for vertex in 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0:  # a Gray code
        lesson.toggle(vertex, start)
        wrong = (X[:, sorted(lesson.chosen(start))].all(axis=1) != y).sum()
        assert f" {wrong} disagreements" in text(lesson.facts(start, 78))
    assert len(lesson.chosen(view(lesson, -1))) == 2
