"""Splits a cell into top-level statements. A syntax error costs only the statement it is in."""

import ast
import itertools
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from noisepac_grader.errors import Unreadable
from noisepac_grader.loading.program import Statement
from noisepac_grader.submission.parsing.documents import Cell, Document
from noisepac_grader.submission.parsing.lines import LogicalLines
from noisepac_grader.submission.parsing.magics import exported_magic, foreign_magic, open_cell, without_magics

_OPENS_BLOCK = re.compile(r"@|(?:def|class|async|if|elif|else|for|while|try|except|finally|with|match)\b")
_NEXT_CLAUSE = re.compile(r"(?:else|elif|except|finally)\b")
_BLANK = re.compile(r"[ \t\f]*(?:#|\n|\Z)")
_DEFINITION = re.compile(r"^(?:def|class) ", re.MULTILINE)
_BINDING = re.compile(r"^[ \t]*(?:def|class)[ \t]+(\w+)|\A(\w+)[ \t]*[:=]", re.MULTILINE)
_MAX_RESCUES = 5
MAX_STATEMENTS = 10_000


@dataclass
class Parsed:
    statement: Statement
    node: ast.stmt | None  # None if the statement cannot run


def split_document(document: Document, sources: dict[str, str]) -> list[Parsed]:
    """The document's statements. The text behind each filename they carry is added to `sources`."""
    with warnings.catch_warnings(action="ignore"):
        found = list(itertools.islice(_split_cells(document.cells, sources), MAX_STATEMENTS + 1))
    if len(found) > MAX_STATEMENTS:
        raise Unreadable(f"{document.path} has more than {MAX_STATEMENTS:,} top-level statements")
    return found


def _split_cells(cells: list[Cell], sources: dict[str, str]) -> Iterator[Parsed]:
    for cell in cells:
        for parsed in _split_cell(cell, sources):
            if magic := parsed.node and exported_magic(parsed.node, parsed.statement.text):
                yield from _split_cell(Cell(f"{parsed.statement.place}, cell", magic, magic), sources)
            elif _is_main_guard(parsed.node):
                yield from _main_guard(parsed)
            else:
                yield parsed


def _split_cell(cell: Cell, sources: dict[str, str]) -> Iterator[Parsed]:
    sources[cell.filename] = cell.text
    if magic := foreign_magic(cell.code):
        names = re.findall(r"(?m)^(?:def|class) (\w+)", cell.code)
        problem = f"{cell.filename} puts it under {magic}, which defines nothing in the notebook"
        return iter([Parsed(Statement(cell.filename, 1, "", names, problem), None)])
    found = _parse(cell.filename, cell.code, 1)
    if not isinstance(found, SyntaxError):
        return found
    code = without_magics(open_cell(cell.code))
    found = _parse(cell.filename, code, 1)
    return _salvage(cell.filename, code) if isinstance(found, SyntaxError) else found


def _parse(filename: str, code: str, first_line: int) -> Iterator[Parsed] | SyntaxError:
    try:
        body = ast.parse(code).body
    except SyntaxError as error:
        return error
    except (RecursionError, MemoryError):
        return SyntaxError("it is nested too deeply")
    except ValueError as error:
        return SyntaxError(str(error))
    lines = code.encode().split(b"\n")  # the parser counts columns in bytes
    return (
        Parsed(Statement(filename, first_line + line - 1, text), node)
        for whole in body
        for node, line, text in _pieces(whole, lines)
    )


def _pieces(node: ast.stmt, lines: list[bytes]) -> Iterator[tuple[ast.stmt, int, str]]:
    """The statement with its first line and text; an import once for each name, as each can fail alone."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        for alias in node.names:
            one = (
                ast.Import([alias])
                if isinstance(node, ast.Import)
                else ast.ImportFrom(node.module, [alias], node.level)
            )
            yield one, alias.lineno, ast.unparse(one)
        return
    first, column = node.lineno, node.col_offset
    if decorators := getattr(node, "decorator_list", None):
        first = decorators[0].lineno
        while first > 1 and not lines[first - 1].lstrip().startswith(b"@"):
            first -= 1
    own = lines[first - 1 : node.end_lineno]
    if len(own) == 1:
        own[0] = own[0][column : node.end_col_offset]
    else:
        own[0], own[-1] = own[0][column:], own[-1][: node.end_col_offset]
    yield node, first, b"\n".join(own).decode()


def _salvage(filename: str, code: str) -> Iterator[Parsed]:
    lines, start, line, rescues = LogicalLines(code), 0, 1, 0
    while start < len(code):
        end = _statement_end(code, lines, start)
        found = () if _BLANK.match(code, start) else _parse(filename, code[start:end], line)
        if not isinstance(found, SyntaxError):
            yield from found
        else:
            wrong = found.lineno or 1
            # A docstring left open swallows the definitions after it, up to the next docstring.
            header = _DEFINITION.search(code, start, end)
            swallowed = header and _DEFINITION.search(code, header.end(), end)
            if swallowed and rescues < _MAX_RESCUES and _runs_past(found, code[start : swallowed.start()]):
                end, rescues = swallowed.start(), rescues + 1
                again = _parse(filename, code[start:end], line)
                found = again if isinstance(again, SyntaxError) else found
                wrong = found.lineno or 1
            text = code[start:end].rstrip()
            message = re.sub(r" \(detected at line \d+\)| on line \d+", "", found.msg)[:200]
            if sys.version_info < (3, 12) and "f-string" in message:
                message += ". This is Python 3.11, where an f-string cannot reuse its own quotes inside { }"
            problem = f"{filename}, line {line + wrong - 1} has a syntax error: {message}"
            binds = [binding[1] or binding[2]] if (binding := _BINDING.search(text)) else []
            yield Parsed(Statement(filename, line, text, binds, problem), None)
        line += code.count("\n", start, end)
        start = end


def _runs_past(error: SyntaxError, text: str) -> bool:
    return "unterminated triple" in error.msg or (error.lineno or 0) > text.count("\n")


def _statement_end(code: str, lines: LogicalLines, start: int) -> int:
    end = lines.end(start)
    is_indented = code[start] in " \t" and not _BLANK.match(code, start)
    if not is_indented and not _OPENS_BLOCK.match(code, start):
        return end
    decorating = code[start] == "@"
    has_clauses = not code.startswith(("@", "def ", "class "), start)
    while end < len(code):
        if not _BLANK.match(code, end):
            if not (decorating or code[end] in " \t" or (has_clauses and _NEXT_CLAUSE.match(code, end))):
                break
            decorating = code[end] == "@"
        end = lines.end(end)
    return end


def _is_main_guard(node: ast.stmt | None) -> bool:
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return True
        case ast.If(ast.Compare(ast.Constant("__main__"), [ast.Eq()], [ast.Name("__name__")])):
            return True
    return False


def _main_guard(parsed: Parsed) -> list[Parsed]:
    """A .py file is imported, so its guarded block does not run."""
    guard, statement = parsed.node, parsed.statement
    assert isinstance(guard, ast.If)
    names = [node.name for node in guard.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    for node in guard.body:
        if isinstance(node, ast.Assign):
            names += [target.id for target in node.targets if isinstance(target, ast.Name)]
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names += [alias.asname or alias.name for alias in node.names]
    problem = f'{statement.place} puts it under `if __name__ == "__main__":`, which grading does not run'
    guard.body = []
    skipped = Parsed(Statement(statement.filename, statement.line, "", names, problem), None)
    return [skipped, parsed] if guard.orelse else [skipped]
