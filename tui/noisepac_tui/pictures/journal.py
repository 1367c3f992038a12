"""The moves of Be the learner, oldest first."""

from noisepac.oracles.events import Queried
from noisepac_tui.drawing.numbers import chance, counted, is_within
from noisepac_tui.drawing.spans import (
    Line,
    Span,
    good,
    learned,
    line,
    muted,
    paragraphs,
    secret,
    strong,
    wrapped,
)
from noisepac_tui.games.learner import LearnerGame, Move
from noisepac_tui.pictures.facts import verdict, written
from noisepac_tui.pictures.narration import point, query_line
from noisepac_tui.recording.steps import Sample


def journal(game: LearnerGame, width: int) -> list[Line]:
    n, eta = game.settings.n, game.settings.eta
    opening = (
        f"The target is a secret AND of some of x0 to x{n - 1} and their negations. Find it.\n\n"
        f"You can draw examples, but each label is flipped with probability {eta:g}. Or you can ask STAT "
        "for the probability of a formula in the bits and the true label b. For instance, if x0 is in "
        "the target, how often can ~x0 & b hold?\n\nName a hypothesis at any time to learn its true error.\n"
    )
    lines = paragraphs(opening, width)
    for move in game.moves:
        lines += [row for spans in _written(move, game) for row in wrapped(spans, width, 14)]
    return lines


def _written(move: Move, game: LearnerGame) -> list[Line]:
    if isinstance(move, Queried):
        asked = query_line(move.predicate, move.tau, move.answer, move.truth if game.revealed else None)
        low, high = max(0, move.answer - move.tau), min(1, move.answer + move.tau)
        meaning = muted(f"  so the truth is in [{chance(low)}, {chance(high)}]" * (not game.revealed))
        return [line("ask  ", *asked, meaning)]
    if isinstance(move, Sample):
        heading = line("draw ", strong(counted(move.m, "example")), ", with x0 on the left")
        return [heading, *(_labelled(move, label, game.revealed) for label in (1, 0))]
    named = line(
        "name ", learned(f"h = {written(move.h)}  "), verdict("error", move.error, "ε", game.settings.epsilon)
    )
    won = line(good("You have learned it. Press ctrl+n for a new target."))
    return [named, won] if is_within(move.error, game.settings.epsilon) else [named]


def _labelled(sample: Sample, label: int, revealed: bool) -> Line:
    assert sample.y is not None and sample.flipped is not None
    chosen = sample.y == label
    rows = sorted(zip(map(point, sample.X[chosen]), sample.flipped[chosen], strict=True))
    points = [secret(f"{x}↯ ") if flipped and revealed else Span(f"{x}  ") for x, flipped in rows]
    return line(learned(f"  labelled {label}: "), *points)
