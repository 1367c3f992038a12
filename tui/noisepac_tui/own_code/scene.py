"""One trial of the user's code, as the grader runs it."""

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from noisepac import Instance
from noisepac.oracles import events
from noisepac.oracles.examples import Examples
from noisepac_grader.checks.definition import describe_case
from noisepac_grader.judging.events import At, Called, Printed
from noisepac_grader.judging.trial import TrialResult
from noisepac_grader.results import Outcome
from noisepac_grader.text import plain
from noisepac_tui.drawing.numbers import chance
from noisepac_tui.drawing.spans import Line, Span, bad, clipped, good, line, paragraphs, shortened
from noisepac_tui.own_code.gallery import Gallery
from noisepac_tui.own_code.workbench import Choice, Workbench
from noisepac_tui.pictures.narration import one_line
from noisepac_tui.recording.scene import Scene, View
from noisepac_tui.recording.sources import Source
from noisepac_tui.recording.steps import Ended, Entered, Frame, Output, Stack, Started, recorded


class _Call(NamedTuple):
    number: int
    gallery: Gallery
    epsilon: float | None
    has_examples: bool


class CodeScene(Scene):
    picture_title = "Your run"

    def __init__(self, bench: Workbench, choice: Choice) -> None:
        super().__init__()
        self.choice, self._bench, self.title = choice, bench, choice.exercise.id
        self.idea = plain(f"What the check {choice.check.name} asks: {choice.check.promise}")
        self.programs, self._why_not = bench.programs(choice.exercise)
        self.result: TrialResult | None = None
        self._calls: list[_Call] = []
        self._asking: Stack = ()
        self.program = self.programs[choice.answer % len(self.programs)] if self.programs else None
        self._replay = bench.replay(choice, self.program) if self.program else None
        texts = (
            self.program.sources if self.program else {"what the starter gives you": choice.exercise.starter}
        )
        self.sources = {name: Source(one_line(name), text) for name, text in texts.items()}
        self.opening = self._definition(choice.exercise.functions[0])

    def _definition(self, function: str) -> Frame:
        modules = self.program.modules.values() if self.program else ()
        found = [each for module in modules for each in module.statements if function in each.binds]
        defined = [each for each in found if "def " in each.text] or found
        return (
            Frame(defined[-1].filename, defined[-1].line) if defined else Frame(next(iter(self.sources)), 1)
        )

    def perform(self, pause: Callable[[], None]) -> None:
        if not self._replay:
            return self.trace.add(Ended(problem=self._why_not))

        def watch(event: events.Event | Called | At | Printed) -> None:
            self._record(event)
            pause()

        result = self.result = self._bench.run(self._replay, watch)
        return self.trace.add(Ended(result.returned), self._crash_site(result.traceback) or self._nearby())

    def interrupt(self) -> None:
        if self._replay:
            self._replay.stop()

    def _record(self, event: events.Event | Called | At | Printed) -> None:
        trace = self.trace
        if isinstance(event, At):
            self._asking = (Frame(event.file, event.line),) if event.file in self.sources else ()
        elif isinstance(event, Printed):
            trace.add(Output(event.text), self._nearby())
        elif isinstance(event, Called):
            epsilon = event.arguments.get("epsilon")
            has_examples = any(isinstance(value, Examples) for value in event.arguments.values())
            gallery = Gallery(self, event.instance, event.arguments)
            self._calls.append(
                _Call(len(trace), gallery, epsilon if isinstance(epsilon, float) else None, has_examples)
            )
            if len(self._calls) > 1:
                trace.start_section()
            trace.add(Entered(_written_call(event)), (self._definition(event.function),))
        elif isinstance(event, events.Counted) and self._calls and not self._calls[-1].has_examples:
            trace.spend(event.m)  # drawn by a STAT that is estimated, out of the learner's sight
        else:
            if isinstance(event, events.Shown) and event.note:
                trace.start_section()
            step = recorded(event)
            if self._calls:
                self._calls[-1].gallery.note(len(trace), step)
            trace.add(step, self._asking)

    def _nearby(self) -> Stack:
        """For a step whose line is unknown: keeps the listing where it was, with nothing marked."""
        return tuple(frame._replace(marked=False) for frame in self._asking)

    def _crash_site(self, traceback: str) -> Stack:
        places = re.findall(r'^  File "(.*)", line (\d{1,9})', traceback, re.MULTILINE)
        return tuple(Frame(file, int(number)) for file, number in places if file in self.sources)[-1:]

    def _call_at(self, number: int) -> _Call | None:
        """Before the first call, the first call: its instance is already fixed."""
        i = bisect_right(self._calls, number, key=lambda call: call.number)
        return self._calls[max(0, i - 1)] if self._calls else None

    def problem(self, number: int) -> tuple[Instance | None, float | None]:
        call = self._call_at(number)
        return (call.gallery.instance, call.epsilon) if call else (None, None)

    def setup(self, revealed: bool) -> str:
        choice = self.choice
        trial = "replayed trial" if choice.number is None else f"trial {choice.number + 1}"
        outcome = f"{self._verdict().text} · " if self.result else ""
        return one_line(f"{outcome}{choice.check.name} · {trial} · {describe_case(choice.case)}".rstrip(" ·"))

    def _verdict(self) -> Span:
        outcome = self.result.outcome if self.result else Outcome.MISSING
        return good(f"✓ {outcome}") if outcome == Outcome.PASSED else bad(f"✗ {outcome}")

    def _result_at(self, view: View) -> TrialResult | None:
        return self.result if isinstance(view.step.event, Ended) else None

    def headline(self, view: View) -> Line:
        if not (result := self._result_at(view)):
            return super().headline(view)
        return line(self._verdict(), "  ", *(super().headline(view) if result.returned is not None else ()))

    def sentence(self, view: View) -> str:
        if isinstance(view.step.event, Started):
            return self._introduction()
        if not (result := self._result_at(view)):
            return super().sentence(view)
        if result.outcome != Outcome.PASSED:
            return f"{one_line(result.seen)} (enter opens the whole report)"
        words = ["This trial passed."]
        if measure := result.measure:
            limit = f"{measure.limit_name} = {chance(measure.limit)}"
            words.append(f"The {measure.name} was {chance(measure.value)}, within {limit}.")
        return " ".join([*words, "Press a for another trial, or r to repeat it hundreds of times."])

    def _introduction(self) -> str:
        if self._why_not:
            return "There is nothing to run yet. Save your answer and it runs at once."
        words = ["Press → to step through your code, or end for the verdict. Saving reruns it."]
        if len(self.programs) > 1:
            words.append(f"{len(self.programs)} answers were found; v opens the next.")
        return " ".join([*words, self.idea])

    def details(self, view: View) -> str:
        if not (result := self._result_at(view)):
            return super().details(view)
        parts = (
            result.seen,
            result.hint and f"Hint: {result.hint}",
            result.traceback,
            result.instance,
        )
        return plain(
            "\n\n".join([*filter(None, parts), f"Replay it with --replay {self.choice.trial.token}"])
        )

    def picture(self, view: View, width: int, height: int) -> list[Line]:
        if self._why_not:
            return clipped(paragraphs(plain(self._why_not), width, "bad"), width, height)
        report: list[Line] = []
        if result := self._result_at(view):
            report += paragraphs(plain(result.traceback), width, "bad") if result.traceback else []
            report += paragraphs(plain(f"Hint: {result.hint}"), width, "strong") if result.hint else []
            report = report[-height:]
        room, call = height - len(report), self._call_at(view.step.number)
        return (call.gallery.picture(view, width, room)[:room] if call and room > 4 else []) + report


def _written_call(call: Called) -> str:
    arguments = [
        f"{name}={shortened(f'{value:.6g}', 12)}" if isinstance(value, int | float) else name
        for name, value in call.arguments.items()
    ]
    return f"{call.function}({', '.join(arguments)})"
