"""Gradescope: a folder for each submission, and submission_metadata.yml, which says whose it is."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from noisepac_grader.errors import BadInput
from noisepac_grader.lms.downloads.model import Piece
from noisepac_grader.lms.people import Person
from noisepac_grader.lms.times import parse_time

METADATA = "submission_metadata.yml"
_MAX_DEPTH = 200


def pieces(metadata: IO[bytes]) -> list[Piece]:
    times: dict[str, str] = {}
    submitters: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for path, value in _scalars(metadata):
        match path:
            case (folder, ":created_at"):
                times[folder] = value
            case (folder, ":submitters", position, field):
                submitters[folder, position][field] = value.strip()
    emails_of_ids = defaultdict(set)
    for fields in submitters.values():
        emails_of_ids[fields.get(":sid", "")].add(fields.get(":email", ""))
    found = []
    for (folder, _), fields in submitters.items():
        sid, email = fields.get(":sid", ""), fields.get(":email", "")
        # Students may type their own id, so one that two accounts share identifies neither.
        ids = [each for each in (sid if len(emails_of_ids[sid]) == 1 else "", email) if each] or [folder]
        person = Person(ids[0], fields.get(":name", ""), tuple(ids[1:]))
        found.append(Piece(folder, person, "", attempt=folder, time=parse_time(times.get(folder, ""))))
    return found


def _scalars(stream: IO[bytes]) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each value as text, with the keys and positions above it. The file holds every past result, so
    it is read as a stream of events and never built in memory."""
    import yaml

    path: list[str | int | None] = []  # in a mapping the key, or None before one; in a list the position
    anchors: dict[str | None, str] = {}
    try:
        for event in yaml.parse(stream, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                path.append(None if isinstance(event, yaml.MappingStartEvent) else 0)
                if len(path) > _MAX_DEPTH:
                    raise ValueError(f"it is nested more than {_MAX_DEPTH} deep")
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                path.pop()
            elif isinstance(event, yaml.ScalarEvent | yaml.AliasEvent) and path:
                if isinstance(event, yaml.ScalarEvent):
                    binary = (event.tag or "").endswith("binary")
                    text = base64.b64decode(event.value).decode(errors="replace") if binary else event.value
                    anchors[event.anchor] = "" if not event.style and text in ("~", "null") else text
                text = anchors.get(event.anchor, "")
                if path[-1] is None:
                    path[-1] = text
                    continue
                if len(path) <= 4:
                    yield tuple(map(str, path)), text
            if path:
                path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"{METADATA} in the download cannot be read: {error}") from error
