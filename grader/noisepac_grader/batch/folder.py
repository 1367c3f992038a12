"""The output folder: one batch at a time, and files that are replaced whole or not at all."""

import hashlib
import itertools
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from noisepac_grader.errors import BadInput, NoConfinement, NotGraded

GRADES = "grades.csv"
UPLOAD = "upload.csv"
REPORT = "report.html"
FEEDBACK = "feedback"
FEEDBACK_ZIP = "feedback.zip"
OVERRIDES = "overrides.csv"
SECRET = "secret.txt"
STATE = ".noisepac"
GENERATED = (GRADES, UPLOAD, REPORT, FEEDBACK, FEEDBACK_ZIP)


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def state(self) -> Path:
        return self.path / STATE

    @contextmanager
    def replacing(self, file: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
        """A stream whose bytes become `file` when the block ends well. `durable` survives a power cut."""
        draft = self.state / "draft"
        try:
            with draft.open("wb") as stream:
                yield stream
                if durable:
                    stream.flush()
                    os.fsync(stream.fileno())
            file.parent.mkdir(exist_ok=True)
            draft.replace(file)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise NotGraded(
                f"{file} cannot be written: {error.strerror}. "
                "Finished results are kept; put this right and run the same command again."
            ) from error

    def write(self, file: Path, data: bytes, *, durable: bool = False) -> None:
        with self.replacing(file, durable=durable) as stream:
            stream.write(data)

    def set_aside_if_edited(self, name: str, ours: list[str]) -> Path | None:
        """Rename a table whose checksum is not one of `ours`, so that a TA's edits outlive the rerun."""
        file = self.path / name
        if not file.is_file() or checksum(file.read_bytes()) in ours:
            return None
        copies = (file.with_stem(f"{file.stem}-edited-{number}") for number in itertools.count(1))
        return file.rename(next(copy for copy in copies if not copy.exists()))


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@contextmanager
def locked_folder(path: Path) -> Iterator[Folder]:
    if sys.platform == "win32":
        raise NoConfinement("batch grading needs Linux; use WSL2 or a container")
    import fcntl

    folder = Folder(path)
    if not folder.state.is_dir() and (found := [name for name in GENERATED if (path / name).exists()]):
        raise BadInput(f"{path} already holds {found[0]}, which no batch wrote; choose another --out")
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.state.mkdir(mode=0o700, exist_ok=True)
        lock = (folder.state / "lock").open("ab")
    except OSError as error:
        raise BadInput(f"{path} cannot be the output folder: {error.strerror}") from error
    with lock:
        try:
            # Forked children do not inherit this kind of lock, so it ends the moment the batch does.
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError) as error:
            raise NotGraded(f"another batch is running in {path}; wait for it to end") from error
        yield folder
