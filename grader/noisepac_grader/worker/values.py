"""Arguments and results as plain data. The receiver rebuilds each one, so no object can lie about itself."""

import numbers
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, Literal, TypeAlias

import numpy as np
from msgspec import Struct

import noisepac
from noisepac.predicates.predicate import Predicate
from noisepac_grader.worker.trees import decode_predicate, encode_predicate

MAX_DEPTH = 16


class Tagged(Struct, tag=True, array_like=True):
    pass


class Collection(Tagged):
    kind: Literal["list", "tuple", "set"]
    items: list["Value"]


class Mapping(Tagged):
    items: list[tuple["Value", "Value"]]


class Array(Tagged):
    dtype: Literal["bool", "uint8", "int64", "float64"]
    shape: list[int]
    data: bytes


class OneLiteral(Tagged):
    code: int  # 2 * index + positive


class Literals(Tagged):
    codes: list[int]


class Rules(Tagged):
    rules: list[tuple[int, int]]
    default: int


class Box(Tagged):
    low: list[float]
    high: list[float]


class Chi(Tagged):
    tree: bytes
    n: int
    real: bool


class Handle(Tagged):
    """Something that stays in its own process and is used through messages."""

    kind: Literal["stat", "ex", "unlabeled", "supplied", "callback"]
    id: int
    n: int = 0
    real: bool = False
    methods: list[str] = []


class Opaque(Tagged):
    """An object that cannot be sent."""

    type_name: str


Scalar: TypeAlias = bool | int | float | str | None
Concept: TypeAlias = OneLiteral | Literals | Rules | Box
Value: TypeAlias = Scalar | Concept | Collection | Mapping | Array | Chi | Handle | Opaque
_COLLECTIONS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set}
_ARRAY_TYPES: dict[str, Any] = {"b": "bool", "i": "int64", "u": "int64", "f": "float64"}


def pack(value: Any, handle_for: Callable[[Any], Handle | None], depth: int = 0) -> Value:
    if value is None or type(value) in (bool, float) or (type(value) is int and abs(value) < 2**63):
        return value  # type: ignore[no-any-return]
    inner = partial(pack, handle_for=handle_for, depth=depth + 1)
    match value:
        case _ if depth > MAX_DEPTH:
            pass
        case noisepac.Conjunction():
            return Literals([_code(z) for z in value.literals])
        case noisepac.Literal():
            return OneLiteral(_code(value))
        case noisepac.DecisionList():
            return Rules([(_code(z), bit) for z, bit in value.rules], value.default)
        case noisepac.Rectangle():
            return Box(list(value.low), list(value.high))
        case Predicate():
            return Chi(encode_predicate(value), value.width, value.real)
        case str():
            return str(value).encode(errors="replace").decode()
        case np.bool_():
            return bool(value)
        case numbers.Integral() if abs(int(value)) < 2**63:
            return int(value)
        case numbers.Number() if not isinstance(value, complex):
            return float(value)  # type: ignore[arg-type]
        case np.ndarray() if value.ndim == 0 or value.dtype.kind not in _ARRAY_TYPES:
            return inner(value.tolist())
        case np.ndarray():
            return pack_array(value)
        case list() | range():
            return Collection("list", [inner(item) for item in value])
        case tuple():
            return Collection("tuple", [inner(item) for item in value])
        case set() | frozenset():
            return Collection("set", [inner(item) for item in value])
        case dict():
            return Mapping([(inner(key), inner(item)) for key, item in value.items()])
    return handle_for(value) or Opaque(type(value).__name__)


def pack_array(array: np.ndarray) -> Array:
    dtype: Any = "uint8" if array.dtype == np.uint8 else _ARRAY_TYPES[array.dtype.kind]
    return Array(dtype, list(array.shape), np.asarray(array, dtype).tobytes())


def unpack(value: Value, resolve: Callable[[Handle], Any], depth: int = 0) -> Any:
    """Raises ValueError or TypeError on data that describes no value."""
    if not isinstance(value, Tagged):
        return value
    if depth > MAX_DEPTH + 1:
        raise ValueError("the value is nested too deeply")
    inner = partial(unpack, resolve=resolve, depth=depth + 1)
    match value:
        case Literals():
            return noisepac.Conjunction(map(_literal, value.codes))
        case OneLiteral():
            return _literal(value.code)
        case Rules():
            return noisepac.DecisionList([(_literal(code), bit) for code, bit in value.rules], value.default)
        case Box():
            return noisepac.Rectangle(value.low, value.high)
        case Chi():
            return decode_predicate(value.tree, value.n, value.real)
        case Array():
            array = unpack_array(value)
            return array.view(np.uint8) != 0 if value.dtype == "bool" else array.copy()  # any byte may come
        case Collection():
            return _COLLECTIONS[value.kind](map(inner, value.items))
        case Mapping():
            return {inner(key): inner(item) for key, item in value.items}
        case Handle():
            return resolve(value)
    return Unsendable(value.type_name[:60])


def unpack_array(array: Array) -> np.ndarray:
    """A read-only view of the message's bytes."""
    if len(array.shape) > 4 or min(array.shape, default=0) < 0:
        raise ValueError("the array's shape is out of range")
    return np.frombuffer(array.data, array.dtype).reshape(array.shape)


class Unsendable:
    """Stands for a value of a type that no check accepts."""

    def __init__(self, type_name: str) -> None:
        self.type_name = type_name

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


def _code(z: noisepac.Literal) -> int:
    return 2 * z.index + z.positive


@lru_cache(maxsize=1 << 12)
def _literal(code: int) -> noisepac.Literal:
    return noisepac.Literal(code // 2, code % 2 == 1)
