"""Canvas: `<name>_[LATE_]<user id>_<attachment id>_<file name>`."""

import re
from collections import Counter
from typing import NamedTuple

from noisepac_grader.lms.downloads.model import Piece
from noisepac_grader.lms.people import Person

_FILE = r"_(?:(?P<file_id>[0-9]+)_|(?=(?:text|link)\.html$))(?P<name>.+)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[^_]+){_FILE}", re.DOTALL)
_AFTER_SLUG = re.compile(rf"_(?P<late>(?:LATE|late)_)?(?P<user>[0-9]+){_FILE}", re.DOTALL)


class _Reading(NamedTuple):
    slug: str
    late: bool
    user: str
    file_id: str
    name: str


def pieces(entries: list[str]) -> list[Piece]:
    leftmost = {entry: reading for entry in entries if (reading := _read(entry))}
    lengths = Counter(map(len, {reading.user for reading in leftmost.values()}))
    usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
    chosen = {entry: _past_team_number(entry, reading, usual) for entry, reading in leftmost.items()}
    # In `hw_2_2031_ada.py` and `hw_2_2031_cy.py` the numbers are no ids: they tell nothing apart.
    files = {(each.user, each.file_id) for each in chosen.values()}
    people = {(each.user, each.slug) for each in chosen.values()}
    if 2 * len(files) <= len(chosen) or 2 * len(dict(people)) <= len(people):
        return []
    return [
        Piece(entry, Person(reading.user, reading.slug), reading.name, marked_late=reading.late)
        for entry, reading in chosen.items()
    ]


def _read(entry: str) -> _Reading | None:
    """From the left, because the student chooses the right-hand end and could name a classmate there."""
    found = _ANONYMOUS.fullmatch(entry) or _AFTER_SLUG.search(entry)
    return _reading(entry, found) if found else None


def _past_team_number(entry: str, reading: _Reading, usual_digits: int) -> _Reading:
    """In `team_7_40217_9915530_a.py` the 7 belongs to the name: it is far shorter than the site's ids."""
    if len(reading.user) > 2 or usual_digits < 4:
        return reading
    found = _AFTER_SLUG.match(entry, len(f"{reading.slug}_{reading.user}"))
    return _reading(entry, found) if found and len(found["user"]) == usual_digits else reading


def _reading(entry: str, found: re.Match[str]) -> _Reading:
    return _Reading(
        entry[: found.start()], bool(found["late"]), found["user"], found["file_id"] or "", found["name"]
    )
