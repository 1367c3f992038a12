"""One run together with the way to show it. Lessons and the user's own code are both scenes."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from noisepac import Hypothesis, Instance
from noisepac.predicates.diagram import TooComplex
from noisepac_tui.drawing.spans import Line
from noisepac_tui.pictures import narration
from noisepac_tui.pictures.facts import hypothesis_fact, target_fact
from noisepac_tui.recording.sources import Source
from noisepac_tui.recording.steps import Frame, Step
from noisepac_tui.recording.trace import Trace


class View(NamedTuple):
    step: Step
    revealed: bool  # whether to show what the learner cannot see


class Scene(ABC):
    title: str
    idea: str
    picture_title: str
    speed = 2  # steps a second that suit it
    sources: dict[str, Source]
    opening: Frame  # the source to show before the learner has asked anything

    def __init__(self) -> None:
        self.trace = Trace()
        self._errors_known: dict[tuple[int, int], tuple[Hypothesis, float | None]] = {}

    @abstractmethod
    def perform(self, pause: Callable[[], None]) -> None:
        """Run the learner in this thread, record every step up to `Ended`, and call `pause` after each."""

    def interrupt(self) -> None:  # noqa: B027
        """From another thread, end whatever keeps `perform` from reaching its next pause."""

    @abstractmethod
    def setup(self, revealed: bool) -> str:
        """The parameters, in one line."""

    @abstractmethod
    def problem(self, number: int) -> tuple[Instance | None, float | None]:
        """The instance and epsilon in force at a step."""

    @abstractmethod
    def picture(self, view: View, width: int, height: int) -> list[Line]: ...

    def headline(self, view: View) -> Line:
        return narration.headline(view.step, view.revealed)

    def sentence(self, view: View) -> str:
        return narration.sentence(view.step, view.revealed)

    def details(self, view: View) -> str:
        """What opening the step shows under its headline."""
        return f"{self.sentence(view)}\n\n{narration.details(view.step)}"

    def facts(self, view: View, width: int) -> list[Line]:
        instance, epsilon = self.problem(view.step.number)
        h = view.step.hypothesis
        error = self.error_of(h, view.step.number) if view.revealed else None
        return [
            hypothesis_fact(h, error, epsilon, width),
            target_fact(instance, view.step, view.revealed, width),
        ]

    def error_of(self, h: Hypothesis | None, number: int) -> float | None:
        instance, _ = self.problem(number)
        if instance is None or h is None or h.width > instance.n:
            return None
        key = id(instance), id(h)  # hashing a hypothesis is slow, and a picture asks for hundreds
        if key not in self._errors_known:
            try:
                self._errors_known[key] = h, instance.error(h)
            except TooComplex:
                self._errors_known[key] = h, None
        return self._errors_known[key][1]
