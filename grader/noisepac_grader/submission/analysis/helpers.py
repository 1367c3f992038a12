"""Decides which of the submission's own files each import means."""

import ast
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator

from noisepac_grader.submission.files import OUR_PACKAGES, code_kind, code_stem
from noisepac_grader.submission.parsing.documents import Document

RESERVED = sys.stdlib_module_names | OUR_PACKAGES | {"matplotlib", "numpy", "pandas", "scipy"}
# What browsers, file managers and Colab add to the name of a second copy.
_COPY_MARKS = re.compile(r"^copy[ _]of[ _]|(?:[ _]?\(\d+\)|[- ]\d+|[ _]-?[ _]?copy)$")


def plain_name(stem: str) -> str:
    name = stem.lower()
    while (shorter := _COPY_MARKS.sub("", name)) != name:
        name = shorter
    return name.replace("-", "_").replace(" ", "_")


def modules_named(node: ast.Import | ast.ImportFrom) -> Iterator[str]:
    """Every module that the import may load, as written, packages first."""
    dots = "." * node.level if isinstance(node, ast.ImportFrom) else ""
    if dots:
        yield dots
    for alias in node.names:
        parts = alias.name.split(".")
        if isinstance(node, ast.ImportFrom) and node.module:
            parts = node.module.split(".") + parts
        for count in range(1, min(len(parts), 30) + 1):
            yield dots + ".".join(parts[:count])


class Helpers:
    """Finds a module's path. A package without __init__.py has the path of its folder, ending in a slash."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.notes: list[str] = []
        # For each plain name: (place, path), where the place is the path as an import would spell it.
        self._by_name: dict[str, dict[str, str]] = defaultdict(dict)
        self._packages = {"": "/"}
        self._found: dict[tuple[str, str, str, bool], tuple[str, str] | None] = {}
        ordered = sorted(documents, key=lambda each: (bool(each.written_as), code_kind(each.path) == "py"))
        for document in ordered:  # later ones win: %%writefile, then .py, then notebooks
            place = code_stem(document.written_as or document.path)
            folder, name = posixpath.split(place)
            if name in RESERVED and not folder:
                self.notes.append(f"`import {name}` means the library of that name, not {document.path}.")
            self._by_name[plain_name(name)][place] = document.path
            if name == "__init__":
                self._packages[folder] = document.path
            while folder:
                self._packages.setdefault(folder, f"{folder}/")
                folder = posixpath.dirname(folder)
        for folder, path in self._packages.items():
            places = self._by_name[plain_name(posixpath.basename(folder))]
            if folder not in places or not path.endswith("/"):
                places[folder] = path

    def find(self, written: str, importer: Document) -> str | None:
        folder = posixpath.dirname(importer.written_as or importer.path)
        level = len(written) - len(written.lstrip("."))
        parts = written[level:].split(".") if written[level:] else []
        if level:
            for _ in range(level - 1):
                folder = posixpath.dirname(folder)
            found: tuple[str, str] | None = (folder, self._packages.get(folder, f"{folder}/"))
        elif parts[0] in RESERVED:
            return None
        else:
            found = self._cached(parts.pop(0), folder, importer, anywhere=True)
        for part in parts:
            found = found and self._cached(part, found[0], importer, anywhere=False)
        return found[1] if found else None

    def _cached(self, name: str, folder: str, importer: Document, anywhere: bool) -> tuple[str, str] | None:
        key = (name, folder, importer.path, anywhere)
        if key not in self._found:
            self._found[key] = self._nearest(name, folder, importer, anywhere)
        return self._found[key]

    def _nearest(self, name: str, folder: str, importer: Document, anywhere: bool) -> tuple[str, str] | None:
        options = {
            place: path
            for place, path in self._by_name.get(plain_name(name), {}).items()
            if path != importer.path and (anywhere or posixpath.dirname(place) == folder)
        }

        def distance(place: str) -> tuple[bool, int, int, bool]:
            parent, stem = posixpath.split(place)
            common = posixpath.commonpath([parent, folder])
            up, down = (
                len([part for part in each[len(common) :].split("/") if part]) for each in (folder, parent)
            )
            return options[place].endswith("/"), up, down, stem != name

        if not options:
            return None
        # Among equally near copies, the one with the highest number was saved last.
        place = min(sorted(options, key=lambda each: (len(each), each), reverse=True), key=distance)
        path = options[place]
        rivals = [each for each in options if each != place and distance(each)[:3] == distance(place)[:3]]
        if posixpath.basename(place) != name or rivals:
            note = f"Took {path} for `import {name}`" + (f", not {options[rivals[0]]}." if rivals else ".")
            self.notes.append(note)
        return place, path
