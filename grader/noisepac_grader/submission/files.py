"""Turns a folder, a zip or a file into names and contents, leaving out what is not the student's work."""

import itertools
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from noisepac_grader.errors import Unreadable
from noisepac_grader.submission import archives
from noisepac_grader.submission.archives import Allowance, safe_name

OUR_PACKAGES = frozenset({"noisepac", "noisepac_assignments", "noisepac_grader", "noisepac_tui"})
_UNREMARKABLE = re.compile(r"\..*|__pycache__|.*\.(pyc|egg-info)|.*~|Thumbs\.db|desktop\.ini", re.DOTALL)
_JUNK_FOLDERS = {
    ".ipynb_checkpoints": "Jupyter's automatic copies",
    "__MACOSX": "macOS bookkeeping",
    "node_modules": "installed packages",
    "site-packages": "installed packages",
}
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json)?$", re.IGNORECASE)


def code_kind(name: str) -> str:
    """The kind of code that a file of this name holds: "py", "ipynb" or none."""
    found = _CODE.search(name)
    return found[1].lower() if found else ""


def code_stem(name: str) -> str:
    return _CODE.sub("", name)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def read_files(path: Path) -> tuple[dict[str, bytes], list[str]]:
    """The files by relative posix name, and notes on what was skipped. Zips inside stay packed."""
    found = Collector()
    try:
        if path.is_dir():
            for name, entry in walk(path, found):
                found.add_file(name, Path(entry))
        elif not path.is_file():
            raise Unreadable(
                f"{path} is not a file or a folder" if path.exists() else f"{path} does not exist"
            )
        elif is_zip(path.name):
            found.add_zip(path, path.name, "")
        else:
            found.add_file(path.name, path)
    except OSError as error:
        raise Unreadable(f"{error.filename or path} cannot be read: {error.strerror}") from error
    return found.files, found.notes


def unpack(files: Mapping[str, bytes]) -> tuple[dict[str, bytes], list[str]]:
    """The files without junk, and with each zip of code opened into a folder of the zip's own name."""
    found = Collector()
    for name in found.without_junk(files):
        found.allowance.take(name, len(files[name]))
        found.add(name, files[name])
    looked_at: set[str] = set()
    for depth in itertools.count(1):
        packed = [name for name in found.files if is_zip(name) and name not in looked_at]
        if not packed:
            break
        if depth > archives.MAX_ZIP_DEPTH:
            raise Unreadable(f"{packed[0]} is a zip nested more than {archives.MAX_ZIP_DEPTH} deep")
        looked_at.update(packed)
        for name in packed:
            if _may_hold_code(name, found):
                found.add_zip(found.files.pop(name), name, f"{name}/")
    folders = {name[: slash.start()] for name in found.files for slash in re.finditer("/", name)}
    if clashes := sorted(folders & found.files.keys()):
        raise Unreadable(f"{clashes[0]} is both a file and a folder")
    return found.files, found.notes


def _may_hold_code(name: str, found: "Collector") -> bool:
    """A zip of data stays as the student's code expects it, and a damaged one is left for `why_closed`."""
    try:
        with archives.open_zip(found.files[name], name) as archive:
            names = archive.namelist()
    except Unreadable:
        return False
    if any(code_kind(inner) or is_zip(inner) for inner in names):
        return True
    found.allowance.list_entries(len(names))
    return False


def why_closed(name: str, content: bytes) -> str:
    """For an archive whose contents we cannot see, the reason."""
    if name.lower().endswith((".7z", ".rar", ".tar", ".tar.gz", ".tgz")):
        return f"{name} was not opened: hand in a zip instead"
    try:
        if is_zip(name):
            archives.open_zip(content, name).close()
    except Unreadable as error:
        return str(error)
    return ""


