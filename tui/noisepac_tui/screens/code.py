"""The stepper on the user's own code. Saving a file runs it again."""

import math
from typing import ClassVar, cast

from textual.binding import Binding, BindingType

from noisepac_tui.own_code.scene import CodeScene
from noisepac_tui.own_code.workbench import Choice, Workbench
from noisepac_tui.screens.stepper import FURTHER_MOVES, MOVES, Stepper

_WATCH_SECONDS = 0.4


class CodeScreen(Stepper):
    BINDINGS: ClassVar[list[BindingType]] = [
        *MOVES[:3],
        Binding("end", "end", "Verdict", tooltip="Run to the end and see the verdict"),
        Binding("r", "repeat", "Repeat", tooltip="Run hundreds of trials of this case"),
        Binding("a", "again", "Again", tooltip="Run the next trial of this case"),
        *MOVES[3:],
        Binding("v", "next_answer", "Other answer", tooltip="Open the next of your answers to this exercise"),
        *(binding for binding in FURTHER_MOVES if binding.key != "end"),
    ]

    def __init__(self, bench: Workbench, choice: Choice, revealed: bool) -> None:
        bench.reload()
        super().__init__(CodeScene(bench, choice), revealed)
        self._bench = bench

    @property
    def code(self) -> CodeScene:
        return cast(CodeScene, self.player.scene)

    def on_mount(self) -> None:
        self.set_interval(_WATCH_SECONDS, self._rerun_if_saved)

    def _rerun_if_saved(self) -> None:
        if self.is_active and self._bench.reload():
            self._open(self.code.choice, self._place())
            self.notify("Your code changed, so it is run again.", timeout=2)

    def _place(self) -> float:
        return math.inf if self.player.at_end or self.player.seeking else self.player.position

    def _open(self, choice: Choice, position: float = 0) -> None:
        self.rerun(CodeScene(self._bench, choice), position)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "next_answer":
            return len(self.code.programs) > 1
        if action in ("repeat", "again"):
            return bool(self.code.programs)
        return super().check_action(action, parameters)

    def action_again(self) -> None:
        choice = self.code.choice
        following = self._bench.another(choice, 0 if choice.number is None else choice.number + 1)
        self._open(following, math.inf if self.player.at_end else 0)

    def action_next_answer(self) -> None:
        self._open(self.code.choice._replace(answer=self.code.choice.answer + 1))

    def action_repeat(self) -> None:
        from noisepac_tui.own_code.repeat import CodeRepeat
        from noisepac_tui.screens.repeat import RepeatScreen

        choice, place = self.code.choice, self._place()

        def come_back(number: int | None) -> None:
            repeat.stop()
            if number is None:
                self._open(choice, place)
            else:
                self._open(self._bench.another(choice, number), math.inf)

        assert self.code.program
        self.player.run.stop()  # the sandbox runs one trial at a time
        repeat = CodeRepeat(self._bench, choice, self.code.program)
        self.app.push_screen(RepeatScreen(choice.exercise.id, choice.check.name, repeat), come_back)
