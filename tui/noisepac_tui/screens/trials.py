"""Choosing what to run of a submission: first the exercise, then a check and its case."""

from pathlib import Path
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.screen import Screen

from noisepac_grader.checks.definition import describe_case
from noisepac_grader.course import load_course
from noisepac_grader.errors import BadInput
from noisepac_grader.exercise import Exercise
from noisepac_grader.judging.replay import find_trial
from noisepac_tui.own_code.workbench import Choice, Workbench
from noisepac_tui.pictures.narration import one_line
from noisepac_tui.screens.base import BACK
from noisepac_tui.screens.code import CodeScreen
from noisepac_tui.screens.menu import Item, Menu


class ExerciseMenu(Menu[None]):
    explanation = (
        "Your code runs in the grader's worker, on the grader's practice trials, and waits at each oracle "
        "call. Call noisepac.show(h) in it to put your working hypothesis on the screen."
    )
    postscript = explanation

    def __init__(self, bench: Workbench, revealed: bool) -> None:
        super().__init__()
        self._bench, self._revealed = bench, revealed
        self.heading, self.preface = one_line(bench.path.name), "Which of your answers shall run?"
        self._list()
        self.chosen = next((i for i, item in enumerate(self.items) if item.summary[0] == "●"), 0)

    def _list(self) -> None:
        self._bench.reload()
        self.items = [
            Item(
                each.id,
                f"{'●' if self._bench.programs(each)[0] else '○'} {one_line(each.title)}",
                "● written   ○ not yet",
            )
            for each in self._bench.course.exercises
        ]

    def on_screen_resume(self) -> None:
        self._list()
        self.repaint()

    def on_unmount(self) -> None:
        self._bench.close()

    def open(self, index: int) -> None:
        self.app.push_screen(CaseMenu(self._bench, self._bench.course.exercises[index], self._revealed))


class CaseMenu(Menu[None]):
    BINDINGS: ClassVar[list[BindingType]] = [BACK]
    preface = "Each check tries your answer on several cases. Which one shall run?"
    explanation = f"{preface} To open the very trial that failed in the grader, use --replay with its token."

    def __init__(self, bench: Workbench, exercise: Exercise, revealed: bool) -> None:
        super().__init__()
        self._bench, self._revealed, self.heading = bench, revealed, exercise.id
        self._choices = [
            bench.choice(exercise, check, i) for check in exercise.checks for i in range(len(check.cases))
        ]
        self.items = [
            Item(
                one_line(describe_case(each.case)) or "its only case",
                "",
                one_line(f"{each.check.name}: {each.check.promise}"),
            )
            for each in self._choices
        ]

    def point_at(self, choice: Choice) -> None:
        cases = [(each.check, each.trial.case) for each in self._choices]
        self.chosen = cases.index((choice.check, choice.trial.case))

    def open(self, index: int) -> None:
        self.app.push_screen(CodeScreen(self._bench, self._choices[index], self._revealed))


def screens_for_code(
    path: Path, course_file: Path | None, seed: str, only: str | None, token: str | None, revealed: bool
) -> list[Screen[Any]]:
    """With an exercise or a token named, its trial opens at once, above the menus."""
    course = load_course(course_file, [only] if only else ())
    if not course.exercises:
        raise BadInput("no exercises are installed, and no course file names any")
    bench = Workbench(path, course, seed)
    if token:
        choice = Choice(*find_trial(course, token), number=None)
    elif only:
        choice = bench.choice(course.exercises[0], course.exercises[0].checks[0], 0)
    else:
        return [ExerciseMenu(bench, revealed)]
    exercises, cases = ExerciseMenu(bench, revealed), CaseMenu(bench, choice.exercise, revealed)
    exercises.chosen = course.exercises.index(choice.exercise)
    cases.point_at(choice)
    return [exercises, cases, CodeScreen(bench, choice, revealed)]
