"""Elimination with and without noise (section 5.1)."""

from bisect import bisect_right
from contextlib import suppress
from typing import Any, cast

import noisepac
from noisepac import Conjunction, ExampleOracle, Hypothesis, Literal
from noisepac.algorithms import eliminate, elimination_sample_size
from noisepac.oracles import events
from noisepac_tui.drawing.numbers import amount, chance
from noisepac_tui.drawing.spans import Line, bad, good, learned, line, muted, shortened
from noisepac_tui.lessons.base import Lesson
from noisepac_tui.pictures.error_curve import HIDDEN_ERRORS, Curve, error_plot
from noisepac_tui.pictures.literal_strip import StripRow, literal_strip
from noisepac_tui.pictures.narration import ignored
from noisepac_tui.recording.scene import View
from noisepac_tui.recording.steps import Sample, Step
from noisepac_tui.recording.trace import MAX_STEPS
from noisepac_tui.setups.settings import Settings


class _Settled(BaseException):
    """The run without noise has nothing more to show."""


class Noise(Lesson):
    name = "noise"
    picture_title = "Elimination on the same points, with and without noise"
    idea = (
        "The target is an AND of literals. Elimination starts with all 2n literals and deletes each one that "
        "is false in an example labelled 1. With true labels, the target's own literals are never deleted. "
        "With noise, a single negative point labelled 1 deletes one of them for good, and more examples "
        "only make that more likely."
    )
    defaults = Settings(eta=0.05, seed=12)
    uses = ("n", "epsilon", "delta", "eta", "distribution", "target", "seed")
    functions = (eliminate, elimination_sample_size)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._target = cast(Conjunction, self.instance.target)
        self._draws = elimination_sample_size(settings.n, settings.epsilon, settings.delta)
        self._clean_steps: list[int] = []
        self._clean: list[Conjunction] = []

    def learn(self, ex: ExampleOracle, seed: int) -> Hypothesis:
        return eliminate(ex, self.settings.epsilon, self.settings.delta)

    def demonstrate(self) -> Any:
        """First the run without noise. One seed gives the same points at every noise rate."""
        clean = ExampleOracle(self.instance, 0, self.settings.seed)

        def watch(event: events.Event) -> None:
            if isinstance(event, events.Shown):
                self._clean.append(cast(Conjunction, event.hypothesis))
                self._clean_steps.append(clean.spent.examples)
                if event.hypothesis == self._target:
                    raise _Settled
            elif clean.spent.examples > MAX_STEPS:
                raise _Settled

        with noisepac.watching(watch), suppress(_Settled):
            self.learn(clean, self.settings.seed)
        return super().demonstrate()

    def clean_at(self, number: int) -> Conjunction | None:
        change = bisect_right(self._clean_steps, number)
        return self._clean[change - 1] if change else None

    def ruin(self, now: int) -> Step | None:
        """The first step so far that deleted a literal of the target."""
        changes = self.trace.changes
        first = bisect_right(
            changes, False, key=lambda number: bool(self._lost(self.trace.hypothesis_at(number)))
        )
        return self.trace[changes[first]] if first < len(changes) and changes[first] <= now else None

    def _lost(self, h: Hypothesis | None) -> list[Literal]:
        return sorted(set(self._target) - set(cast(Conjunction, h)))

    def introduction(self, revealed: bool) -> str:
        noise = f"{self.settings.eta:.0%} of the labels are" if revealed else "some labels may be"
        return (
            "h starts as the AND of all literals. "
            "Each example labelled 1 deletes those that are false in it. "
            f"That works on true labels, but here {noise} flipped."
        )

    def comment(self, view: View) -> str:
        step = view.step
        if not isinstance(step.event, Sample):
            return ""
        if not step.event.ones:
            return ignored(step.event, view.revealed, "Elimination")
        flipped = view.revealed and step.event.flips
        if not (deleted := _deleted(step)):
            return "Labelled 1, and every literal left in h is true here, so nothing is deleted."
        if flipped and (lost := [z for z in deleted if z in self._target.literals]):
            return (
                "This label is wrong, and elimination believes it: "
                f"it deletes {_listed(lost)} of the target, for good."
            )
        return (
            "Labelled 1, so the literals that are false here cannot be in the target: "
            f"delete {_listed(deleted)}."
        )

    def moral(self, view: View, succeeded: bool) -> str:
        if ruin := self.ruin(view.step.number):
            return f"Draw {amount(ruin.number)} did the damage, and no later example could undo it."
        return (
            "No flipped label deleted a literal of the target. Press s to change η, or r to repeat the run."
        )

    def picture(self, view: View, width: int, height: int) -> list[Line]:
        step = view.step
        if not isinstance(step.hypothesis, Conjunction):
            return []
        rows = [StripRow("● with noise", "learned", step.hypothesis, cast(Conjunction | None, step.before))]
        if view.revealed and (clean := self.clean_at(step.number)):
            rows += [StripRow("○ no noise", "good", clean, self.clean_at(step.number - 1))]
            rows += [StripRow("  target", "secret", self._target)]
        deleted = _deleted(step)
        lines = literal_strip(rows, self.settings.n, width, deleted[0] if deleted else None)
        if not view.revealed:
            return [*lines, [], *HIDDEN_ERRORS]
        gap: list[Line] = [[]] * (height > 16)
        lines = [*gap, *lines, *gap, self._caption(step), *gap]
        return lines + self._curves(view, width, height - len(lines) - len(gap))

    def _caption(self, step: Step) -> Line:
        noisy, clean = (self.error_of(h, 0) or 0 for h in (step.hypothesis, self.clean_at(step.number)))
        caption = line(
            muted("error: "), learned(f"● {chance(noisy)}"), good(f"  ○ {chance(clean)}"), muted("  ◉ both")
        )
        if ruin := self.ruin(step.number):
            lost = _listed(self._lost(ruin.hypothesis))
            caption.append(bad(f"   ↯ the flipped label of draw {amount(ruin.number)} deleted {lost}"))
        return caption

    def _curves(self, view: View, width: int, height: int) -> list[Line]:
        curves: list[Curve] = [
            (lambda number: self.error_of(self.clean_at(number), 0), "○", "good"),
            (lambda number: self.error_of(self.trace.hypothesis_at(number), 0), "●", "learned"),
        ]
        steps = 50  # the axis grows with the run, because everything happens early
        while steps < view.step.number:
            steps *= 2
        return error_plot(curves, self.settings.epsilon, view, min(steps, self._draws + 1), width, height)


def _deleted(step: Step) -> list[Literal]:
    if isinstance(step.before, Conjunction) and isinstance(step.hypothesis, Conjunction):
        return sorted(set(step.before) - set(step.hypothesis))
    return []


def _listed(some: list[Literal]) -> str:
    return shortened(", ".join(map(repr, some)), 40)
