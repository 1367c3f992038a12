"""Decodes .py files and notebooks into cells of text."""

import io
import json
import posixpath
import re
import tokenize
import warnings
from dataclasses import dataclass

import msgspec

from noisepac_grader.errors import Unreadable
from noisepac_grader.submission.archives import safe_name
from noisepac_grader.submission.files import code_kind

MAX_CELLS = 10_000
_WRITEFILE = re.compile(r"\s*%%(?:writefile|file)[ \t]+(-a[ \t]+|--append[ \t]+)?(.+)\n")
_COLAB_MARK = "# Commented out IPython magic"
_COLAB_CELL = re.compile(r"^# (?:%%.*\n(?:#.*\n?)*|%(?:time|run) .*)", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    filename: str  # as tracebacks name it
    text: str  # as the student sees it
    code: str  # what to parse, line for line


@dataclass(frozen=True)
class Document:
    path: str
    cells: list[Cell]
    is_notebook: bool = False
    written_as: str = ""  # for a file made by %%writefile: the path it is written to


class _Cell(msgspec.Struct):
    cell_type: str = ""
    source: str | list[str] | None = None


class _Notebook(msgspec.Struct):
    cells: list[_Cell] | None = None
    nbformat: int | str = 4


def read_document(path: str, content: bytes) -> Document:
    if code_kind(path) == "ipynb" or re.match(rb'\s*\{\s*"(cells|nbformat|metadata)"\s*:', content):
        return _read_notebook(path, content)
    text = _unix_lines(_decode_script(path, content))
    return Document(path, [Cell(path, text, _revive_colab_cells(text) if _COLAB_MARK in text else text)])


def written_files(notebook: Document) -> list[Document]:
    """The files that the notebook's %%writefile cells make."""
    written: dict[str, list[Cell]] = {}
    for cell in notebook.cells:
        if found := _WRITEFILE.match(cell.code):
            name = found[2].strip().strip("'\"").removeprefix("/content/")
            try:
                path = safe_name(posixpath.join(posixpath.dirname(notebook.path), name))
            except Unreadable:
                continue
            body = Cell(cell.filename, cell.text, "\n" * found[0].count("\n") + cell.code[found.end() :])
            written[path] = [*written.get(path, []), body] if found[1] else [body]
    return [Document(f"{notebook.path}/{path}", cells, written_as=path) for path, cells in written.items()]


def _decode_script(path: str, content: bytes) -> str:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content.decode(errors="replace").encode()).readline)
        # A stray byte in a comment should not cost the file.
        text = content.decode(encoding if encoding != "punycode" else "ascii", errors="replace")
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise Unreadable(f"{path} names an encoding that cannot be used ({error})") from error
    if "\0" in text:
        raise Unreadable(f"{path} is not UTF-8 text: save it again as UTF-8")
    return text


def _read_notebook(path: str, content: bytes) -> Document:
    text = content.decode("utf-8-sig", errors="replace")
    try:
        notebook = msgspec.json.decode(text, type=_Notebook)
    except msgspec.DecodeError:
        notebook = _Notebook()
    except RecursionError as error:
        raise Unreadable(f"{path} is nested too deeply to be a notebook") from error
    cells = _unusual_cells(path, text) if notebook.cells is None else notebook.cells
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"{path} has more than {MAX_CELLS:,} cells")
    sources = {
        f"{path}, cell {number}": _unix_lines("".join(cell.source or ""))
        for number, cell in enumerate(cells, 1)
        if cell.cell_type == "code"
    }
    return Document(path, [Cell(name, source, source) for name, source in sources.items()], is_notebook=True)


def _unusual_cells(path: str, text: str) -> list[_Cell]:
    """The cells of an older notebook, or of one with JSON that only Python accepts, such as NaN."""
    try:
        data = json.loads(text)
        if "cells" not in data:
            import nbformat

            with warnings.catch_warnings(action="ignore"):
                data = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        return msgspec.convert(data["cells"], list[_Cell])
    except Exception as error:  # nbformat raises whatever a wrong shape leads to
        reason = "it is empty" if not text.strip() else str(error).partition("\n")[0][:200]
        reason = "it is a web page" if text.lstrip().startswith("<") else reason
        raise Unreadable(f"{path} is not a notebook that Jupyter could open: {reason}") from error


def _revive_colab_cells(text: str) -> str:
    """Colab's export comments out the whole of a cell under a magic such as %%time."""

    def revive(found: re.Match[str]) -> str:
        if found[0].startswith("# %%") and not re.match(r"# %%(time|capture|prun)\b", found[0]):
            return found[0]
        return re.sub(r"(?m)^# ?(%%.*)?", "", found[0])

    return _COLAB_CELL.sub(revive, text)


def _unix_lines(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")
