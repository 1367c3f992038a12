"""The stepper on a lesson, with its settings and the ways on to Repeat and the games."""

from dataclasses import replace
from typing import ClassVar, cast

from textual.binding import Binding, BindingType

from noisepac_tui.lessons.base import Lesson
from noisepac_tui.screens.stepper import FURTHER_MOVES, MOVES, Stepper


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
        if action in ("repeat", "be_the_learner", "reveal"):
            return self.lesson.repeatable
        return super().check_action(action, parameters)

    def action_settings(self) -> None:
        from noisepac_tui.screens.settings import SettingsScreen

        self.app.push_screen(SettingsScreen(self.lesson), lambda lesson: lesson and self.rerun(lesson))

    def action_again(self) -> None:
        settings = self.lesson.settings
        self.rerun(type(self.lesson)(replace(settings, seed=(settings.seed + 1) % 10**18)))

    def action_repeat(self) -> None:
        from noisepac_tui.screens.repeat import repeat_lesson

        self.app.push_screen(repeat_lesson(self.lesson))

    def action_be_the_oracle(self) -> None:
        from noisepac_tui.screens.be_the_oracle import OracleScreen

        self.app.push_screen(OracleScreen(self.lesson))

    def action_be_the_learner(self) -> None:
        from noisepac_tui.lessons.hidden import hidden_twin
        from noisepac_tui.screens.be_the_learner import LearnerScreen

        self.app.push_screen(LearnerScreen(hidden_twin(self.lesson)))
