"""Rewrites IPython's syntax as Python, line for line.

IPython's own transformer shifts line numbers, hides the code under %time in a string, and takes longer
to import than a whole grading may.
"""

import ast
import re

from noisepac_grader.submission.parsing.lines import LogicalLines, line_end

# These run their body in the notebook's namespace. Under any other the body is not the notebook's code.
_TRANSPARENT = ("time", "capture", "prun", "debug")
_CELL_MAGIC = re.compile(r"\s*%%(\w+).*")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d+\]:| {3,}\.\.\.:)(?: |$)", re.MULTILINE)
_ESCAPE = re.compile(
    r"""(?P<indent>[ \t]*+)(?:
        (?:(?P<target>[\w.]++(?>(?:,\ *+[\w.]++)*))[ \t]*+=[ \t]*+)?
        (?:%+(?P<magic>[A-Za-z]\w*+)[ \t]*+|!(?!=))
      | \?|[\w.]++\?\??[ \t]*+$
      | (?:pip3?|conda|cd|ls|mkdir)[ \t]++[\w./~]
    )""",
    re.VERBOSE | re.MULTILINE,
)
_EXPORTED = re.compile(r"get_ipython\(\)\.run_(?:line|cell)_magic")


def foreign_magic(code: str) -> str:
    """The cell magic, if any, under which the cell is not the notebook's own code."""
    start = 0
    while found := _CELL_MAGIC.match(code, start):
        if found[1] not in _TRANSPARENT:
            return f"%%{found[1][:50]}"
        start = found.end()
    return ""


def open_cell(code: str) -> str:
    """The cell without its cell magics, pasted prompts and common indentation."""
    if magics := re.match(r"(?:\s*+%%.*)+", code):
        code = "\n" * magics[0].count("\n") + code[magics.end() :]
    if code.lstrip().startswith((">>> ", "In [")):
        return _PROMPT.sub("", code)
    indent = re.search(r"(?m)^([ \t]*+)[^\s#]", code)
    return "\n".join(line.removeprefix(indent[1]) for line in code.split("\n")) if indent else code


def without_magics(code: str) -> str:
    lines, pieces, start = LogicalLines(code), [], 0
    while start < len(code):
        found = _ESCAPE.match(code, start)
        if not found:
            end = lines.end(start)
            pieces.append(code[start:end])
        elif found["magic"] == "time" and code[found.end() : found.end() + 1].strip():
            end = lines.end(found.end())
            target = f"{found['target']} = " if found["target"] else ""
            pieces.append(found["indent"] + target + code[found.end() : end])
        else:
            end = line_end(code, start)
            while code.endswith("\\\n", start, end) and end < len(code):
                end = line_end(code, end)
            python = _line_magic(found["magic"], code[found.end() : end])
            pieces.append(found["indent"] + python + "\n" * code.count("\n", start, end))
        start = end
    return "".join(pieces)


def exported_magic(node: ast.stmt, text: str) -> str | None:
    """The cell behind a call that Jupyter's script export wrote in its place."""
    match node:
        case ast.Expr(ast.Call(args=[ast.Constant(str(name)), ast.Constant(str(line)), *rest])) if (
            _EXPORTED.match(text)
        ):
            match rest:
                case [ast.Constant(str(body))]:
                    return f"%%{name} {line}\n{body}"
            return f"%{name} {line}"
    return None


def _line_magic(name: str | None, argument: str) -> str:
    if name == "run" and (script := re.search(r"(?<![^\s/'\"])(\w+)\.(?:py|ipynb)\b", argument)):
        return f"from {script[1]} import *"
    if name == "pylab":
        return "import numpy, numpy as np, matplotlib.pyplot as plt; from numpy import *"
    return "pass"
