"""A download as a list of top-level entries, alike for a zip and a folder. Nothing is extracted to disk."""

import os
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Protocol

from noisepac_grader.errors import BadInput, Unreadable
from noisepac_grader.submission import archives
from noisepac_grader.submission.files import Collector, walk


class Source(Protocol):
    path: Path
    entries: list[str]

    def is_folder(self, entry: str) -> bool: ...

    def inside(self, entry: str) -> "Source": ...

    def open(self, entry: str) -> IO[bytes]: ...

    def collect(self, entry: str, name: str, found: Collector) -> None:
        """Add a folder's contents, or a file under `name`."""


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    if path.is_dir():
        yield _Folder(path)
        return
    if not path.is_file():
        raise BadInput(f"the download {path} is not there")
    archive = _Archive(path)
    try:
        members = [(archives.member_name(each), each) for each in archive.handle().infolist()]
        yield _ZipFolder(archive, members)
    finally:
        archive.close()


def read_entries(source: Source, entries: Iterable[tuple[str, str]]) -> tuple[dict[str, bytes], list[str]]:
    """The files of one attempt, within one submission's limits, and notes on what was skipped."""
    found = Collector()
    used = set()
    for position, (entry, name) in enumerate(entries, 1):
        name = name or entry
        try:
            source.collect(entry, f"{position}/{name}" if name in used else name, found)
        except KeyError:
            raise Unreadable(f"{entry} was handed in but is not in the download; download it again") from None
        except OSError as error:
            raise Unreadable(f"a file in {entry} cannot be read: {error.strerror}") from error
        used.add(name)
    return found.files, found.notes


def read_start(source: Source, entry: str, size: int) -> bytes:
    """The first bytes of a file, or none if it is damaged."""
    try:
        with source.open(entry) as stream:
            return stream.read(size)
    except (Unreadable, OSError, EOFError, zipfile.BadZipFile, zlib.error):
        return b""


def _visible(entries: Iterable[str]) -> list[str]:
    clutter = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
    return sorted(each for each in entries if each == ".." or not (each.startswith(".") or each in clutter))


class _Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._paths = {
                os.fsencode(each.name).decode(errors="backslashreplace"): each for each in path.iterdir()
            }
        except OSError as error:
            raise BadInput(f"{path} cannot be read: {error.strerror}") from error
        self.entries = _visible(self._paths)

    def is_folder(self, entry: str) -> bool:
        return self._paths[entry].is_dir() and not self._paths[entry].is_symlink()

    def inside(self, entry: str) -> Source:
        return _Folder(self._paths[entry])

    def open(self, entry: str) -> IO[bytes]:
        return self._plain_file(entry).open("rb")

    def collect(self, entry: str, name: str, found: Collector) -> None:
        if self.is_folder(entry):
            for inner, file in walk(self._paths[entry], found):
                found.add_file(inner, Path(file))
        else:
            found.add_file(name, self._plain_file(entry))

    def _plain_file(self, entry: str) -> Path:
        if self._paths[entry].is_symlink() or not self._paths[entry].is_file():
            raise Unreadable(f"{entry} is a link or a special file, and those are never followed")
        return self._paths[entry]


class _Archive:
    """A zip that each process opens for itself, since forks would share one position in the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._handles: dict[int, zipfile.ZipFile] = {}

    def handle(self) -> zipfile.ZipFile:
        if os.getpid() not in self._handles:
            try:
                self._handles[os.getpid()] = archives.open_zip(self.path, str(self.path))
            except Unreadable as error:
                raise BadInput(
                    f"{error}. Give the LMS's bulk download, or a folder of submissions"
                ) from error
        return self._handles[os.getpid()]

    def close(self) -> None:
        for handle in self._handles.values():
            handle.close()


class _ZipFolder:
    def __init__(self, archive: _Archive, members: list[tuple[str, zipfile.ZipInfo]]) -> None:
        self.path, self._archive = archive.path, archive
        grouped = defaultdict(list)
        for name, member in members:
            entry, slash, inner = name.lstrip("/").removeprefix("./").partition("/")
            if entry:
                grouped[entry].append((inner if slash else None, member))
        self._members: dict[str, list[tuple[str | None, zipfile.ZipInfo]]] = dict(grouped)
        self.entries = _visible(self._members)

    def is_folder(self, entry: str) -> bool:
        return any(inner is not None for inner, _ in self._members[entry])

    def inside(self, entry: str) -> Source:
        return _ZipFolder(self._archive, [(inner, member) for inner, member in self._members[entry] if inner])

    def open(self, entry: str) -> IO[bytes]:
        member = self._members[entry][0][1]
        try:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise RuntimeError("it is packed by an unusual method")
            return self._archive.handle().open(member)
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise Unreadable(f"{entry} cannot be read from the download: {error}") from error

    def collect(self, entry: str, name: str, found: Collector) -> None:
        archives.safe_name(entry)
        members = [(name if inner is None else inner, member) for inner, member in self._members[entry]]
        found.add_members(self._archive.handle(), members)
