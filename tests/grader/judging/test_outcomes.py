"""What each kind of answer is told, on a small exercise of the test's own."""

from textwrap import dedent

import pytest
from tests.commands import write

from noisepac.oracles.events import Drawn, Shown
from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.course import load_course
from noisepac_grader.errors import BadInput
from noisepac_grader.grading import Grader
from noisepac_grader.judging.events import At, Called, Printed
from noisepac_grader.judging.replay import Replay, find_trial
from noisepac_grader.reports.terminal import report
from noisepac_grader.results import Outcome
from noisepac_grader.sandbox import Sandbox
from noisepac_grader.submission import from_files

CHECKS = '''
from noisepac import Budget, Instance, Literal, Uniform
from noisepac_grader.checks import check

CPU_SECONDS = 1

def run(trial):
    instance = Instance(Literal(0), Uniform(trial.rng.integers(2, 7)))
    h = trial.call("learn", trial.examples(instance, 0.1, Budget(examples=100)), returns=Literal)
    if h.index == 1 and not h.positive:
        raise KeyError("a bug in the check")
    trial.require_error(h, instance, 0.25, hint="Look again.")

@check(1, trials=3)
def always(trial):
    """Never fails."""
    run(trial)

@check(3, [{"delta": 0.2}])
def mostly(trial, delta):
    """Fails at most a fifth of the time."""
    run(trial)
'''


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "course.toml": '[[exercise]]\nfolder = "toy"\n[[exercise]]\nid = "vertex-cover"',
        "toy/handout.md": "# Toy",
        "toy/starter.py": "def learn(ex):\n    raise NotImplementedError",
        "toy/checks.py": CHECKS,
    }
    return load_course(write(tmp_path_factory.mktemp("course"), files) / "course.toml")


@pytest.fixture(scope="module")
def grader(course):
    with Grader(course, Seeds.practice()) as grader:
        yield grader


def source(body):
    lines = "".join(f"    {line}\n" for line in dedent(body).strip().splitlines())
    return f"import random\nfrom noisepac import Literal, show\ndef learn(ex):\n{lines}".encode()


def checks(grader, body):
    return grader.grade(from_files({"hw.py": source(body)})).exercises[0].checks


@pytest.mark.parametrize(
    ("body", "outcome", "status", "words"),
    [
        ("return Literal(1)", Outcome.WRONG_ANSWER, "failed", "The error was 0.5, above epsilon = 0.25"),
        ("return Literal(9)", Outcome.WRONG_ANSWER, "failed", "uses x9"),
        (
            "return [0]",
            Outcome.WRONG_TYPE,
            "failed",
            "must return a Literal, but it returned a value of type list",
        ),
        ("ex.draw()", Outcome.WRONG_TYPE, "failed", "is a `return` missing"),
        ("return 1 / 0", Outcome.CRASH, "error", "ZeroDivisionError"),
        ("ex.draw(-1)", Outcome.CRASH, "error", "m = -1"),
        ("ex.draw(101)", Outcome.OVER_BUDGET, "failed", "101 examples, with a budget of 100"),
        ("[ex.draw() for _ in range(101)]", Outcome.OVER_BUDGET, "failed", "101 examples"),
        ("[ex.draw() for _ in range(3)]; ex.tally(98)", Outcome.OVER_BUDGET, "failed", "101 examples"),
        ("while True: pass", Outcome.TIMEOUT, "error", "CPU"),
        ("raise NotImplementedError", Outcome.MISSING, "missing", "starter"),
    ],
)
def test_each_outcome_has_its_own_words(grader, body, outcome, status, words):
    for check in checks(grader, body):
        assert (check.outcome, check.status, check.score) == (outcome, status, 0)
        assert words in check.message


@pytest.mark.parametrize(
    "draws", ["ex.draw(100)", "[ex.draw() for _ in range(100)]", "ex.draw(); ex.tally(99)"]
)
def test_the_whole_budget_can_be_spent(grader, draws):
    always, mostly = checks(grader, f"{draws}\nreturn Literal(0)")
    assert (always.score, always.trials, mostly.score, mostly.trials) == (1, 3, 3, 17)
    assert not (always.message or always.hint or always.replay)


