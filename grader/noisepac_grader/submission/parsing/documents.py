"""Decodes .py files and notebooks into cells of text."""

import codecs
import io
import json
import posixpath
import re
import tokenize
import warnings
from dataclasses import dataclass

import msgspec

from noisepac_grader.errors import Unreadable
from noisepac_grader.submission.archives import MB, safe_name
from noisepac_grader.submission.files import code_kind

MAX_CODE_CHARACTERS = 1 * MB
MAX_SYMBOLS = 200_000  # each becomes a node of a syntax tree, at about a kilobyte
MAX_BRACES = 5_000  # in one file or cell; Python 3.11 parses an f-string in quadratic time
MAX_CELLS = 10_000
MAX_JSON_OBJECTS = 1_000_000
MAX_UNUSUAL_ITEMS = 200_000  # in a notebook that has to be decoded whole, outputs included
_NAME_TEST = re.compile(r"""\b__name__(?= *[=!]= *["']__main__)|(?<=__main__["'] == )__name__""")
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
    written_as: str = ""  # for a file made by %%writefile: the path it is written to


class _Cell(msgspec.Struct):
    cell_type: str = ""
    source: msgspec.Raw = msgspec.Raw(b"null")


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


_SOURCE = msgspec.json.Decoder(str | list[str] | None)


def read_document(path: str, content: bytes) -> Document:
    if code_kind(path) == "ipynb" or re.match(rb'\s*\{\s*"(cells|nbformat|metadata)"\s*:', content):
        return _read_notebook(path, content)
    check_code_size(path, len(content))
    text = _unix_lines(_decode_script(path, content))
    return Document(path, [Cell(path, text, _revive_colab_cells(text) if _COLAB_MARK in text else text)])


def check_code_size(path: str, size: int) -> None:
    if size > MAX_CODE_CHARACTERS:
        raise Unreadable(f"{path} takes the code past its limit of {MAX_CODE_CHARACTERS // MB} MB")


def count_symbols(document: Document) -> int:
    for cell in document.cells:
        if cell.code.count("{") > MAX_BRACES:
            raise Unreadable(f"{cell.filename} has more than {MAX_BRACES:,} opening braces")
    code = "".join(cell.code for cell in document.cells)
    return sum(map(code.count, ",.;:([{+-*/%&|^<>~@=\n"))


def written_text(document: Document) -> str:
    return "".join(_WRITEFILE.sub("", cell.text, count=1) for cell in document.cells)


def written_files(notebook: Document) -> list[Document]:
    """The files that the notebook's %%writefile cells make."""
    written: dict[str, list[Cell]] = {}
    for cell in notebook.cells:
        if found := _WRITEFILE.match(cell.text):
            name = found[2].strip().strip("'\"").removeprefix("/content/")
            try:
                path = safe_name(posixpath.join(posixpath.dirname(notebook.path), name))
            except Unreadable:
                continue
            body = Cell(cell.filename, cell.text, "\n" * found[0].count("\n") + cell.text[found.end() :])
            if not found[1]:
                written.pop(path, None)
            written.setdefault(path, []).append(body)
    return [Document(f"{notebook.path}/{path}", cells, written_as=path) for path, cells in written.items()]


def _decode_script(path: str, content: bytes) -> str:
    try:
        legible = content.decode(errors="replace").replace("\0", "").encode()
        encoding, _ = tokenize.detect_encoding(io.BytesIO(legible).readline)
        if codecs.lookup(encoding).name in ("idna", "punycode"):  # quadratic, and never a file's
            raise LookupError(encoding)
        # A stray byte in a comment should not cost the file.
        text = content.decode(encoding, errors="replace").encode(errors="replace").decode()
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise Unreadable(f"{path} names an encoding that cannot be used ({error})") from error
    if "\0" in text:
        raise Unreadable(f"{path} is not UTF-8 text: save it again as UTF-8")
    return text


def _read_notebook(path: str, content: bytes) -> Document:
    if content.count(b"{") > MAX_JSON_OBJECTS:
        raise Unreadable(f"{path} is too complex: clear its outputs and save it again")
    text = content.decode("utf-8-sig", errors="replace")
    try:
        try:
            sources = _code_cells(path, text)
        except msgspec.DecodeError:
            sources = _code_cells(path, _as_current_format(text))
    except Unreadable:
        raise
    except RecursionError as error:
        raise Unreadable(f"{path} is nested too deeply to be a notebook") from error
    except Exception as error:  # nbformat raises whatever a wrong shape leads to
        reason = "it is empty" if not text.strip() else str(error).partition("\n")[0][:200]
        reason = "it is a web page" if text.lstrip().startswith("<") else reason
        raise Unreadable(f"{path} is not a notebook that can be read: {reason}") from error
    # Cells run as `__main__`. The module keeps a name of its own, which pickle and dataclasses need.
    return Document(
        path, [Cell(name, code, _NAME_TEST.sub('"__main__"', code)) for name, code in sources.items()]
    )


def _code_cells(path: str, text: str) -> dict[str, str]:
    """Outputs are skipped, not decoded."""
    cells = msgspec.json.decode(text, type=_Notebook).cells
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"{path} has more than {MAX_CELLS:,} cells")
    code = {number: cell.source for number, cell in enumerate(cells, 1) if cell.cell_type == "code"}
    check_code_size(path, sum(map(len, code.values())) // 6)  # JSON may spend six bytes on a character
    return {
        f"{path}, cell {number}": _unix_lines("".join(_SOURCE.decode(raw) or ""))
        for number, raw in code.items()
    }


def _as_current_format(text: str) -> str:
    """For an older notebook, or one with JSON that only Python accepts: NaN, half a surrogate pair."""
    if text.count(",") + text.count("[") > MAX_UNUSUAL_ITEMS or text.count('"cell_type"') > MAX_CELLS:
        raise ValueError("it is large, and damaged or in an old format")
    data = json.loads(text)
    if "cells" not in data:
        import nbformat

        with warnings.catch_warnings(action="ignore"):
            data = nbformat.convert(nbformat.reader.reads(text), 4)
    cells = [{key: cell.get(key, "") for key in ("cell_type", "source")} for cell in data["cells"]]
    return json.dumps({"cells": cells}, ensure_ascii=False).encode(errors="replace").decode()


def _revive_colab_cells(text: str) -> str:
    """Colab's export comments out the whole of a cell under a magic such as %%time."""

    def revive(found: re.Match[str]) -> str:
        if found[0].startswith("# %%") and not re.match(r"# %%(time|capture|prun)\b", found[0]):
            return found[0]
        return re.sub(r"(?m)^# ?(%%.*)?", "", found[0])

    return _COLAB_CELL.sub(revive, text)


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
