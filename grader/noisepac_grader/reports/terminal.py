"""A result as text, for the terminal, for pytest and for Gradescope."""

import os
import shlex
import shutil
import subprocess
import textwrap
from pathlib import Path

import click

from noisepac_grader.results import CheckResult, ExerciseResult, Histogram, Outcome, Result
from noisepac_grader.text import plain

_BAR = 24
_LABEL = 10
_COLOURS = {"passed": "green", "failed": "red", "error": "red", "missing": "yellow"}


def replay_command(submission: Path | str, course_file: Path | None) -> str:
    """The command that a replay token completes."""
    words = [
        "noisepac-tui",
        str(submission),
        *(["--course", str(course_file)] if course_file else []),
        "--replay",
    ]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def report(result: Result, replay: str) -> str:
    """Styled with colours, which click drops when the output is not a terminal."""
    width = min(110, max(60, shutil.get_terminal_size().columns - 1))
    lines = [_field("Note", note, width) for note in result.notes]
    for exercise in result.exercises:
        lines += _exercise_lines(exercise, replay, width)
    if result.confinement == "none":
        lines += ["", "This was a practice run in a plain child process: this machine cannot confine code."]
    if result.score is None:
        lines += ["", click.style("Not graded: see the checks marked with ? above.", bold=True)]
    else:
        lines += ["", click.style(f"Total: {_marks(result.score, result.max_score)}", bold=True)]
    return "\n".join(lines).lstrip("\n")


def _exercise_lines(exercise: ExerciseResult, replay: str, width: int) -> list[str]:
    checks = exercise.checks
    trials = sum(check.trials for check in checks)
    heading = f"{_marks(exercise.score, exercise.max_score):>9}  {exercise.id:<16}"
    if all(check.outcome == Outcome.PASSED and not check.message for check in checks):
        extent = f"{_count(len(checks), 'check')}, {_count(trials, 'trial')}"
        lines = [f"{_sign(checks[0])} {click.style(heading, bold=True)} {extent}"]
        return lines + [_field("Note", note, width, indent=4) for note in exercise.notes]
    worst = min(checks, key=lambda check: (check.score is not None, check.outcome == Outcome.PASSED))
    heading = f"{_sign(worst)} {click.style(heading, bold=True)}"
    if all(check.outcome == Outcome.MISSING and check.message == checks[0].message for check in checks):
        return [f"{heading} {worst.outcome}", _field("", worst.message, width, indent=4)]
    lines = ["", f"{heading} {plain(exercise.title)}"]
    lines += [_field("Note", note, width, indent=4) for note in exercise.notes]
    explained: dict[str, str] = {}
    for check in checks:
        lines.append(
            f"  {_sign(check)} {check.name}: {check.outcome}, {_marks(check.score, check.max_score)}"
        )
        # A root cause is told once.
        cause = check.traceback if check.outcome != Outcome.WRONG_ANSWER else check.hint
        first = explained.setdefault(cause or check.message, check.name)
        if check.message and first != check.name:
            lines.append(_field("", f"The cause looks the same as in {first}.", width, indent=6))
            lines += [_field("Replay", f"{replay} {check.replay}", 0, indent=6)] if check.replay else []
        elif check.message:
            lines.append(explanation(check, replay, width, indent=6))
    return [*lines, ""]


def explanation(check: CheckResult, replay: str, width: int = 100, indent: int = 0) -> str:
    fields = [
        ("Promised", check.promise, width),
        ("Seen", check.message, width),
        ("", _plot(check.histogram) if check.histogram else "", 0),
        ("Smallest" if check.failures > 1 else "Instance", check.instance, width),
        ("Where", check.traceback, 0),
        ("Printed", check.output, 0),
        ("Hint", check.hint, width),
        ("Replay", f"{replay} {check.replay}" if check.replay else "", 0),
    ]
    return "\n".join(_field(label, text, wrap, indent) for label, text, wrap in fields if text.strip())


def _field(label: str, text: str, width: int, indent: int = 0) -> str:
    """The text beside its label, wrapped unless `width` is 0. No line of it can pose as one of ours."""
    lines = plain(text).rstrip().split("\n")
    if width:
        lines = [part for line in lines for part in textwrap.wrap(line, width - indent - _LABEL)]
    return " " * indent + label.ljust(_LABEL) + ("\n" + " " * (indent + _LABEL)).join(lines)


def _plot(histogram: Histogram) -> str:
    counts, within = histogram.counts, histogram.bins_within_limit
    last = max(i for i, count in enumerate(counts) if count)
    rows = [f"{histogram.measure} in each trial"]
    for i, count in enumerate(counts[: last + 1]):
        if i == within:
            rows.append(f"{'':>11} ---- {histogram.limit_name} = {histogram.limit:.3g} ----")
        edge = (
            f"> {i * histogram.width:.3g}" if i == len(counts) - 1 else f"<= {(i + 1) * histogram.width:.3g}"
        )
        rows.append(f"{edge:>11} |{'#' * -(-_BAR * count // max(counts))} {count or ''}".rstrip())
    return "\n".join(rows)


def _sign(check: CheckResult) -> str:
    sign = "?" if check.score is None else {"passed": "✓", "missing": "–"}.get(check.status, "✗")
    return click.style(sign, fg=_COLOURS[check.status], bold=True)


def _marks(score: float | None, maximum: float) -> str:
    return f"{'?' if score is None else format(round(score, 2), 'g')} / {round(maximum, 2):g}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
