"""The course's late penalty, from Gradescope's record of when the work was handed in."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from noisepac_grader.batch.late import days_late, percent_lost
from noisepac_grader.course import Late

_Time = Annotated[datetime, Meta(tz=True)]


class _Assignment(Struct):
    due_date: _Time | None = None


class _User(Struct):
    assignment: _Assignment | None = None  # with this student's extension; not in Gradescope's documentation


class _Metadata(Struct):
    created_at: _Time
    assignment: _Assignment | None = None
    users: list[_User] = []


class Lateness(NamedTuple):
    percent: float = 0
    note: str = ""


def lateness(late: Late | None, metadata_file: Path) -> Lateness:
    if late is None:
        return Lateness()
    try:
        metadata = msgspec.json.decode(metadata_file.read_bytes(), type=_Metadata)
    except (OSError, ValueError):
        return Lateness(note="The time of handing in is unknown, so nothing is deducted for lateness.")
    days = days_late(late, metadata.created_at, _extension(metadata) / timedelta(days=1))
    if not (percent := percent_lost(late, days)):
        return Lateness()
    return Lateness(percent, f"Handed in {days} day{'s' * (days > 1)} late: the total is {percent:g}% lower.")


def _extension(metadata: _Metadata) -> timedelta:
    """The longest that any member of the group has."""
    if not (due := metadata.assignment and metadata.assignment.due_date):
        return timedelta()
    own = [user.assignment.due_date for user in metadata.users if user.assignment]
    return max([due, *filter(None, own)]) - due