def test_a_failure_shows_the_smallest_instance_a_histogram_and_a_hint(grader):
    always, mostly = checks(grader, "print('hello', ex.n)\nreturn Literal(1)")
    assert "uniform on 2 bits" in always.instance
    assert (always.output, always.hint) == ("hello 2\n", "Look again.")
    assert mostly.histogram.counts == [0, 0, 0, 30, 0, 0, 0, 0]
    assert mostly.message.startswith("30 of 30 trials failed (delta = 0.2); delta = 0.2 allows about 6.")


def test_a_traceback_starts_at_the_students_line(grader):
    trace = checks(grader, "return ex.count(lambda x, b: x[7], 5)")[0].traceback
    assert trace.splitlines()[1].strip() == 'File "hw.py", line 4, in learn'
    assert "noisepac_grader" not in trace


def test_rare_failures_pass_within_delta_and_crashes_are_still_told(grader):
    wrong = checks(grader, "return Literal(int(random.random() < 0.15))")[1]
    assert (wrong.score, wrong.message, wrong.hint) == (3, "", "")
    crashing = checks(grader, "assert random.random() > 0.15\nreturn Literal(0)")[1]
    assert crashing.score == 3
    assert crashing.failures == wrong.failures > 0
    assert "AssertionError" in crashing.message


def test_a_fault_in_a_check_is_no_zero_and_costs_no_other_exercise(grader, course):
    result = grader.grade(from_files({"hw.py": source("return ~Literal(1)")}))
    toy, other = result.exercises
    assert (result.score, toy.score, other.score) == (None, None, 0)
    assert toy.checks[0].outcome == Outcome.FAULT
    assert "Not graded" in report(result, "replay")


def test_two_answers_count_only_if_their_marks_agree(grader):
    right, wrong = source("return Literal(0)"), source("return Literal(1)")
    torn = grader.grade(from_files({"a.py": right, "b.py": wrong})).exercises[0]
    assert torn.score is None
    assert "a.py: passed; b.py: wrong answer" in torn.checks[0].message
    agreed = grader.grade(from_files({"a.py": right, "b.py": source("return ~~Literal(0)")})).exercises[0]
    assert agreed.score == 4
    assert "a.py, b.py" in agreed.notes[0]


def test_a_replay_repeats_the_failed_trial_draw_for_draw(grader, course):
    body = """
        bits = [int(ex.draw()[1]) for _ in range(20)] + ex.draw(5)[1].tolist()
        show(Literal(1), "so far")
        print(bits, random.random())
        return Literal(1)
    """
    failed = checks(grader, body)[1]
    exercise, trial_id = find_trial(course, failed.replay)
    submission, events = from_files({"hw.py": source(body)}), []
    with Sandbox(required=False) as sandbox:
        (program,) = submission.programs(exercise.functions, exercise.starter)
        result = Replay(sandbox, submission, program, exercise, trial_id).run(events.append)
    of = lambda kind: [event for event in events if isinstance(event, kind)]
    assert result.instance == failed.instance
    assert "".join(event.text for event in of(Printed)) == failed.output
    assert failed.output.startswith(str([int(b) for event in of(Drawn) for b in event.y]))
    assert (len(of(Called)), of(At)[0], of(Shown)[0].note) == (1, At("hw.py", 4), "so far")


@pytest.mark.parametrize(
    "token", ["", "toy.always.0.12", "toy.always.1." + "0" * 24, "erm.always.0." + "0" * 24]
)
def test_a_bad_token_is_refused(course, token):
    with pytest.raises(BadInput, match="token"):
        find_trial(course, token)


def test_seeds_differ_by_key_and_by_every_part_of_the_name():
    names = [("a", "b", 0, 0), ("c", "b", 0, 0), ("a", "c", 0, 0), ("a", "b", 1, 0), ("a", "b", 0, 1)]
    keys = [Seeds.practice(), Seeds.practice("x"), Seeds.secret(b"x")]
    assert len({key.trial(*name).seed for key in keys for name in names}) == 15
