"""What all lessons share: a real learner from the library, run while it is watched."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

import noisepac
from noisepac import ExampleOracle, Instance
from noisepac.oracles import events
from noisepac_tui.drawing.numbers import chance, is_within
from noisepac_tui.recording.scene import Scene, View
from noisepac_tui.recording.sources import Source, StackReader
from noisepac_tui.recording.steps import Ended, Event, Frame, Stack, Started, recorded
from noisepac_tui.setups.settings import Settings
from noisepac_tui.setups.setup import Setup


class Lesson(Setup, Scene):
    # The functions whose source is shown: the learner first, and the rest as there is room.
    functions: ClassVar[tuple[Callable[..., object], ...]]
    repeatable = True
    limit_name = "ε"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.title = self.name
        self.limit = self.settings.epsilon
        self.sources = {function.__name__: Source.of(function) for function in self.functions}
        self.opening = Frame(self.functions[0].__name__, 0)

    @abstractmethod
    def learn(self, ex: ExampleOracle, seed: int) -> Any:
        """Call the library's learner. It keeps no state, so Repeat can call it again and again."""

    @abstractmethod
    def introduction(self, revealed: bool) -> str: ...

    @abstractmethod
    def comment(self, view: View) -> str:
        """One sentence on a step between the start and the end, or nothing to get the general one."""

    def moral(self, view: View, succeeded: bool) -> str:
        """What to take from the finished run."""
        return ""

    def score(self, returned: Any) -> float:
        return self.instance.error(returned)

    def oracle(self, seed: int) -> ExampleOracle:
        return ExampleOracle(self.instance, self.settings.eta, seed)

    def demonstrate(self) -> Any:
        """The run that the stepper shows."""
        return self.learn(self.oracle(self.settings.seed), self.settings.seed)

    def record(self, event: Event, stack: Stack) -> None:
        self.trace.add(event, stack)

    def perform(self, pause: Callable[[], None]) -> None:
        reader = StackReader(self.functions)

        def watch(event: events.Event) -> None:
            self.record(recorded(event), reader.read())
            pause()

        with noisepac.watching(watch):
            returned = self.demonstrate()
        self.trace.add(Ended(returned))

    def problem(self, number: int) -> tuple[Instance | None, float | None]:
        return self.instance, self.settings.epsilon

    def sentence(self, view: View) -> str:
        event = view.step.event
        if isinstance(event, Started):
            return f"{self.introduction(view.revealed)} Press → to step or space to play."
        if isinstance(event, Ended):
            return event.problem or self.conclusion(view, event.returned)
        return self.comment(view) or super().sentence(view)

    def conclusion(self, view: View, returned: Any) -> str:
        if not view.revealed:
            return "The learner is done, and cannot tell how well it did. Press t to see."
        score = self.score(returned)
        succeeded = is_within(score, self.limit)
        broken = "eta0" in self.uses and self.settings.eta > self.settings.eta0
        moral = "η is above η₀, so nothing was promised." if broken else self.moral(view, succeeded)
        side = "within" if succeeded else "above"
        return f"Done: the error is {chance(score)}, {side} {self.limit_name}. {moral}"
