"""Canvas: `<name>_[LATE_]<user id>_<attachment id>_<file name>`."""

import re
from collections import Counter
from typing import NamedTuple

from noisepac_grader.lms.downloads.model import Piece
from noisepac_grader.lms.people import Person

_ANONYMOUS = re.compile(r"(?P<slug>)(?P<late>LATE_)?anon_(?P<user>[^_]+)_(?:(?P<file_id>\d+)_)?(?P<name>.+)")
_AFTER_SLUG = re.compile(
    r"_(?P<late>(?:LATE|late)_)?(?P<user>[0-9]+)_(?:(?P<file_id>[0-9]+)_|(?=(?:text|link)\.html$))(?P<name>.+)",
    re.DOTALL,
)


class _Reading(NamedTuple):
    slug: str
    late: bool
    user: str
    file_id: str
    name: str


def pieces(entries: list[str]) -> list[Piece]:
    readings = {entry: found for entry in entries if (found := _readings(entry))}
    certain = [found[0] for found in readings.values() if len(found) == 1]
    user_digits = _usual_length([reading.user for reading in certain])
    file_digits = _usual_length([reading.file_id for reading in certain])

    def oddness(reading: _Reading) -> int:
        """A team's name may end in digits and a file's may start with them, but a site's ids look alike."""
        lengths = ((len(reading.user), user_digits), (len(reading.file_id), file_digits))
        return sum(abs(length - usual) for length, usual in lengths if length and usual)

    chosen = {entry: min(found, key=oddness) for entry, found in readings.items()}
    # In `hw_2_2031_ada.py` and `hw_2_2031_bob.py` the numbers are no ids: they do not tell files apart.
    distinct_files = {(reading.user, reading.file_id) for reading in chosen.values()}
    slugs_of_users = Counter(user for user, _ in {(each.user, each.slug) for each in chosen.values()})
    if 2 * len(distinct_files) <= len(chosen) or any(count > 1 for count in slugs_of_users.values()):
        return []
    return [
        Piece(entry, Person(reading.user, reading.slug), reading.name, marked_late=reading.late)
        for entry, reading in chosen.items()
    ]


def _readings(entry: str) -> list[_Reading]:
    """Every way to split the name, from the left."""
    anonymous = _ANONYMOUS.fullmatch(entry)
    if anonymous and (anonymous["file_id"] or anonymous["name"] in ("text.html", "link.html")):
        return [_reading("", anonymous)]
    found = [
        _reading(entry[: gap.start()], rest)
        for gap in re.finditer("_", entry[:300])
        if (rest := _AFTER_SLUG.fullmatch(entry, gap.start()))
    ]
    return [reading for reading in found if reading.late][:1] or found


def _reading(slug: str, rest: re.Match[str]) -> _Reading:
    return _Reading(slug, bool(rest["late"]), rest["user"], rest["file_id"] or "", rest["name"])


def _usual_length(ids: list[str]) -> int:
    lengths = Counter(len(each) for each in ids if each)
    return max(lengths, key=lambda length: (lengths[length], length), default=0)
