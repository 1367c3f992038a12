"""A bulk download, whichever LMS it came from."""

from dataclasses import dataclass
from datetime import datetime

from noisepac_grader.lms.downloads.source import Source
from noisepac_grader.lms.people import Person


@dataclass(frozen=True)
class Piece:
    """What a layout makes of one top-level file or folder of the download."""

    entry: str
    person: Person
    name: str | None = None  # the student's own name for a file; None if the entry is not their work
    attempt: str = ""  # pieces with the same value were handed in together
    time: datetime | None = None
    marked_late: bool = False


@dataclass(frozen=True)
class Attempt:
    entries: tuple[tuple[str, str], ...]  # each entry of the download, with its name in the submission
    time: datetime | None
    marked_late: bool


@dataclass(frozen=True)
class HandIn:
    """All that one student or team handed in. The attempts are in order if each has a time."""

    people: tuple[Person, ...]
    attempts: tuple[Attempt, ...]

    @property
    def key(self) -> str:
        return "\n".join(person.id for person in self.people)


@dataclass(frozen=True)
class Download:
    lms: str
    source: Source
    hand_ins: list[HandIn]
    unmatched: list[str]  # entries that belong to nobody
    ignored: list[str]  # entries that are plainly not a submission
