"""Chooses a picture that fits one call of the user's function."""

from collections.abc import Mapping

from noisepac import Conjunction, DecisionList, Instance, Literal, Rectangle
from noisepac.oracles.events import Queried
from noisepac_grader.text import plain
from noisepac_tui.drawing.spans import Line, Span, good, line, muted, paragraphs, shortened, strong
from noisepac_tui.pictures.error_curve import with_error_curve
from noisepac_tui.pictures.literal_strip import StripRow, literal_strip
from noisepac_tui.pictures.literal_table import LiteralTable
from noisepac_tui.pictures.narration import one_line
from noisepac_tui.pictures.plane import Plane, Scatter
from noisepac_tui.pictures.rule_lists import rule_lists
from noisepac_tui.recording.scene import Scene, View
from noisepac_tui.recording.steps import Ended, Event, Sample

_MOST_POINTS = 300
_RECENT_ROWS = 6


class Gallery:
    def __init__(self, scene: Scene, instance: Instance | None, arguments: Mapping[str, object]) -> None:
        self.instance, self._scene, self._arguments = instance, scene, arguments
        self._scatter = Scatter()
        self._table = LiteralTable(instance.n) if instance and "stat" in arguments else None

    def note(self, number: int, event: Event) -> None:
        if self._table:
            self._table.note(number, event)
        if isinstance(event, Sample) and event.X.dtype.kind == "f":
            self._scatter.add(number, event)

    def picture(self, view: View, width: int, height: int) -> list[Line]:
        if self.instance is None:
            return self._inputs(view, width)
        target, h = self.instance.target, view.step.hypothesis
        if isinstance(target, Rectangle):
            return self._plane(view, target, width, height)
        if isinstance(target, DecisionList):
            lines = rule_lists(self.instance, h, view.revealed, width, height)
        elif isinstance(target, Conjunction) and self._table and self._table.answers:
            lines = self._literals(self._table, view, target, width, height)
        else:
            lines = self._strip(view, self.instance, width)
        lines += self._recent(view, min(_RECENT_ROWS, height - len(lines) - 1))
        return with_error_curve(lines, self._scene, view, width, height)

    def _inputs(self, view: View, width: int) -> list[Line]:
        lines = [line(muted("Your function is given"))]
        for name, value in self._arguments.items():
            lines.append(line(strong(name), " = ", shortened(one_line(str(value)), width - len(name) - 3)))
        if isinstance(ending := view.step.event, Ended) and ending.returned is not None:
            lines += [
                line(muted("and returns")),
                *paragraphs(plain(f"{ending.returned!s:.2000}"), width, "learned"),
            ]
        return lines

    def _literals(
        self, table: LiteralTable, view: View, target: Conjunction, width: int, height: int
    ) -> list[Line]:
        h = view.step.hypothesis

        def verdict(z: Literal, p0: float | None, p01: float | None) -> Span:
            return good("in your h") if isinstance(h, Conjunction) and z in h.literals else Span("")

        shown = target if view.revealed else None
        return table.lines(view.step, shown, None, verdict, width, height)

    def _strip(self, view: View, instance: Instance, width: int) -> list[Line]:
        h, target = view.step.hypothesis, instance.target
        rows = [StripRow("your h", "learned", h)] if isinstance(h, Conjunction) else []
        if view.revealed and isinstance(target, Conjunction):
            rows.append(StripRow("target", "secret", target))
        return literal_strip(rows, instance.n, width, next(iter(rows[-1].h), None)) if rows else []

    def _recent(self, view: View, count: int) -> list[Line]:
        """The steps before this one."""
        now, scene = view.step.number, self._scene
        steps = [scene.trace[i] for i in range(max(1, now - count), now)]
        headlines = [scene.headline(View(step, view.revealed)) for step in steps]
        return [line(muted("just before")), *headlines] if headlines else []

    def _plane(self, view: View, target: Rectangle, width: int, height: int) -> list[Line]:
        now, event = view.step.number, view.step.event
        sides = [(*target.low[j : j + 1], *target.high[j : j + 1]) if view.revealed else () for j in (0, 1)]
        x, y = (self._scatter.extent(j, now, sides[j]) for j in (0, 1))
        plane = Plane(width, height, x, y, target.width)
        if isinstance(event, Queried):
            plane.shade(event.predicate)
        plane.points(
            self._scatter.latest(now, min(_MOST_POINTS, plane.columns * plane.rows // 4)), view.revealed
        )
        plane.boxes(target if view.revealed else None, view.step.hypothesis)
        return plane.with_legend(self._scatter.legend(view.revealed))
