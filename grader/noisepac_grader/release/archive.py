"""Zips whose bytes depend only on their contents."""

import io
import stat
import zipfile
from collections.abc import Collection, Mapping

Files = dict[str, bytes]  # by relative posix name

_UNIX = 3


def zipped(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = _UNIX  # or the mode is ignored when the zip was made on Windows
            member.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
