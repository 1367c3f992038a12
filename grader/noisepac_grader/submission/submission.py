"""A student's files, parsed once and asked for one exercise's answers at a time."""

import ast
import hashlib
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from noisepac_grader.errors import Unreadable
from noisepac_grader.loading.program import Program
from noisepac_grader.submission.analysis.helpers import Helpers
from noisepac_grader.submission.analysis.script import Script
from noisepac_grader.submission.answers import Missing, find_programs
from noisepac_grader.submission.archives import safe_name
from noisepac_grader.submission.files import (
    Collector,
    code_kind,
    is_zip,
    read_files,
    unpack,
    walk,
    why_closed,
)
from noisepac_grader.submission.neighbours import read_with_neighbours
from noisepac_grader.submission.parsing.documents import (
    MAX_SYMBOLS,
    Document,
    check_code_size,
    count_symbols,
    read_document,
    written_files,
    written_text,
)
from noisepac_grader.text import plain

MAX_CODE_FILES = 200
MAX_NOTES = 20


class Submission:
    """`notes` and `programs` parse the files, so they raise Unreadable if that proves impossible."""

    def __init__(
        self, files: Mapping[str, bytes], notes: Sequence[str] = (), entry: str | None = None
    ) -> None:
        self._handed_in = dict(sorted(files.items()))
        self._file_notes = list(notes)
        self._entry = entry
        self._damaged_code: dict[str, str] = {}  # a name -> the reason; filled in with _documents
        self._programs: dict[tuple[tuple[str, ...], str], list[Program]] = {}
        if not any(map(code_kind, files)):
            held = f"only {', '.join(list(self._handed_in)[:5])}" if files else "nothing"
            raise Unreadable(
                plain(
                    " ".join(
                        [
                            f"there is no .py file or notebook: found {held}.",
                            *self._closed_archives()[:3],
                            *notes[:5],
                        ]
                    )
                )
            )

    @cached_property
    def digest(self) -> str:
        whole = hashlib.sha256((self._entry or "").encode())
        for name, content in self._handed_in.items():
            whole.update(b"\0%s\0%d\0" % (name.encode(), len(content)))
            whole.update(content)
        return whole.hexdigest()

    @cached_property
    def files(self) -> Mapping[str, bytes]:
        """What the worker may read: the files handed in, and the data files that %%writefile makes."""
        files = dict(self._handed_in)
        if any(b"%%writefile" in content for name, content in files.items() if code_kind(name)):
            for document in self._documents:
                name = document.written_as
                if name and not any(
                    f"{name}/".startswith(f"{each}/") or each.startswith(f"{name}/") for each in files
                ):
                    files[name] = written_text(document).encode()
        return files

    @cached_property
    def notes(self) -> list[str]:
        broken = [
            step.statement for script in self._scripts.values() for step in script.steps if not step.node
        ]
        skipped = [f"Skipped a statement: {each.problem}" for each in broken if each.text]
        notes = list(dict.fromkeys([*self._damage, *self._helpers.notes, *self._file_notes, *skipped]))
        if len(notes) > MAX_NOTES:
            notes[MAX_NOTES:] = [f"There are {len(notes) - MAX_NOTES:,} more such notes."]
        return [plain(note) for note in notes]

    def programs(self, functions: Sequence[str], starter: str) -> list[Program]:
        """One Program for each different real answer; Missing if there is none."""
        key = (tuple(functions), starter)
        if key not in self._programs:
            try:
                self._programs[key] = find_programs(
                    self._scripts, functions, starter, self.files, self._entry
                )
            except Missing as missing:
                lines = [*str(missing).split("\n"), *self._damage[:3]]
                self._refuse_if_damage_hides(functions)
                raise Missing("\n".join(map(plain, lines))) from None
        self._refuse_if_damage_hides(self._programs[key][0].missing)
        return list(self._programs[key])

    def _refuse_if_damage_hides(self, functions: Iterable[str]) -> None:
        """An answer that is there but cannot be read must not become a zero."""
        for function in functions:
            for name, reason in self._damaged_code.items():
                if f"def {function}(".encode() in self._handed_in[name].replace(b"\0", b""):
                    raise Unreadable(plain(f"{reason}. It may hold {function}, which no other file has."))

    def _closed_archives(self) -> list[str]:
        return [f"{reason}." for each in self._handed_in.items() if (reason := why_closed(*each))]

    @cached_property
    def _documents(self) -> list[Document]:
        documents: list[Document] = []
        size = symbols = 0
        for name, content in self._handed_in.items():
            if not code_kind(name):
                continue
            try:
                document = read_document(name, content)
            except Unreadable as error:
                if name == self._entry:
                    raise
                self._damaged_code[name] = str(error)
                continue
            size += sum(len(cell.code) for cell in document.cells)
            check_code_size(name, size)
            symbols += count_symbols(document)
            if symbols > MAX_SYMBOLS:
                raise Unreadable(f"{name} takes the code past its limit of {MAX_SYMBOLS:,} signs and lines")
            documents += [document, *written_files(document)]
            if len(documents) > MAX_CODE_FILES:
                raise Unreadable(f"the submission has more than {MAX_CODE_FILES} .py files and notebooks")
        return documents

    @property
    def _damage(self) -> list[str]:
        """Complete only once the documents have been read."""
        return [f"{reason}." for reason in self._damaged_code.values()] + self._closed_archives()

    @cached_property
    def _code(self) -> list[Document]:
        return [each for each in self._documents if code_kind(each.path)]

    @cached_property
    def _helpers(self) -> Helpers:
        return Helpers(self._code)

    @cached_property
    def _scripts(self) -> dict[str, Script]:
        scripts = {document.path: Script(document, self._helpers) for document in self._code}
        steps = (step for script in scripts.values() for step in script.steps)
        # The work may be in the damaged file, and a zero for the starters beside it would be a wrong grade.
        if self._damage and not any(
            isinstance(step.node, ast.FunctionDef) and step.facts.defines for step in steps
        ):
            raise Unreadable(plain(self._damage[0]))
        return scripts


def from_files(files: Mapping[str, bytes]) -> Submission:
    return Submission(*unpack(files))


def read_submission(path: Path) -> Submission:
    """Reads and parses a folder, a zip, a .py file or a notebook."""
    if _is_single_file(path):
        try:
            found = read_with_neighbours(path)
        except OSError as error:
            raise Unreadable(f"{error.filename} cannot be read: {error.strerror}") from error
        submission = Submission(found.files, found.notes, entry=safe_name(path.name))
    else:
        packed, notes = read_files(path)
        files, more_notes = unpack(packed)
        submission = Submission(files, notes + more_notes)
    _ = submission.notes  # so that Unreadable is raised here
    return submission


def watched_stamp(path: Path) -> Hashable:
    """Changes when a file that grading would read is saved, added or removed. Never raises."""
    try:
        if path.is_dir():
            paths = [Path(entry) for _, entry in walk(path, Collector())]
        elif _is_single_file(path):
            _, *neighbours = read_with_neighbours(path).files or [""]
            paths = [path, *(path.parent / name for name in neighbours)]
        else:
            paths = [path]
        return tuple((each, (status := os.stat(each)).st_mtime_ns, status.st_size) for each in paths)
    except (OSError, Unreadable) as error:
        return str(error)


def _is_single_file(path: Path) -> bool:
    return path.is_file() and not is_zip(path.name)
