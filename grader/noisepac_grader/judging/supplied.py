"""Calls from a student's code to a learner that the check supplies, which runs in the grader."""

import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, get_origin

from noisepac import StatOracle
from noisepac.parameters import out_of_range
from noisepac_grader.worker.values import Handle

_SMALLEST = 1e-100  # products of smaller numbers round to 0, which a learner may then divide by

_signature = lru_cache(maxsize=8)(inspect.signature)


class BadCall(Exception):
    """The student's code called something in the wrong way; it gets a TypeError."""


class Callback:
    """A student's function, callable from the grader."""

    def __init__(self, call_back: Callable[[int, Sequence[Any]], Any], handle: Handle) -> None:
        self._call_back, self._id = call_back, handle.id
        self.type_name = "".join(handle.methods[:1])[:60]

    def __call__(self, *arguments: Any) -> Any:
        return self._call_back(self._id, arguments)

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


def stated(supplied: object) -> Sequence[str]:
    """The methods that a supplied learner offers. Each must be a pure function of its arguments."""
    return getattr(supplied, "stated", ())


def require_fit(method: Callable[..., Any], arguments: list[Any], keywords: dict[str, Any]) -> None:
    """The arguments must suit the signature, and its annotations `int`, `float` and `Callable`."""
    signature = _signature(method)
    try:
        bound = signature.bind(*arguments, **keywords)
    except TypeError as error:
        raise BadCall(f"{error}: the arguments are ({', '.join(signature.parameters)})") from None
    for name, value in bound.arguments.items():
        wanted = signature.parameters[name].annotation
        if (wanted is int and type(value) is not int) or (
            wanted is float and type(value) not in (int, float)
        ):
            raise _misfit(name, "a number" if wanted is float else "an int", value)
        if type(value) is float and 0 < abs(value) < _SMALLEST:
            raise out_of_range(name, value, f"at least {_SMALLEST:g} in size")
        if (get_origin(wanted) or wanted) is Callable and not isinstance(value, Callback | StatOracle):
            raise _misfit(name, "a function of your own", value)


def _misfit(name: str, wanted: str, value: object) -> BadCall:
    kind = getattr(value, "type_name", type(value).__name__)
    return BadCall(f"the learner's argument {name} must be {wanted}, not a value of type {kind}")
