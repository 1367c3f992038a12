from datetime import UTC, datetime

import pytest

from noisepac_grader.lms.tables import as_text, cell_text, parse_number
from noisepac_grader.lms.times import parse_time


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "a;=1+1", "a\n=1", '"=1'])
def test_a_formula_is_written_as_text_and_read_back(text):
    assert "'" in as_text(text) and cell_text(as_text(text)) == text


def test_ordinary_names_are_unchanged_and_escapes_are_spelled_out():
    assert as_text("Zoë O'Example-Sample") == "Zoë O'Example-Sample"
    assert as_text("\x1b[2J\r=1") == "\\x1b[2J\\r=1"


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("7,5", 7.5),
        (" 7.50 ", 7.5),
        ("1,000.25", 1000.25),
        ("−2", -2),
        ("nan", None),
        ("1e3", None),
        ("1 2", None),
    ],
)
def test_numbers(cell, number):
    assert parse_number(cell) == number


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2031-03-04 23:58:07.120000000 Z", datetime(2031, 3, 4, 23, 58, 7, 120000, UTC)),
        ("2031-03-04 15:58:00 -0800", datetime(2031, 3, 4, 23, 58, tzinfo=UTC)),
        ("2031-03-04 23:58:00 UTC", datetime(2031, 3, 4, 23, 58, tzinfo=UTC)),
        ("Tuesday, 4 March 2031, 11:58 PM", datetime(2031, 3, 4, 23, 58)),
        ("2031/03/04 23:58", datetime(2031, 3, 4, 23, 58)),
        ("14.03.2031 23:58", datetime(2031, 3, 14, 23, 58)),
        ("03/04/2031 23:58", None),
        ("4 March 23:58", None),
        ("2031-03-04", None),
        ("2031-03-04 23:58 XYZ", None),
    ],
)
def test_a_time_is_read_only_if_it_has_one_meaning(text, moment):
    assert parse_time(text) == moment
