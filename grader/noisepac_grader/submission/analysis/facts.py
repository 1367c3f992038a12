"""Which global names one top-level statement reads, binds and may change."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from noisepac_grader.submission.analysis import calls
from noisepac_grader.submission.analysis.calls import NAMESPACE

_MAX_CHAIN = 12


@dataclass
class Effects:
    reads: set[str] = field(default_factory=set)
    shares: set[str] = field(default_factory=set)  # read in a way that may call it or alias it
    shares_items: set[str] = field(default_factory=set)  # only what it holds may be aliased
    writes: set[str] = field(default_factory=set)  # stored into, or rebound from inside a function
    touches: set[str] = field(default_factory=set)  # a method that we do not know is called on it
    passes: set[tuple[str, str]] = field(default_factory=set)  # (function, argument)
    calls: bool = False
    mutates: bool = False  # may change an object that it shares
    patches: bool = False  # sets an attribute


@dataclass
class Facts:
    now: Effects = field(default_factory=Effects)  # of running the statement
    later: Effects = field(default_factory=Effects)  # of calling the functions that it defines
    binds: set[str] = field(default_factory=set)
    defines: set[str] = field(default_factory=set)  # bound by a definition or an assignment
    attributes: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)
    imports: list[ast.Import | ast.ImportFrom] = field(default_factory=list)
    changes_arguments: bool = False


def root_and_path(node: ast.expr) -> tuple[str, str]:
    """For `a.b[0].c().d`, the name "a" and the path ".b.c().d". The name is "" if there is none near."""
    path = ""
    for _ in range(_MAX_CHAIN):
        match node:
            case ast.Name(name):
                return name, path
            case ast.Call(ast.Name(name), []) if name in calls.NAMESPACE_VIEWS:
                return NAMESPACE, ""
            case ast.Call(inner):
                node, path = inner, f"(){path}"
            case ast.Attribute(inner, attribute):
                node, path = inner, f".{attribute}{path}"
            case ast.Subscript(inner):
                node = inner
            case _:
                break
    return "", path


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def is_placeholder(node: ast.AST | None) -> bool:
    """Whether this is a function with nothing in it, as in a starter file."""
    return isinstance(node, ast.FunctionDef) and all(map(_does_nothing, node.body))


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def nested_statements(nodes: list[ast.stmt], into_definitions: bool) -> Iterator[tuple[ast.AST, bool]]:
    """Nested statements in order, each with whether it is in the body of a `try`."""
    todo: list[tuple[ast.AST, bool]] = [(node, False) for node in reversed(nodes)]
    while todo:
        node, guarded = todo.pop()
        yield node, guarded
        if into_definitions or not isinstance(node, ast.FunctionDef | ast.ClassDef):
            for part in ("finalbody", "orelse", "handlers", "cases", "body"):
                inside = guarded or (part == "body" and bool(getattr(node, "handlers", None)))
                todo += [(child, inside) for child in reversed(getattr(node, part, ()))]
