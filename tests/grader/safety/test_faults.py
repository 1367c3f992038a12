"""A student's fault costs one check and is named. A fault of ours costs nothing."""

import pytest
from tests.grader.safety.tiny_course import answer

from noisepac_grader import grading
from noisepac_grader.checks import check
from noisepac_grader.judging import session
from noisepac_grader.judging.services import Services
from noisepac_grader.results import Outcome
from noisepac_grader.sandbox import Process, SandboxFault, limits
from noisepac_grader.submission.submission import from_files

FAULTS = {
    "endless loop": ("while True: pass", Outcome.TIMEOUT, "0.2 s of CPU time"),
    "endless requests": ("while True: ex.count(lambda x, b: b, 0)", Outcome.TIMEOUT, "CPU time"),
    "sleep": ("import time; time.sleep(60)", Outcome.TIMEOUT, "sleeping"),
    "half a message": ("os.write(3, b'\\xff\\xff\\0\\0\\0\\0\\0\\0')", Outcome.TIMEOUT, "sleeping"),
    "stopping itself": ("os.kill(os.getpid(), 19)", Outcome.TIMEOUT, "sleeping"),
    "memory": ("bytearray(1 << 30)", Outcome.CRASH, "256 MB of memory"),
    "output flood": ("while True: print('flood' * 1000)", Outcome.TIMEOUT, "printing"),
    "segfault": ("import ctypes; ctypes.string_at(0)", Outcome.CRASH, "segmentation fault"),
    "killing itself": ("os.kill(os.getpid(), 9)", Outcome.CRASH, "signal"),
    "endless recursion": ("solve(stat, ex, learner)", Outcome.CRASH, "RecursionError"),
    "huge result": ("return 'x' * (5 << 20)", Outcome.CRASH, "more than 4 MB"),
}


@pytest.mark.parametrize(("body", "outcome", "named"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_named_and_costs_only_its_exercise(desk, monkeypatch, body, outcome, named):
    monkeypatch.setattr(limits, "SHORTEST_SLEEP_SECONDS", 0.2)
    other = "def pick():\n    return 2\n"
    result = desk.check(body, other, cpu_seconds=0.2, memory_mb=256)
    assert (result.outcome, result.score, result.trials) == (outcome, 0, 1), result.message
    assert named in result.message
    assert len(result.output) <= 1500
    submission = from_files({"answer.py": answer(body, other).encode()})
    assert desk.grader.run_check(submission, desk.parity, desk.parity.checks[0]).score == 1


def test_slow_set_up_is_left_to_the_loader_and_not_charged_to_a_trial(desk, monkeypatch):
    top = "import time\nSTART = time.process_time()\nwhile time.process_time() < START + 0.3: START += 0"
    assert desk.check("START", top, cpu_seconds=0.2).score == 1
    monkeypatch.setattr(session, "TOTAL_SECONDS", 0)
    assert desk.check("START", top, cpu_seconds=0.2).outcome == Outcome.TIMEOUT


def assert_no_mark(result):
    assert (result.outcome, result.score) == (Outcome.FAULT, None), result.message


@pytest.mark.parametrize("broken", [(Process, "receive", SandboxFault), (Services, "serve", KeyError)])
def test_a_fault_in_the_grader_gives_no_mark_even_if_the_student_catches_everything(
    desk, monkeypatch, broken
):
    def fail(*_):
        raise broken[2]("broken")

    monkeypatch.setattr(*broken[:2], fail)
    assert_no_mark(desk.check("try: honest(stat)\nexcept BaseException: return WRONG"))


def test_a_bug_in_a_check_or_in_its_learner_gives_no_mark(desk):
    in_the_check = check()(lambda trial: (trial.call("solve", 1, 2, 3), 1 / 0))
    assert_no_mark(desk.check("return", checks=(in_the_check,)))
    in_the_learner = check()(lambda trial: trial.call("solve", 1, 2, lambda: 1 / 0))
    assert_no_mark(desk.check("learner()", checks=(in_the_learner,)))


WORKER_BUGS = {
    "at the start": "main.load = None",
    "in a stub": "stubs.encode_predicate = None",
    "a wrong value": "values._code = lambda z: 2 * z.index + 2",
}


@pytest.mark.parametrize("bug", WORKER_BUGS.values(), ids=WORKER_BUGS)
def test_a_bug_in_the_worker_gives_no_mark(desk, monkeypatch, bug):
    with desk.grader_with(bug) as grader:
        assert_no_mark(desk.check("", grader=grader))
        monkeypatch.setattr(grading, "require_sound_worker", lambda *_: None)
        assert desk.check("", grader=grader).score == 0


def test_a_student_who_breaks_the_worker_gets_a_zero(desk, monkeypatch):
    monkeypatch.setattr(desk.grader, "_worker_is_sound", False)
    assert desk.check("import noisepac_grader.worker.stubs as s; s.encode_predicate = None").score == 0


def test_a_hint_that_fails_does_not_undo_the_verdict(desk):
    result = desk.check("", checks=(check()(lambda trial: trial.fail("Wrong.", lambda: 1 / 0)),))
    assert (result.score, result.outcome) == (0, Outcome.WRONG_ANSWER)
    assert "ZeroDivisionError" in result.hint


def test_a_returned_function_that_raises_is_the_students_crash(desk):
    calls_it = check()(lambda trial: trial.call("solve", 1, 2, 3)())
    assert desk.check("return lambda: 1 / 0", checks=(calls_it,)).outcome == Outcome.CRASH
