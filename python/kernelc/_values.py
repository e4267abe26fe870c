"""Python's numbers, and nests of them, as the bytes of a uniform or as an array."""

import operator
import struct
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import UsageError
from ._types import DType, Type, make_dtype

_CODES = {"i8": "b", "u8": "B", "i16": "h", "u16": "H", "i32": "i", "u32": "I", "i64": "q", "u64": "Q",
          "f16": "e", "f32": "f", "f64": "d", "bool": "I"}


def make_packer(name: str, type: Type) -> Callable[[Any], bytes]:
    """Makes a function from a value of `type` to its bytes."""
    if type["kind"] in _CODES:
        return _make_scalar_packer(name, type)
    size = make_dtype(type, is_packed=False).itemsize
    places = list(_list_scalars(type, 0))
    packers = {scalar["kind"]: _make_scalar_packer(name, scalar) for _, scalar in places}
    dtypes = {make_dtype(scalar, is_packed=True) for _, scalar in places}

    def pack(value: Any) -> bytes:
        if hasattr(value, "__array__") and len(dtypes) == 1:
            value = np.asarray(value)
            if value.dtype.names is None and value.dtype.newbyteorder("=") not in dtypes:
                raise TypeError(f"'{name}' holds {next(iter(dtypes))}, and was given an array of {value.dtype}")
        scalars = list(flatten(name, value, type))
        if len(scalars) != len(places):
            raise UsageError(f"'{name}' takes {len(places)} numbers, and was given {len(scalars)}")
        contents = bytearray(size)
        for (offset, scalar), number in zip(places, scalars):
            piece = packers[scalar["kind"]](number)
            contents[offset:offset + len(piece)] = piece
        return bytes(contents)

    return pack


def _make_scalar_packer(name: str, type: Type) -> Callable[[Any], bytes]:
    pack_number = struct.Struct("=" + _CODES[type["kind"]]).pack
    dtype = make_dtype(type, is_packed=True)
    is_bool = dtype == np.bool_

    def pack(value: Any) -> bytes:
        try:
            return pack_number((False, True).index(value) if is_bool else value)
        except (struct.error, OverflowError, TypeError, ValueError) as error:
            if isinstance(error, OverflowError) or _is_integer(value):
                raise UsageError(f"'{name}' holds {dtype}, and {value} does not fit that") from None
            given = f"an array of {value.dtype}" if getattr(value, "ndim", 0) else value.__class__.__name__
            raise TypeError(f"'{name}' holds one {dtype}, and was given {given}") from None

    return pack


def _is_integer(value: Any) -> bool:
    try:
        operator.index(value)
    except TypeError:
        return False
    return True


def _list_scalars(type: Type, offset: int) -> Iterator[tuple[int, Type]]:
    if "members" in type:
        for member in type["members"]:
            yield from _list_scalars(member["type"], offset + member["offset"])
    elif "element" in type:
        for index in range(type["length"]):
            yield from _list_scalars(type["element"], offset + index * type["stride"])
    else:
        yield offset, type


def flatten(name: str, value: Any, type: Type) -> Iterator[Any]:
    """The numbers of `value`, in order. A mapping stands for a struct, by the names of its members."""
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, Mapping):
        members = {member["name"].replace("-", "_"): member["type"] for member in type.get("members", [])}
        given = {key.replace("-", "_"): part for key, part in value.items()}
        if given.keys() != members.keys():
            raise TypeError(f"'{name}' has the members {list(members)}, and was given {list(given)}")
        for key, member in members.items():
            yield from flatten(name, given[key], member)
    elif isinstance(value, (list, tuple, range)):
        members = dict(enumerate(member["type"] for member in type.get("members", [])))
        for index, part in enumerate(value):
            yield from flatten(name, part, members.get(index, type.get("element", type)))
    else:
        yield value


def convert_list(name: str, numbers: Any, dtype: DType) -> NDArray[Any]:
    """A list has no element type of its own, so it takes `dtype` if its numbers fit."""
    if dtype.names is not None:
        raise TypeError(f"'{name}' holds {dtype}, so it takes a structured array, and no list")
    exact = np.array(numbers, object)
    allowed = (int, np.integer, np.bool_) + (float, np.floating) * (dtype.kind == "f")
    for kind in set(map(type, exact.flat)):
        if not issubclass(kind, allowed):
            raise TypeError(f"'{name}' holds {dtype}, and was given a list with a {kind.__name__}")
    if dtype.kind != "f" and exact.size:
        least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        if int(exact.min()) < least or int(exact.max()) > most:
            raise UsageError(f"'{name}' holds {dtype}, and not all of the list fits that")
    return exact.astype(dtype)
