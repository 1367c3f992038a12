"""The course secret, from which every hidden trial is drawn."""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.errors import BadInput

_FORMAT = 1
_SECRET_BYTES = 32
_LINE = re.compile(r"noisepac-secret (\d+) (\S+)")


def read_secret(file: Path) -> Seeds:
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as stream:
            found = _LINE.fullmatch(stream.read(4096).strip())
    except OSError as error:
        raise BadInput(f"the secret {file} cannot be read: {error.strerror}") from error
    if found and int(found[1]) > _FORMAT:
        raise BadInput(f"the secret {file} was made by a newer noisepac; upgrade to use it")
    if not found or not re.fullmatch(f"[0-9a-f]{{{2 * _SECRET_BYTES}}}", found[2]):
        raise BadInput(f"{file} is not a noisepac secret, or is damaged; restore it from a copy")
    return Seeds.secret(bytes.fromhex(found[2]))


def ensure_secret(file: Path) -> Seeds:
    """The secret in `file`, which is made if there is none. An existing file is never replaced."""
    if not os.path.lexists(file):
        try:
            _create(file, f"noisepac-secret {_FORMAT} {os.urandom(_SECRET_BYTES).hex()}\n")
        except OSError as error:
            raise BadInput(f"the secret {file} cannot be written: {error.strerror}") from error
    return read_secret(file)


def _create(file: Path, line: str) -> None:
    """The file appears whole or not at all, with mode 600, and the first of two makers wins."""
    file.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=file.parent, prefix=".secret-")
    try:
        with open(descriptor, "w", encoding="utf-8") as stream:
            stream.write(line)
            stream.flush()
            os.fsync(descriptor)
        try:
            os.link(draft, file)
        except OSError:  # it exists by now, or the file system has no hard links
            if not os.path.lexists(file):
                os.rename(draft, file)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
