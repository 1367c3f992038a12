"""Reads the dates and times that people and LMSs write."""

import re
import warnings
from contextlib import suppress
from datetime import datetime


def parse_time(text: str) -> datetime | None:
    """The moment that the text names; None if it leaves out the day or the hour, or can be read two ways."""
    text = text.strip()
    if not re.search(r"\d:\d\d", text) or len(text) > 100:
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(text)

    from dateutil import parser

    year_first = bool(re.match(r"\d{4}", text))
    try:
        with warnings.catch_warnings(action="error"):  # an unknown zone's name is only warned about
            first = parser.parse(text, default=datetime(2000, 1, 1))
            second = parser.parse(text, default=datetime(2004, 3, 3), dayfirst=not year_first)
    except (ValueError, OverflowError, Warning):
        return None
    return datetime.fromisoformat(first.isoformat()) if first == second else None
