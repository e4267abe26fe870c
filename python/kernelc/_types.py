"""The types of a layout (docs/layout.md), as NumPy sees them.

A user's array holds a value's scalars in order, without padding. The device's may have padding, and a word for each
bool. Each form has a dtype, and the two have one structure, so NumPy's assignment converts between them.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import UsageError

Type = dict[str, Any]
DType = np.dtype[Any]


def make_dtype(type: Type, length: int = 0, *, is_packed: bool) -> DType:
    """`length` is that of an array whose type leaves it open."""
    kind = type["kind"]
    if kind == "bool":
        return np.dtype(np.bool_ if is_packed else np.uint32)
    if kind == "struct":
        members = type["members"]
        names = _name_apart([member.get("name", "") for member in members])
        formats = [make_dtype(member["type"], length, is_packed=is_packed) for member in members]
        if is_packed:
            return np.dtype(list(zip(names, formats)))
        return np.dtype({"names": names, "formats": formats, "offsets": [member["offset"] for member in members]})
    if "element" in type:
        return np.dtype((make_element_dtype(type, is_packed=is_packed), (type.get("length", length),)))
    return np.dtype(f"{kind[0]}{int(kind[1:]) // 8}")


def make_element_dtype(sequence: Type, *, is_packed: bool) -> DType:
    """With the padding up to the next element, which only a struct can have; so it may be wrapped in one."""
    stored = make_dtype(sequence["element"], is_packed=False)
    element = make_dtype(sequence["element"], is_packed=is_packed)
    if stored.itemsize == sequence["stride"]:
        return element
    if element.names is None:
        element = np.dtype([("value", element)])
    if is_packed:
        return element
    fields: dict[str, Any] = dict(element.fields or ())
    return np.dtype({"names": list(fields), "formats": [field[0] for field in fields.values()],
                     "offsets": [field[1] for field in fields.values()], "itemsize": sequence["stride"]})


def _name_apart(names: list[str]) -> list[str]:
    """A module that was stripped has no names."""
    return names if all(names) and len(set(names)) == len(names) else [f"f{index}" for index in range(len(names))]


def pack(dtype: DType) -> DType:
    """Without padding, and in this machine's byte order."""
    if dtype.subdtype:
        return np.dtype((pack(dtype.base), dtype.shape))
    if dtype.names is not None:
        return np.dtype([(name, pack(dtype[name])) for name in dtype.names])
    return dtype.newbyteorder("=")


def _list_runs(dtype: DType) -> Iterator[tuple[DType, int]]:
    if dtype.subdtype:
        runs, count = count_scalars(dtype.base), math.prod(dtype.shape)
        yield from [(runs[0][0], runs[0][1] * count)] if len(runs) == 1 else runs * count
    elif dtype.names is not None:
        for name in dtype.names:
            yield from _list_runs(dtype[name])
    else:
        yield dtype.newbyteorder("="), 1


def count_scalars(dtype: DType) -> list[tuple[DType, int]]:
    """Its scalars in order, as runs of one type."""
    runs = itertools.groupby((run for run in _list_runs(dtype) if run[1]), key=lambda run: run[0])
    return [(scalar, sum(count for _, count in run)) for scalar, run in runs]


