"""One answer to one exercise, as it is sent to the worker."""

import msgspec


class Statement(msgspec.Struct):
    filename: str  # a key of Program.sources
    line: int
    text: str
    binds: list[str] = []
    problem: str = ""  # why it cannot run; it is kept to explain the names it would have bound
    keeps: list[str] = []  # graded functions that it must not rebind, as `from noisepac import *` might

    @property
    def place(self) -> str:
        return f"{self.filename}, line {self.line}"


class Module(msgspec.Struct):
    """The statements of one file that the answer may depend on."""

    path: str
    statements: list[Statement] = []
    imports: dict[str, str] = {}  # a module name as written ("utils", "..lib.maths") -> its Module.path
    optional: list[str] = []  # libraries whose absence the file itself handles with `try`


class Program(msgspec.Struct):
    origin: str
    sources: dict[str, str]
    modules: dict[str, Module] = {}  # by path
    homes: dict[str, str] = {}  # function -> the path of the module that defines it
    missing: dict[str, str] = {}  # function -> why no module does
    folder: str = ""  # where the answer's relative file names start
    notes: list[str] = []  # what was decided in picking it; load() passes them on

    def code(self) -> str:
        """Just the statements that will run."""
        statements = (each for module in self.modules.values() for each in module.statements)
        return "".join(f"{each.text}\n" for each in statements if not each.problem)
