from datetime import datetime

import pytest

from noisepac_grader.batch.late import days_late, percent_lost
from noisepac_grader.course import Late
from noisepac_grader.errors import BadInput

LATE = Late(datetime.fromisoformat("2031-03-04T23:00-05:00"), percent_per_day=30, grace_minutes=15)


@pytest.mark.parametrize(
    ("handed_in", "extension", "days"),
    [
        ("2031-03-01T12:00", 0, 0),
        ("2031-03-04T23:15:00", 0, 0),
        ("2031-03-04T23:15:01", 0, 1),
        ("2031-03-05T04:10Z", 0, 0),
        ("2031-03-05T23:16", 0, 2),
        ("2031-03-05T23:16", 1.5, 0),
    ],
)
def test_each_started_day_counts(handed_in, extension, days):
    assert days_late(LATE, datetime.fromisoformat(handed_in), extension) == days


def test_no_more_than_everything_is_lost():
    assert [percent_lost(LATE, days) for days in (0, 2, 4)] == [0, 60, 100]


def test_the_deadlines_zone_is_never_guessed():
    with pytest.raises(BadInput, match="needs one too"):
        days_late(Late(datetime(2031, 3, 4), 10), datetime.fromisoformat("2031-03-04T01:00Z"))
