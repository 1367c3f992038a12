"""The late penalty, for courses that ask for one."""

import math
from datetime import datetime

from noisepac_grader.course import Late
from noisepac_grader.errors import BadInput

_DAY = 24 * 60 * 60


def days_late(late: Late, handed_in: datetime, extension_days: float = 0) -> int:
    """Started days after the deadline, grace and extension. A time with no zone is in the deadline's."""
    if handed_in.tzinfo is None:
        handed_in = handed_in.replace(tzinfo=late.due.tzinfo)
    elif late.due.tzinfo is None:
        raise BadInput(
            "the submissions' times have a time zone, so `due` in the course file needs one too, "
            f"as in {late.due.isoformat()}-05:00"
        )
    seconds = (handed_in - late.due).total_seconds() - 60 * late.grace_minutes - _DAY * extension_days
    return max(0, math.ceil(seconds / _DAY))


def percent_lost(late: Late, days: int) -> float:
    return min(100.0, days * late.percent_per_day)
