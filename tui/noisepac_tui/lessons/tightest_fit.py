"""The tightest-fit rectangle under noise (section 5.1)."""

from bisect import bisect_right

from noisepac import ExampleOracle, Hypothesis
from noisepac.algorithms import tightest_fit, tightest_fit_sample_size
from noisepac_tui.drawing.plot import Scale
from noisepac_tui.drawing.spans import Line
from noisepac_tui.lessons.base import Lesson
from noisepac_tui.pictures.narration import ignored
from noisepac_tui.pictures.plane import Plane, Scatter
from noisepac_tui.recording.scene import View
from noisepac_tui.recording.steps import Event, Sample, Stack
from noisepac_tui.setups.settings import Settings

_MOST_POINTS = 200


class TightestFit(Lesson):
    name = "tightest-fit"
    picture_title = "The points, the target and the tightest fit"
    idea = (
        "The target is a box. Tightest fit keeps the smallest box around the points labelled 1. With true "
        "labels that box stays inside the target and fills it. With noise, points labelled 1 turn up "
        "everywhere, so the box grows until it covers all of the distribution."
    )
    defaults = Settings(n=2, eta=0.1, target="[0.3, 0.7] x [0.25, 0.75]", seed=46)
    uses = ("n", "epsilon", "delta", "eta", "distribution", "target", "seed")
    functions = (tightest_fit, tightest_fit_sample_size)
    real = True
    most_variables = 40
    speed = 5

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._scatter = Scatter()

    def learn(self, ex: ExampleOracle, seed: int) -> Hypothesis:
        return tightest_fit(ex, self.settings.epsilon, self.settings.delta)

    def record(self, event: Event, stack: Stack) -> None:
        if isinstance(event, Sample):
            self._scatter.add(len(self.trace), event)
        self.trace.add(event, stack)

    def introduction(self, revealed: bool) -> str:
        return (
            "The target is a box, and points inside it should be labelled 1. The learner keeps the smallest "
            "box h around every point labelled 1, and it trusts every label."
        )

    def comment(self, view: View) -> str:
        step = view.step
        if not isinstance(step.event, Sample):
            return ""
        if not step.event.ones:
            return ignored(step.event, view.revealed, "Tightest fit")
        if step.hypothesis == step.before:
            return "Labelled 1, and already inside h, so nothing changes."
        if view.revealed and step.event.flips:
            return (
                "This point is outside the target, but noise labelled it 1. h stretches to it, "
                "and never shrinks."
            )
        return "Labelled 1 and outside h, so h grows just enough to hold it."

    def moral(self, view: View, succeeded: bool) -> str:
        if succeeded or not self.settings.eta:
            return "Press s to change η, or r to repeat the run."
        return "More examples would only blow the box up further. Press s and set η to 0 to see it work."

    def picture(self, view: View, width: int, height: int) -> list[Line]:
        step, changes = view.step, self.trace.changes
        plane = Plane(width, height, Scale(0, 1), Scale(0, 1), self.settings.n)
        done = bisect_right(changes, step.number)
        stretchers = changes[max(0, done - 12) : done]
        plane.points(
            self._scatter.latest(step.number, min(_MOST_POINTS, plane.columns * plane.rows // 4)),
            view.revealed,
        )
        plane.boxes(self.instance.target if view.revealed else None, step.hypothesis)
        newest = self._scatter.latest(step.number, isinstance(step.event, Sample))
        plane.points(
            [each for number in stretchers for each in self._scatter.latest(number, 1)], view.revealed
        )
        plane.points(newest, view.revealed)
        for _, x, y in newest:
            plane.newest(x, y)
        return plane.with_legend(self._scatter.legend(view.revealed))