class Collector:
    """The files of one submission so far."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.notes: list[str] = []
        self.allowance = Allowance()

    def add(self, name: str, content: bytes) -> None:
        name = safe_name(name)
        if self.files.setdefault(name, content) != content:
            raise Unreadable(f"the submission has two different files named {name}")

    def add_file(self, name: str, path: Path) -> None:
        size = path.stat().st_size
        if not self._skips_as_huge(name, size):
            self.allowance.take(name, size)
            with path.open("rb") as stream:
                self.add(name, stream.read(size))

    def add_zip(self, source: Path | bytes, name: str, prefix: str) -> None:
        with archives.open_zip(source, name) as archive:
            self.add_members(
                archive, [(archives.member_name(each), each) for each in archive.infolist()], prefix
            )

    def add_members(self, archive: ZipFile, members: list[tuple[str, ZipInfo]], prefix: str = "") -> None:
        self.allowance.list_entries(len(members))
        kept = set(self.without_junk([inner for inner, each in members if not archives.is_folder(each)]))
        for inner, member in members:
            if inner not in kept:
                continue
            full = prefix + safe_name(inner)
            if archives.is_link(member):
                self.skip(full, "a link")
            elif not self._skips_as_huge(full, member.file_size):
                self.add(full, archives.read_member(archive, member, self.allowance))

    def without_junk(self, names: Iterable[str]) -> list[str]:
        split = {name: name.split("/", archives.MAX_FOLDER_DEPTH) for name in sorted(names)}
        contents: dict[tuple[str, ...], set[str]] = {}
        for parts in split.values():
            for depth, part in enumerate(parts):
                if part in _ENVIRONMENT_MARKS or code_kind(part):
                    contents.setdefault(tuple(parts[:depth]), set()).add(part)
        verdicts: dict[tuple[str, ...], bool] = {}

        def is_junk(path: tuple[str, ...]) -> bool:
            if path not in verdicts:
                verdicts[path] = self.skips("/".join(path), contents.get(path, ()))
            return verdicts[path]

        return [
            name
            for name, parts in split.items()
            if not any(is_junk(tuple(parts[: depth + 1])) for depth in range(len(parts)))
        ]

    def skips(self, path: str, contents: Collection[str] = ()) -> bool:
        """Whether a file, or a folder with these contents, is junk."""
        name = path.rpartition("/")[2]
        if name in _JUNK_FOLDERS:
            return self.skip(path, _JUNK_FOLDERS[name])
        if name not in (".", "..") and _UNREMARKABLE.fullmatch(name):
            return True
        # After `python -m venv .` the environment is also the folder of the work.
        if not _ENVIRONMENT_MARKS.isdisjoint(contents) and not any(map(code_kind, contents)):
            return self.skip(path, "a virtual environment")
        # Our reference algorithms bear the exercises' names, and must not be taken for answers.
        if name in OUR_PACKAGES | {"numpy"} and "__init__.py" in contents:
            return self.skip(path, "a copy of a library")
        return False

    def skip(self, path: str, what: str) -> bool:
        self.notes.append(f"Skipped {path}: {what}.")
        return True

    def _skips_as_huge(self, name: str, size: int) -> bool:
        """A video beside the work costs nothing; a huge file that may hold the work is refused instead."""
        if size <= archives.MAX_FILE_BYTES or code_kind(name) or is_zip(name):
            return False
        return self.skip(name, f"larger than {archives.MAX_FILE_BYTES // archives.MB} MB")


def walk(folder: Path, found: Collector, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """The regular files under a folder, by relative name. Junk is not entered and no link is followed."""
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    found.allowance.list_entries(len(entries))
    for entry in entries:
        name = prefix + entry.name
        is_folder = entry.is_dir(follow_symlinks=False)
        if found.skips(name) or (is_folder and found.skips(name, os.listdir(entry))):
            continue
        if is_folder:
            yield from walk(Path(entry), found, f"{safe_name(name)}/")
        elif entry.is_file(follow_symlinks=False):
            yield name, entry
        else:
            found.skip(name, "a link" if entry.is_symlink() else "not a regular file")
