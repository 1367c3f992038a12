"""Brightspace: `<user>-<assignment> - <name> - Mar 4, 2031 1158 PM`, a folder for each attempt."""

import re

from noisepac_grader.lms.downloads.model import Piece
from noisepac_grader.lms.people import Person
from noisepac_grader.lms.times import parse_time

_ENTRY = re.compile(
    r"(?P<id>[0-9]+)-[0-9]+ - (?P<who>.+?) - (?P<when>(?:(?! - ).)*\d{4}(?:(?! - ).)*)(?: - (?P<name>.+))?"
)
_CLOCK = re.compile(r"(?<=\s)(\d{1,2})[:_\uf03a]?(\d\d)(?=\s*(?:[AaPp]\.?[Mm]\.?)?$)")


def pieces(entries: list[str]) -> list[Piece]:
    return [
        Piece(
            entry,
            Person(found["id"], found["who"]),
            found["name"] or "",
            attempt=found["when"],
            time=parse_time(_CLOCK.sub(r"\1:\2", " ".join(found["when"].split()))),
        )
        for entry in entries
        if (found := _ENTRY.fullmatch(entry))
    ]
