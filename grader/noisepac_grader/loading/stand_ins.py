"""What takes the place of a library that the grader does not provide.

A stand-in may do nothing, but never makes up a value: code that needs one gets ModuleNotFoundError.
"""

import opcode
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

# They only show things. They are replaced even where installed, so that marks do not depend on the machine.
DISPLAY_LIBRARIES = frozenset(
    {"IPython", "altair", "bokeh", "colorama", "icecream", "ipywidgets", "loguru", "matplotlib"}
    | {"mpl_toolkits", "plotly", "rich", "seaborn", "tabulate", "termcolor", "tqdm"}
)
_HARMLESS = DISPLAY_LIBRARIES | {"google", "pylab"}
_PROGRESS_BARS = ("tqdm", "tqdm_notebook", "track")
_RANGES = ("trange", "tnrange", "prange")


class StandIn:
    """A missing module, or anything taken from one."""

    __all__ = ()

    def __init__(self, name: str) -> None:
        self.__name = name
        self.__library = name.partition(".")[0]

    def __getattr__(self, attribute: str) -> "StandIn":
        if attribute.startswith(("__", "_StandIn")):
            raise AttributeError(attribute)
        return StandIn(f"{self.__name}.{attribute}")

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        last = self.__name.rpartition(".")[2]
        if self.__library in ("tqdm", "rich", "numba"):
            if last in _RANGES:
                return _Progress(range(*arguments)) if self.__library == "tqdm" else range(*arguments)
            if last in _PROGRESS_BARS:
                return _Progress(arguments[0] if arguments else options.get("iterable", ()))
            if last in ("jit", "njit"):
                return arguments[0] if arguments and callable(arguments[0]) else lambda function: function
        if self.__name == "icecream.ic" and arguments:
            return arguments[0] if len(arguments) == 1 else arguments
        return self._ignore()

    def __iter__(self) -> Iterator["StandIn"]:
        # `fig, (left, right) = plt.subplots(1, 2)` says how many it wants; a loop does not.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if opcode.opname[operation] != "UNPACK_SEQUENCE":
            self._refuse()
        return iter([self._ignore()] * count)

    def __getitem__(self, key: object) -> "StandIn":
        return self  # also serves annotations such as `NDArray[int]`

    def __exit__(self, *error: object) -> None:
        return None

    def __repr__(self) -> str:
        return f"<{self.__name}>"

    def __format__(self, specification: str) -> str:
        return repr(self)

    def _ignore(self, *arguments: object) -> "StandIn":
        if self.__library not in _HARMLESS:
            self._refuse()
        return StandIn(f"{self.__name}()")

    def _refuse(self, *arguments: object, **options: object) -> NoReturn:
        message = f"this needs {self.__name}, and the grader does not provide {self.__library}"
        raise ModuleNotFoundError(message, name=self.__library)

    __enter__ = __setitem__ = __add__ = __radd__ = __or__ = __ror__ = _ignore
    __bool__ = __len__ = __index__ = __float__ = __contains__ = __array__ = __mro_entries__ = _refuse
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __neg__ = __pow__ = __rpow__ = _refuse
    __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _refuse
    __hash__ = object.__hash__


class _Progress(StandIn):
    """A progress bar that shows nothing and passes its items on."""

    def __init__(self, items: Iterable[Any]) -> None:
        super().__init__("tqdm.tqdm()")
        self._items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:  # type: ignore[override]
        return len(self._items)  # type: ignore[arg-type]

    def __bool__(self) -> bool:  # type: ignore[override]
        return True

    def __enter__(self) -> "_Progress":  # type: ignore[override]
        return self


def no_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() has nobody to answer it during grading")


def leave(status: object = None) -> NoReturn:
    raise SystemExit(status)


# The names that a notebook or an interactive session has without importing them.
INTERACTIVE_NAMES = {
    "display": StandIn("IPython.display.display"),
    "get_ipython": StandIn("IPython.get_ipython"),
    "input": no_input,
    "exit": leave,
    "quit": leave,
}
