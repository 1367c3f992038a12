"""Recognises a download's layout and accounts for each of its entries."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from noisepac_grader.errors import BadInput
from noisepac_grader.lms.downloads import blackboard, brightspace, canvas, gradescope, moodle
from noisepac_grader.lms.downloads.model import Attempt, Download, HandIn, Piece
from noisepac_grader.lms.downloads.source import Source, read_start
from noisepac_grader.lms.people import Person

FOLDER = "folder"
_STAFF_FILE = re.compile(r"(?i)(readme(\.\w+)?|index\.html|.*\.(csv|tsv|xlsx?|toml|md|ya?ml|log))")
_EXTENSION = re.compile(r"(?i)(?<=.)(\.ipynb|\.py|\.tar)?\.[a-z0-9]{1,5}$")
_RECEIPT_BYTES = 100_000


def survey(source: Source, ours: Collection[Path] = ()) -> Download:
    """Reads names and receipts, but no student's work. `ours` are the TA's files, wherever they lie."""
    root = source.path.resolve()
    inside = (path.resolve().relative_to(root) for path in ours if root in path.resolve().parents)
    entries = sorted(set(source.entries) - {path.parts[0] for path in inside})
    lms, pieces = _recognise(source, entries)
    if lms == FOLDER and len(pieces) == 1 and source.is_folder(only := pieces[0].entry):
        inner = source.inside(only)
        if _wraps_a_class(source, only, inner):
            return survey(inner, ours)
    if not pieces:
        raise BadInput(f"{source.path} holds no submissions: expected a file or folder for each student")
    others = sorted(set(entries) - {piece.entry for piece in pieces} - {gradescope.METADATA})
    unmatched = [entry for entry in others if not _is_staff_file(source, entry)]
    return Download(lms, source, _hand_ins(pieces), unmatched, sorted(set(others) - set(unmatched)))


def _wraps_a_class(source: Source, folder: str, inner: Source) -> bool:
    """Whether the only folder is the class, as when a folder is zipped, rather than its only student."""
    lms, pieces = _recognise(inner, inner.entries)
    zipped = source.path.is_file() and (folder == source.path.stem or len(pieces) > 1)
    return lms != FOLDER or zipped or folder.lower().endswith("submissions")


def _is_staff_file(source: Source, entry: str) -> bool:
    return not source.is_folder(entry) and bool(_STAFF_FILE.fullmatch(entry))


def _recognise(source: Source, entries: list[str]) -> tuple[str, list[Piece]]:
    if gradescope.METADATA in entries:
        with source.open(gradescope.METADATA) as metadata:
            return "Gradescope", gradescope.pieces(metadata)

    def receipt(entry: str) -> str:
        return read_start(source, entry, _RECEIPT_BYTES).decode("utf-8-sig", errors="replace")

    layouts = {
        "Moodle": moodle.pieces(entries),
        "Brightspace": brightspace.pieces(entries),
        "Blackboard": blackboard.pieces(entries, receipt),
        "Canvas": canvas.pieces([entry for entry in entries if not source.is_folder(entry)]),
    }
    work = [entry for entry in entries if not _is_staff_file(source, entry)]
    lms = max(layouts, key=lambda name: len(layouts[name]))
    if layouts[lms] and 2 * len(layouts[lms]) >= len(work):
        return lms, layouts[lms]
    return FOLDER, [
        Piece(entry, Person(entry), "")
        if source.is_folder(entry)
        else Piece(entry, Person(_EXTENSION.sub("", entry)), entry)
        for entry in work
    ]


def _hand_ins(pieces: list[Piece]) -> list[HandIn]:
    people: dict[str, Person] = {}
    grouped: dict[str, dict[str, list[Piece]]] = defaultdict(lambda: defaultdict(list))
    for piece in sorted(pieces, key=lambda piece: piece.entry):
        people.setdefault(piece.person.id, piece.person)
        grouped[piece.person.id][piece.attempt].append(piece)
    teams = defaultdict(list)
    for student in sorted(grouped):
        attempts = [_attempt(together) for together in grouped[student].values()]
        attempts.sort(key=lambda attempt: attempt.time.timestamp() if attempt.time else 0)
        sharing = tuple(attempts), "" if any(attempt.entries for attempt in attempts) else student
        teams[sharing].append(people[student])
    return [HandIn(tuple(members), attempts) for (attempts, _), members in teams.items()]


def _attempt(pieces: list[Piece]) -> Attempt:
    entries = tuple({piece.entry: piece.name for piece in pieces if piece.name is not None}.items())
    return Attempt(entries, pieces[0].time, any(piece.marked_late for piece in pieces))
