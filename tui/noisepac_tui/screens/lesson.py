"""The stepper on a lesson, with its settings and the ways on to Repeat and the games."""

from dataclasses import replace
from typing import ClassVar, cast

from textual.binding import Binding, BindingType

from noisepac_tui.lessons.base import Lesson
from noisepac_tui.screens.stepper import FURTHER_MOVES, MOVES, Stepper
from noisepac_tui.setups.instances import RANDOM


class LessonScreen(Stepper):
    BINDINGS: ClassVar[list[BindingType]] = [
        *MOVES,
        Binding("s", "settings", "Settings", tooltip="Change the settings and run again"),
        Binding("r", "repeat", "Repeat", tooltip="Repeat this set-up hundreds of times, or sweep η"),
        *FURTHER_MOVES,
        Binding("a", "again", "Again", tooltip="Run again with the next seed"),
        Binding("o", "be_the_oracle", "Be the oracle", tooltip="Be the oracle: choose the answers of STAT"),
        Binding("l", "be_the_learner", "Be the learner", tooltip="Be the learner: find a secret target"),
    ]

    @property
    def lesson(self) -> Lesson:
        return cast(Lesson, self.player.scene)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "be_the_oracle":
            return "stat" in self.lesson.uses
        if action == "be_the_learner":
            return self.lesson.repeatable and not self.lesson.real
        if action in ("repeat", "reveal"):
            return self.lesson.repeatable
        return super().check_action(action, parameters)

    def action_settings(self) -> None:
        from noisepac_tui.screens.settings import SettingsScreen

        def start(lesson: Lesson | None) -> None:
            if lesson:
                self.rerun(lesson)

        self.app.push_screen(SettingsScreen(self.lesson), start)

    def action_again(self) -> None:
        self.rerun(type(self.lesson)(self.lesson.settings.with_next_seed()))

    def action_repeat(self) -> None:
        from noisepac_tui.experiments.repeat import lesson_of_run, repeat_lesson
        from noisepac_tui.screens.repeat import RepeatScreen

        def open_run(number: int | None) -> None:
            if number is not None:
                self.rerun(lesson_of_run(self.lesson, number))

        screen = RepeatScreen(
            self.lesson.name, self.lesson.setup(True), repeat_lesson(self.lesson), self.lesson
        )
        self.app.push_screen(screen, open_run)

    def action_be_the_oracle(self) -> None:
        from noisepac_tui.games.oracle import OracleGame
        from noisepac_tui.screens.be_the_oracle import OracleScreen

        self.app.push_screen(OracleScreen(OracleGame(self.lesson.settings)))

    def action_be_the_learner(self) -> None:
        from noisepac_tui.games.learner import LearnerGame
        from noisepac_tui.screens.be_the_learner import LearnerScreen

        self.app.push_screen(LearnerScreen(LearnerGame(replace(self.lesson.settings, target=RANDOM))))
