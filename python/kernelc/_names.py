"""Names of kernels and parameters, as Python can spell them."""

import keyword
from collections.abc import Iterator, Mapping
from typing import TypeVar

T = TypeVar("T")


def _spell(name: str) -> str:
    name = name.replace("-", "_")
    return name + "_" * keyword.iskeyword(name)


class Names(Mapping[str, T]):
    """A hyphen is an underscore, and a word of Python such as `from` ends in one. The source's own spelling serves
    too, and so does another letter case."""

    def __init__(self, items: Mapping[str, T], aliases: Mapping[str, T] = {}) -> None:
        self._listed = {name if _spell(name) in items else _spell(name): item for name, item in items.items()}
        self._exact = {**aliases, **self._listed, **items}
        self._loose = {_spell(name).lower(): item for name, item in self._exact.items()}

    def __getitem__(self, name: str) -> T:
        if name in self._exact:
            return self._exact[name]
        if isinstance(name, str) and _spell(name).lower() in self._loose:
            return self._loose[_spell(name).lower()]
        raise KeyError(f"{name!r} is not among {list(self._listed)}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)

    def __repr__(self) -> str:
        return repr(self._listed)
