"""Words for a step of any learner. Lessons say more where they know what the learner is after."""

import re

import numpy as np

from noisepac.oracles.events import Counted, Queried, Shown, is_legal
from noisepac.predicates.predicate import Predicate
from noisepac_grader.text import plain
from noisepac_tui.drawing.numbers import amount, chance, counted
from noisepac_tui.drawing.plot import Scale
from noisepac_tui.drawing.spans import (
    Line,
    Span,
    bad,
    learned,
    length,
    line,
    muted,
    secret,
    shortened,
    strong,
)
from noisepac_tui.pictures.facts import written
from noisepac_tui.recording.steps import Ended, Entered, Output, Sample, Step, is_split

_MOST_COORDINATES = 40
_QUERY_WIDTH = 40  # so that the bands of short queries line up


def point(x: np.ndarray) -> str:
    if x.dtype.kind == "f":
        return f"({', '.join(f'{value:.3f}' for value in x.tolist())})"
    return "".join(map(str, x.tolist()))


def one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ⏎ ", plain(text[:300]).strip()).replace("\t", " ")


def asked(event: Counted) -> Predicate:
    """The query behind the three counts of Equation 5.2."""
    return event.predicates[1] | event.predicates[2]


def band(truth: float, tau: float, answer: float, reach: int = 5) -> Line:
    """The answer ● against the legal interval, whose middle ◆ is the truth."""
    cells = [secret(glyph) for glyph in f" ├{'─' * (reach - 1)}◆{'─' * (reach - 1)}┤ "]
    if is_legal(answer, truth, tau):
        cells[1 + Scale(-tau, tau).cell(answer - truth, 2 * reach + 1)] = learned("●")
    else:
        cells[0 if answer < truth else -1] = bad("✗")
    return cells


def query_line(chi: Predicate, tau: float, answer: float, truth: float | None) -> Line:
    spans = line(
        strong(f"Pr[{shortened(repr(chi), 90)}]"), f" ± {chance(tau)} → ", learned(chance(answer, 4))
    )
    if truth is None:
        return spans
    return [
        *spans,
        Span(" " * max(2, _QUERY_WIDTH - length(spans))),
        *band(truth, tau, answer),
        secret(f"truth {chance(truth, 4)}"),
    ]


def headline(step: Step, revealed: bool) -> Line:
    """The call and its result."""
    match event := step.event:
        case Queried():
            return query_line(event.predicate, event.tau, event.answer, event.truth if revealed else None)
        case Sample():
            return _sample_line(event, revealed)
        case Counted():
            what = f"X1, χ in X1, χ in X2 for χ = {asked(event)}" if is_split(event) else _counted(event)
            counts = ", ".join(map(amount, event.counts[:3])) + (", …" if len(event.counts) > 3 else "")
            return line("count ", strong(what), f" in {counted(event.m, 'example')} → ", learned(counts))
        case Shown():
            return (
                line(strong(one_line(event.note)))
                if event.note
                else line("show ", learned(written(event.hypothesis)))
            )
        case Entered():
            return line("call ", strong(event.call))
        case Output():
            return line(muted("print "), one_line(event.text))
        case Ended(problem=""):
            return line("return ", learned(one_line(written(event.returned))))
        case Ended():
            return line(bad("✗ stopped"))
    return []


def _counted(event: Counted) -> str:
    return repr(event.predicates[0]) if len(event.predicates) == 1 else f"{len(event.predicates)} predicates"


def _sample_line(sample: Sample, revealed: bool) -> Line:
    if sample.y is None:
        return line("draw ", strong(counted(sample.m, "unlabeled point")))
    if sample.is_single:
        x = shortened(point(sample.X[0, :_MOST_COORDINATES]), _MOST_COORDINATES - 1)
        spans = line("draw ", strong(f"x = {x}"), " label ", learned(f"b = {sample.ones}"))
        flip = f"  ↯ flipped: c(x) = {1 - sample.ones}"
    else:
        spans = line("draw ", strong(counted(sample.m, "example")), f", {amount(sample.ones)} labelled 1")
        flip = f"  ↯ {amount(sample.flips)} flipped"
    return [*spans, secret(flip)] if revealed and sample.flips else spans


def sentence(step: Step, revealed: bool) -> str:
    """What just happened."""
    changed = " The hypothesis changed." if step.hypothesis != step.before else ""
    match event := step.event:
        case Queried():
            return _about_query(event, revealed) + changed
        case Sample(is_single=True):
            noise = ", which noise flipped" if revealed and event.flips else ""
            return f"One fresh example came, with the label {event.ones}{noise}.{changed}"
        case Sample():
            return f"{counted(event.m, 'fresh draw')} came in one call. Press enter to see the rows.{changed}"
        case Counted():
            shares = ", ".join(chance(count / max(1, event.m)) for count in event.counts[:6])
            noun = "frequency is" if len(event.counts) == 1 else "frequencies are"
            return f"On these fresh examples the {noun} {shares}.{changed}"
        case Shown():
            return f"The learner shows where it stands.{changed}"
        case Entered():
            return "The grader calls your function."
        case Output():
            return "Your code printed this. Press enter to read all of it."
        case Ended():
            return plain(event.problem) or "The run is over."
    return "Press → to take a step, or space to play."


def ignored(sample: Sample, revealed: bool, learner: str) -> str:
    """For a learner that uses only the examples labelled 1, on one labelled 0."""
    harmless = "Noise hid a positive example, which does no harm. " if revealed and sample.flips else ""
    return f"{harmless}{learner} ignores examples labelled 0."


def _about_query(query: Queried, revealed: bool) -> str:
    low, high = chance(query.answer - query.tau, 4), chance(query.answer + query.tau, 4)
    if revealed and not query.legal:
        return f"This answer is illegal: it is {chance(abs(query.answer - query.truth))} from the truth."
    return f"STAT promises only that the true probability lies between {low} and {high}."


def details(step: Step) -> str:
    """What would not fit in a line."""
    parts = []
    match event := step.event:
        case Counted():
            parts += [f"{count:,} × {chi}" for chi, count in zip(event.predicates, event.counts, strict=True)]
        case Queried():
            parts.append(f"χ = {event.predicate}\nτ = {event.tau!r}\nanswer = {event.answer!r}")
        case Output():
            parts.append(event.text)
        case Shown():
            parts.append(event.note)
    if step.hypothesis:
        parts.append(f"\nh = {step.hypothesis}")
    return plain("\n".join(parts))
