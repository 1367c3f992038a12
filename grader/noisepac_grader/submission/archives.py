"""Reads zip members into memory, within limits. Nothing is ever extracted to a path the archive chose."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from noisepac_grader.errors import Unreadable

MB = 2**20
MAX_FILES = 2_000
MAX_ENTRIES = 100_000  # listed in a zip or a folder, counting those that are then skipped
MAX_FILE_BYTES = 64 * MB
MAX_TOTAL_BYTES = 128 * MB
MAX_ZIP_DEPTH = 3
MAX_FOLDER_DEPTH = 20
MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 1_000

_ENTRY_MARK = b"PK\1\2"
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)


@dataclass
class Allowance:
    """What one submission has used of its limits, over all its folders and zips."""

    entries: int = 0
    files: int = 0
    size: int = 0

    def list_entries(self, count: int) -> None:
        self.entries += count
        if self.entries > MAX_ENTRIES:
            raise Unreadable(f"the submission lists more than {MAX_ENTRIES:,} files and folders")

    def take(self, name: str, size: int) -> None:
        self.files += 1
        self.size += size
        if size > MAX_FILE_BYTES:
            raise Unreadable(f"{name} is larger than {MAX_FILE_BYTES // MB} MB, the limit for one file")
        if self.files > MAX_FILES:
            raise Unreadable(f"the submission has more than {MAX_FILES:,} files")
        if self.size > MAX_TOTAL_BYTES:
            raise Unreadable(f"the submission is larger than {MAX_TOTAL_BYTES // MB} MB once unpacked")


def open_zip(source: Path | bytes, name: str) -> zipfile.ZipFile:
    # zipfile builds its whole list of entries before they can be counted.
    if isinstance(source, bytes) and source.count(_ENTRY_MARK) > MAX_ENTRIES:
        raise Unreadable(f"{name} lists more than {MAX_ENTRIES:,} files and folders")
    try:
        return zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except _DAMAGE as error:
        raise Unreadable(f"{name} cannot be opened as a zip: {error}") from error


def safe_name(name: str) -> str:
    """The name as a relative posix path; Unreadable if it could lead out of a folder."""
    path = unicodedata.normalize("NFC", name.encode(errors="replace").decode()).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if not parts or ".." in parts or "\0" in path or re.match(r"/|[A-Za-z]:/", path):
        raise Unreadable(f"the path {name[:200]!r} leads outside the submission")
    if len(parts) > MAX_FOLDER_DEPTH:
        raise Unreadable(f"{path[:200]} lies more than {MAX_FOLDER_DEPTH} folders deep")
    if len(path.encode()) > MAX_PATH_BYTES or any(len(part.encode()) > MAX_NAME_BYTES for part in parts):
        raise Unreadable(f"the name {path[:200]}... is too long for a file")
    return "/".join(parts)


def member_name(member: zipfile.ZipInfo) -> str:
    """The name as its author saw it, not yet checked: pass it to `safe_name`."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # macOS and Info-ZIP write UTF-8 without setting the flag that says so.
        unflagged = name.encode("cp437", "replace").decode(errors="replace")
        name = name if "\ufffd" in unflagged or "?" in unflagged else unflagged
    return name.replace("\\", "/")


def is_folder(member: zipfile.ZipInfo) -> bool:
    return member.filename.endswith(("/", "\\"))


def is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, allowance: Allowance) -> bytes:
    name = member_name(member)
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable(f"{name} is protected by a password")
    # zipfile bounds what it inflates for these two methods only.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable(f"{name} is packed by an unusual method: make the zip again with default settings")
    allowance.take(name, member.file_size)
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGE as error:
        raise Unreadable(f"{name} is damaged in its zip: {error}") from error
