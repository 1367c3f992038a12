"""What calls into Python and its libraries can change, judged by their names."""

import builtins

from noisepac_grader.loading.stand_ins import DISPLAY_LIBRARIES

# Names for state that lives in no variable of the student's. No identifier can equal them.
PROCESS = "<process>"
NAMESPACE = "<globals>"
FILES = "<files>"

_PROCESS_WIDE = frozenset({"builtins", "decimal", "importlib", "noisepac", "os", "resource", "site", "sys"})
MUTATORS = frozenset(
    {
        "add",
        "append",
        "appendleft",
        "clear",
        "discard",
        "extend",
        "fill",
        "insert",
        "pop",
        "popitem",
        "popleft",
    }
    | {"register", "remove", "reverse", "setdefault", "sort", "update", "__setitem__", "__setattr__"}
)
READERS = frozenset({"copy", "count", "get", "index", "items", "keys", "max", "mean", "min", "sum", "values"})
# Library functions that change an argument although their result is used.
IN_PLACE = frozenset(
    {"delitem", "heappop", "heappushpop", "heapreplace", "iadd", "reduce", "setitem", "shuffle"}
)
SETTERS = ("set", "chdir", "addsitedir", "putenv")
FILE_WRITERS = frozenset(
    {"dump", "makedirs", "mkdir", "save", "savetxt", "savez", "to_csv", "write", "write_bytes", "write_text"}
)
FILE_READERS = ("open", "load", "read", "genfromtxt", "fromfile")
NAMESPACE_VIEWS = frozenset({"globals", "locals", "vars"})
# Their results are immutable and hold nothing of their arguments.
SCALAR_BUILTINS = frozenset({"abs", "bool", "float", "int", "len", "pow", "range", "repr", "round", "str"})
SHOWING_BUILTINS = frozenset({"display", "help", "input", "isinstance", "print"})
PURE_BUILTINS = frozenset(vars(builtins)) - {"delattr", "eval", "exec", "filter", "map", "next", "setattr"}
# Drawing from one of these changes it, but in no way that a right answer can depend on.
_GENERATORS = frozenset({"Generator", "Random", "RandomState", "default_rng"})


def library_state(dotted: str) -> str:
    """The name that stands for the state of the library which `dotted` belongs to."""
    library = dotted.partition(".")[0]
    return PROCESS if library in _PROCESS_WIDE else f"<{library}>"


def only_shows(dotted: str) -> bool:
    return dotted.partition(".")[0] in DISPLAY_LIBRARIES or dotted.startswith(("warnings.", "sys.std"))


def gives_stateless(dotted: str) -> bool:
    return dotted.startswith("math.") or dotted.rpartition(".")[2] in _GENERATORS