class BufferType:
    """Which arrays a buffer takes, and how they get there and back."""

    def __init__(self, name: str, type: Type) -> None:
        self._name, self._type = name, type
        self._is_array = type["kind"] == "array"
        packed, stored = (make_dtype(type, 1, is_packed=is_packed) for is_packed in (True, False))
        self._head_bytes = make_dtype(type, 0, is_packed=True).itemsize
        self._step_bytes = packed.itemsize - self._head_bytes
        self._item = make_element_dtype(type, is_packed=True) if self._is_array else packed
        self._scalars = {scalar for scalar, _ in count_scalars(self._item)}
        self._is_padded = packed != stored and not (self._scalars == {np.dtype(bool)}
                                                    and stored.itemsize == 4 * packed.itemsize)
        stored_item = make_element_dtype(type, is_packed=False) if self._is_array else stored
        is_plain_bool = stored_item.base.names is None and self._scalars == {np.dtype(bool)}
        #: A `kernelc.Array` of these is bound as it is.
        self.resident_item = self._item if is_plain_bool else stored_item
        #: What a list is converted to.
        self.natural = next(iter(self._scalars)) if len(self._scalars) == 1 else self._item
        self.is_stored_as_given = functools.lru_cache(16)(self._is_stored_as_given)

    def _is_stored_as_given(self, dtype: DType, shape: tuple[int, ...]) -> bool:
        """Whether `kernelc.array` gives such an array the bytes that the kernel expects. Raises if it does not suit."""
        if self._is_array and dtype.names is not None and dtype == self.resident_item:
            self._find_length(self._item, shape)
            return True
        self._check_elements(dtype, shape)
        self._find_length(dtype, shape)
        is_native = dtype.newbyteorder("=") == pack(dtype)
        return not self._is_padded and is_native and (dtype.names is None or np.dtype(bool) not in self._scalars)

    def _check_elements(self, dtype: DType, shape: tuple[int, ...]) -> None:
        given = count_scalars(dtype)
        if len(self._scalars) == 1:
            matches = {scalar for scalar, _ in given} == self._scalars
        elif self._is_array or dtype.names is None:
            matches = given == count_scalars(self._item)
        else:
            matches = given == count_scalars(make_dtype(self._type, self._find_length(dtype, shape), is_packed=True))
        if not matches:
            raise TypeError(f"'{self._name}' holds {self.natural}, and was given an array of {dtype}")
        # Rows with the padding in them would be taken for more elements.
        each = sum(count for _, count in count_scalars(self._item))
        if self._is_padded and self._is_array and dtype.names is None and len(shape) > 1:
            if each % max(shape[-1], 1) and shape[-1] % each:
                raise UsageError(f"an element of '{self._name}' has {each} scalars, and the array's rows have "
                                 f"{shape[-1]}; leave out the padding")

    def _find_length(self, dtype: DType, shape: tuple[int, ...]) -> int:
        """The length that such an array gives the open one of the type."""
        each, count = pack(dtype).itemsize, math.prod(shape)
        length, rest = divmod(each * count - self._head_bytes, self._step_bytes or 1)
        if length >= 0 and rest == 0 and (self._step_bytes or length == 0):
            return length
        head, step = (f"{size / max(each, 1):.15g}" for size in (self._head_bytes, self._step_bytes))
        wanted = [head] * bool(self._head_bytes) + [f"a multiple of {step}"] * bool(self._step_bytes)
        raise UsageError(f"'{self._name}' takes {' and then '.join(wanted)} elements, and was given {count}")

    def spread(self, host: NDArray[Any]) -> NDArray[np.uint8]:
        """The bytes that the device holds for an array that is not stored as it is given."""
        packed, stored = self._make_dtypes(host)
        contents = np.zeros(stored.itemsize, np.uint8)
        source = np.ascontiguousarray(host, pack(host.dtype))
        np.ndarray((1,), stored, contents)[...] = np.ndarray((1,), packed, source.reshape(-1).view(np.uint8))
        return contents

    def gather(self, contents: NDArray[np.uint8], host: NDArray[Any]) -> None:
        """The reverse of `spread`."""
        packed, stored = self._make_dtypes(host)
        target = np.empty(host.shape, pack(host.dtype))
        np.ndarray((1,), packed, target.reshape(-1).view(np.uint8))[...] = np.ndarray((1,), stored, contents)
        host[...] = target

    def _make_dtypes(self, host: NDArray[Any]) -> tuple[DType, DType]:
        length = self._find_length(host.dtype, host.shape)
        return make_dtype(self._type, length, is_packed=True), make_dtype(self._type, length, is_packed=False)
