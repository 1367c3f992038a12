"""For a single file handed in: the files beside it that its code names, and no others."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from noisepac_grader.errors import Unreadable
from noisepac_grader.submission.analysis.helpers import RESERVED, plain_name
from noisepac_grader.submission.archives import MAX_FILE_BYTES, safe_name
from noisepac_grader.submission.files import Collector, code_kind, code_stem, is_zip
from noisepac_grader.submission.parsing.documents import read_document

_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*+(?:from[ \t]++([\w.]++)[ \t]++)?import\b[ \t]*+(\([\w\s,]*+|[\w \t.,]*+)", re.MULTILINE
)
_DYNAMIC = re.compile(r"""(?:import_module|__import__)\(["']([\w.]+)""")
_MAX_STRINGS = 5_000
_STRING = re.compile(r"""(?=["']([^"'\n]{1,200})["'])|%run[ \t]+(?:-\w[ \t]+)?(\S+)""")


def read_with_neighbours(path: Path) -> Collector:
    found = Collector()
    found.add_file(path.name, path)
    beside = _Beside(path.parent)
    todo, seen = list(found.files), {path.name}
    while todo:
        name = todo.pop()
        try:
            code = "\n".join(cell.code for cell in read_document(name, found.files[name]).cells)
        except Unreadable:
            continue  # said again, with its cause, when the submission is parsed
        for other in beside.named_by(code, name.rpartition("/")[0]):
            if other not in seen and not is_zip(other):
                seen.add(other)
                found.add_file(other, path.parent / other)
                if code_kind(other) and other in found.files:
                    todo.append(safe_name(other))
    return found


class _Beside:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._modules: dict[str, dict[str, list[str]]] = {}

    def named_by(self, code: str, folder: str) -> Iterator[str]:
        spelled = list(dict.fromkeys(quoted or run for quoted, run in _STRING.findall(code)))[:_MAX_STRINGS]
        imports = dict.fromkeys([*_IMPORT.findall(code), *(("", name) for name in _DYNAMIC.findall(code))])
        folders = [
            name for text in spelled if (name := self._existing(text)) and (self._root / name).is_dir()
        ]
        for base in dict.fromkeys(["", folder, *folders[:20]]):
            for text in spelled:
                name = self._existing(f"{base}/{text}" if base else text)
                if (
                    name
                    and (self._root / name).is_file()
                    and (self._root / name).stat().st_size <= MAX_FILE_BYTES
                ):
                    yield name
            for module, names in imports:
                for item in re.findall(r"(?:^\(?|,)\s*([\w.]+)", names) or [""]:
                    parts = [part for part in f"{module}.{item}".split(".") if part]
                    if parts and (parts[0] not in RESERVED or module.startswith(".")):
                        yield from self._module_files(base, parts)

    def _existing(self, text: str) -> str | None:
        """The relative name, if it stays below the root, is not hidden and passes through no link."""
        try:
            name = safe_name(text)
        except Unreadable:
            return None
        path = os.path.join(self._root, name)
        if "/." in f"/{name}" or not os.path.exists(path):
            return None
        return (
            name
            if os.path.realpath(path) == os.path.join(os.path.realpath(self._root), os.path.normpath(name))
            else None
        )

    def _module_files(self, folder: str, parts: list[str]) -> Iterator[str]:
        for part in parts:
            prefix = f"{folder}/" if folder else ""
            copies = self._listing(folder).get(plain_name(part), [])
            # The exact name makes every other copy a stranger's file.
            exact = [name for name in copies if name == f"{part}.py"]
            yield from (prefix + name for name in exact or copies)
            package = self._existing(prefix + part)
            if not package or not (self._root / package).is_dir():
                return
            folder = package
            yield from (f"{folder}/{name}" for name in self._listing(folder).get("__init__", []))

    def _listing(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._modules:
            modules = self._modules[folder] = defaultdict(list)
            with os.scandir(self._root / folder) as entries:
                for entry in entries:
                    if code_kind(entry.name) and entry.is_file(follow_symlinks=False):
                        modules[plain_name(code_stem(entry.name))].append(entry.name)
        return self._modules[folder]
