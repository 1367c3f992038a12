from pathlib import Path

import pytest
from click.testing import CliRunner
from tests.tui.helpers import PATIENCE, everything, in_event_loop, using, view

from noisepac_grader.course import load_course
from noisepac_grader.results import Outcome
from noisepac_tui.cli import main
from noisepac_tui.experiments import repeat
from noisepac_tui.own_code.scene import CodeScene
from noisepac_tui.own_code.workbench import Workbench
from noisepac_tui.recording.run import Run

SOLUTIONS = Path(__file__).parents[2] / "assignments" / "solutions"
HEAD = "from noisepac import Conjunction\ndef learn_conjunction(stat, n, epsilon):\n"
ASKS = HEAD + "    stat(lambda x, b: x[0] == 0 and b == 1, epsilon / 10)\n"
WRONG = ASKS + "    return Conjunction([])\n"


@pytest.fixture
def answer(tmp_path):
    return tmp_path / "answer.py"


def test_every_solution_is_stepped_through_and_drawn():
    bench = Workbench(SOLUTIONS, load_course(), "")
    pictures = {}
    try:
        for exercise in bench.course.exercises:
            run = Run(scene := CodeScene(bench, bench.choice(exercise, exercise.checks[0], 0)))
            run.want(1500)
            assert run.wait(PATIENCE)
            assert not run.finished or scene.result.outcome == Outcome.PASSED
            for number in 0, 1, 2, 3, len(scene.trace) // 2, -1:
                for revealed, size in (False, (12, 2)), (False, (81, 31)), (True, (81, 31)), (True, (78, 8)):
                    pictures[exercise.id] = everything(scene, view(scene, number, revealed), *size)
            run.stop()
    finally:
        bench.close()
    assert "p01 = Pr" in pictures["conjunctions"]
    assert "your list" in pictures["decision-lists"]
    assert "━ the hypothesis h" in pictures["rectangles"]


@in_event_loop
async def test_menus_lead_to_the_asking_line_and_saving_reruns(answer):
    answer.write_text(WRONG)
    async with using(answer) as user:
        assert "▶ conjunctions" in user.sees
        await user.press("enter", "enter", "right", "right")
        assert "3▶     stat(lambda x, b: x[0] == 0" in user.sees
        await user.press("end")
        assert "✗ wrong answer" in user.sees
        answer.write_text("def broken(:\n")
        await user.until(lambda: user.screen.code.program is None and user.screen.settled)
        assert "learn_conjunction" in user.sees
        answer.write_text((SOLUTIONS / "conjunctions.py").read_text())
        await user.until(lambda: "This trial passed" in user.sees)


@in_event_loop
async def test_prints_and_exceptions_are_shown_as_text(answer):
    answer.write_text(ASKS + "    print('[red]x[i]\\x1b[2J')\n    raise ValueError('[/]\\x1b[31m')\n")
    async with using(answer, only="conjunctions") as user:
        await user.press("end")
        assert r"ValueError: [/]\x1b[31m" in user.sees and "5▶     raise" in user.sees
        await user.press("left")
        assert r"print [red]x[i]\x1b[2J" in user.sees


@in_event_loop
async def test_an_endless_loop_leaves_the_keys_working_and_is_ended_by_a_save(answer):
    answer.write_text(ASKS + "    while True:\n        __import__('time').sleep(0.1)\n")
    async with using(answer, only="conjunctions", wait=False) as user:
        await user.pilot.press("end")
        await user.until(lambda: "Is a loop endless?" in user.sees)
        await user.pilot.press("left")
        await user.until(lambda: "The grader calls your function" in user.sees)
        answer.write_text(WRONG)
        await user.until(lambda: "✗ wrong answer" in user.sees)


@in_event_loop
async def test_repeat_finds_a_failure_whose_token_replays_it(answer, monkeypatch):
    monkeypatch.setattr(repeat, "RUNS", 5)
    answer.write_text(WRONG)
    async with using(answer, only="conjunctions", seed="mine") as user:
        await user.press("r")
        await user.until(lambda: "5 of 5 runs failed" in user.sees)
        await user.press("enter", "a")
        first = user.screen.code.result
    async with using(answer, replay=first.id.token) as user:
        assert user.screen.code.result == first
        await user.press("end", "enter")
        assert first.id.token[-12:] in user.sees.replace("\n ", "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--replay", "nonsense"], "not a replay token"),
        (["--only", "conjunction"], "there is no exercise"),
        (["--course", "absent.toml"], "cannot be used"),
        (["--eta", "0.1"], "has no --eta"),
    ],
)
def test_bad_arguments_exit_with_2(answer, arguments, message):
    answer.write_text(WRONG)
    result = CliRunner().invoke(main, [str(answer), *arguments])
    assert (result.exit_code, message in result.output) == (2, True), result.output
