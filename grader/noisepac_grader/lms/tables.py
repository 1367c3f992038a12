"""Reads tables as spreadsheets save them, and writes tables that a spreadsheet cannot run."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from noisepac_grader.errors import BadInput
from noisepac_grader.text import plain

MAX_TABLE_MB = 50
_MAX_ROWS_ABOVE_HEADER = 20
# A spreadsheet that expects another separator starts a new cell after any of these.
_FORMULA_START = re.compile(r"(^|[;\t\n])(?=[\s\"]*[=+\-@](?!$))")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)", re.ASCII)

Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    file: Path
    title: str  # whatever stands above the header
    header: list[str]
    rows: Rows  # each with its line number, and as wide as the header

    def column(self, *labels: str) -> int | None:
        return next(iter(self.columns(*labels)), None)

    def columns(self, *labels: str) -> list[int]:
        """The columns that have these labels, in the labels' order."""
        found = [label(cell) for cell in self.header]
        return [found.index(each) for each in labels if each in found]


def label(cell: str) -> str:
    """A heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", cell.casefold())


def read_table(file: Path, is_header: Callable[[list[str], list[str]], bool], expected: str) -> Table:
    """The table under the first row that `is_header(row, next_row)` accepts."""
    text = _read_text(file)
    splits = [(separator, _find_header(text, separator, is_header)) for separator in ",;\t|"]
    found = [(separator, *header) for separator, header in splits if header]
    if not found:
        raise BadInput(f"{file} has no header row with {expected}")
    separator, position, header = max(found, key=lambda each: len(each[2]))
    rows = _split(file, text, separator)
    while not header[-1]:
        header.pop()
    body = []
    for line, cells in rows[position + 1 :]:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise BadInput(
                f"{file}, line {line}: there are more cells than headings; "
                f"name every column, and put a value that contains {separator!r} in quotes"
            )
        if [cell.strip() for cell in cells[: len(header)]] != header:
            body.append((line, (cells + [""] * len(header))[: len(header)]))
    return Table(file, " ".join(cell for _, cells in rows[:position] for cell in cells), header, body)


def _read_text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read((MAX_TABLE_MB << 20) + 1)
        if len(data) > MAX_TABLE_MB << 20:
            raise BadInput(f"{file} is larger than {MAX_TABLE_MB} MB, the limit for a table")
        return data.decode(json.detect_encoding(data))  # Blackboard writes UTF-16
    except OSError as error:
        raise BadInput(f"{file} cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise BadInput(f"{file} is not UTF-8 text; export it again, or save it as 'CSV UTF-8'") from error


def _find_header(
    text: str, separator: str, is_header: Callable[[list[str], list[str]], bool]
) -> tuple[int, list[str]] | None:
    rows = []
    for cells in csv.reader(
        io.StringIO(text[:100_000], newline=""), delimiter=separator, skipinitialspace=True
    ):
        if any(stripped := [cell.strip() for cell in cells]):
            rows.append(stripped)
        if len(rows) > _MAX_ROWS_ABOVE_HEADER:
            break
    pairs = enumerate(zip(rows, [*rows[1:], []], strict=False))
    return next(((position, row) for position, (row, below) in pairs if is_header(row, below)), None)


def _split(file: Path, text: str, separator: str) -> Rows:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    limit = csv.field_size_limit(MAX_TABLE_MB << 20)  # Moodle puts whole typed answers in a cell
    rows: Rows = []
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"{file}, line {line}: a quotation mark is out of place ({error})") from error
    finally:
        csv.field_size_limit(limit)
    return rows


def cell_text(cell: str) -> str:
    """What a cell says, without the marks that keep a spreadsheet from evaluating it."""
    cell = cell.strip()
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return re.sub(r"(^|[;\t\n])'(?=[\s\"]*[=+\-@\d])", r"\1", cell)


def parse_number(cell: str) -> float | None:
    """The number in a cell, whose last point or comma is the decimal mark; None if it holds no number."""
    digits = re.sub(r"[.,\s'’](?=\d{3}[.,])", "", cell.strip()).replace("−", "-")
    return float(digits.replace(",", ".")) if _NUMBER.fullmatch(digits) and len(digits) < 30 else None


def format_number(number: float | None) -> str:
    return "" if number is None else f"{round(number, 6) + 0.0:.6f}".rstrip("0").rstrip(".")


def as_text(cell: str) -> str:
    """The cell, changed if need be so that a spreadsheet shows it and never evaluates it."""
    return _FORMULA_START.sub(r"\1'", plain(cell.replace("\r\n", "\n")))


def to_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
