"""Moodle: `<name>_<participant id>_assignsubmission_<plugin>`, as a folder or before a file's name."""

import re

from noisepac_grader.lms.downloads.model import Piece
from noisepac_grader.lms.people import Person

_ENTRY = re.compile(
    r"(?P<who>.*?)_(?:(?P<id>[0-9]+)_)?assignsubmission_[a-z0-9]+(?:_(?P<name>.*))?", re.DOTALL
)


def pieces(entries: list[str]) -> list[Piece]:
    return [
        Piece(entry, Person(found["id"] or found["who"], found["who"]), found["name"] or "")
        for entry in entries
        if (found := _ENTRY.fullmatch(entry))
    ]


def feedback_path(person: Person) -> str:
    """Where Moodle's import of feedback files looks for this participant's page."""
    name = " ".join(re.findall(r"[^\W_]+", person.name))[:80] or "Participant"
    return f"{name}_{person.id}_assignsubmission_file/feedback.html"
