"""Whose marks moved since the last finished run."""

from collections.abc import Mapping

from noisepac_grader.batch.store import Published, Status
from noisepac_grader.lms.tables import format_number


def moved(
    before: Mapping[str, Published], after: Mapping[str, Published], labels: Mapping[str, str]
) -> list[str]:
    lines = []
    for student, old in before.items():
        if change := _change(old, after.get(student)):
            lines.append(f"{labels.get(student, student)}: {change}")
    return lines


def _change(old: Published, new: Published | None) -> str:
    if new is None:
        return "" if old.total is None else f"{_shown(old)} → no longer in the download"
    if old.status is not Status.GRADED or new.status is not Status.GRADED:
        return "" if old.status is new.status else f"{_shown(old)} → {_shown(new)}"
    parts = [
        f"{name} {format_number(old.scores[name])} → {format_number(score)}"
        for name, score in new.scores.items()
        if old.scores.get(name, score) != score
    ]
    # A new exercise changes everyone's total, and that is no news.
    if not parts and (old.total == new.total or old.scores.keys() != new.scores.keys()):
        return ""
    return f"{_shown(old)} → {_shown(new)}" + (
        f" ({', '.join(parts)})" if parts and len(new.scores) > 1 else ""
    )


def _shown(marks: Published) -> str:
    return marks.status if marks.total is None else format_number(marks.total)
