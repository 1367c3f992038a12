"""Repeat: the histogram filling in, and for a lesson the sweep over eta. It gives back a run to open."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from noisepac_tui.drawing.spans import Line, Span
from noisepac_tui.experiments.repeat import RUNS, Repeat
from noisepac_tui.experiments.sweep import Sweep
from noisepac_tui.lessons.base import Lesson
from noisepac_tui.pictures.histogram import histogram
from noisepac_tui.pictures.sweep_plot import sweep_plot
from noisepac_tui.screens.base import BACK, Page
from noisepac_tui.widgets.pane import Box, Pane

_TICK = 0.1


class RepeatScreen(Page[int]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "sweep", "Sweep η", tooltip="Show or hide the examples needed at each noise rate"),
        Binding(
            "enter", "open_failure", "Open a failed run", tooltip="Step through the first run that failed"
        ),
        BACK,
    ]
    explanation = (
        "One run proves little: PAC learning promises an error within ε only "
        "with probability 1 − δ. Here the "
        f"same set-up runs on {RUNS} seeds, and each bar counts the runs with that error. At most a δ share "
        "of them should land beyond the line."
    )

    def __init__(self, name: str, setup: str, repeat: Repeat, lesson: Lesson | None = None) -> None:
        super().__init__()
        self.heading, self._setup, self._lesson = f"{name} › repeat", setup, lesson
        self.repeat = repeat
        self.sweep: Sweep | None = None

    def subheading(self) -> Span:
        return Span(self._setup)

    def body(self) -> ComposeResult:
        with Box(id="results"):
            yield Pane(lambda w, h: histogram(self.repeat, w, h), "histogram", f"How {RUNS} runs turn out")
            yield Pane(self._paint_sweep, "sweep", "Examples needed as the noise grows")

    def _paint_sweep(self, width: int, height: int) -> list[Line]:
        return sweep_plot(self.sweep, width, height) if self.sweep else []

    def on_mount(self) -> None:
        self._ticker = self.set_interval(_TICK, self._tick)
        self.call_after_refresh(self.repeat.start)

    def on_unmount(self) -> None:
        for experiment in filter(None, (self.repeat, self.sweep)):
            experiment.stop()

    def _tick(self) -> None:
        if all(experiment.finished.is_set() for experiment in (self.repeat, self.sweep) if experiment):
            self._ticker.pause()
        self.repaint()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open_failure":
            return self.repeat.first_failure is not None
        return action != "sweep" or self._lesson is not None

    def action_sweep(self) -> None:
        if self._lesson and not self.sweep:
            self.sweep = Sweep(self._lesson)
            self.sweep.start()
            self._ticker.resume()
        self.toggle_class("-sweeping")

    def action_open_failure(self) -> None:
        self.dismiss(self.repeat.first_failure)
