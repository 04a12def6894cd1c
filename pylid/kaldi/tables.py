"""Kaldi's text tables: lines of `key value`."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from pathlib import Path

from pylid.errors import PylidError
from pylid.files import numbered_lines, write_lines
from pylid.kaldi.streams import open_input


def read_table[Value](
    source: str | Path, parse: Callable[[str], Value], keys: Container[str] | None = None
) -> dict[str, Value]:
    """A table in the order of its lines: all of it, or that of some `keys`.

    `parse` raises ValueError, with a reason, on bad text.
    """
    table: dict[str, Value] = {}
    for number, line in _lines_of(source):
        key, *rest = line.split(maxsplit=1)
        if keys is not None and key not in keys:
            continue
        if not rest:
            raise PylidError(f"{source}:{number}: '{key}' has no value; write lines of 'key value'")
        try:
            value = parse(rest[0])
        except ValueError as reason:
            raise PylidError(f"{source}:{number}: {key}: {reason}") from None
        if table.setdefault(key, value) != value:
            raise PylidError(
                f"{source}:{number}: '{key}' is given twice, as '{table[key]}' and as '{value}'; "
                "keep one"
            )
    return table


def _lines_of(source: str | Path) -> Iterator[tuple[int, str]]:
    with open_input(source) as stream:
        yield from numbered_lines(stream, source)


def one_word(text: str) -> str:
    if len(text.split()) != 1:
        raise ValueError(f"expected one word after the key, found '{text}'; join words with _")
    return text


def write_table(path: Path, table: Mapping[str, object]) -> None:
    # Code-point order is the byte order of UTF-8, which Kaldi requires.
    write_lines(path, (f"{key} {table[key]}" for key in sorted(table)))


def read_symbols(path: Path) -> list[str]:
    """The names of a table `name index`, whose indices count from 0."""
    indices = read_table(path, int)
    if sorted(indices.values()) != list(range(len(indices))):
        raise PylidError(f"{path}: the indices must be 0 to {len(indices) - 1}, each used once")
    return sorted(indices, key=indices.__getitem__)


def write_symbols(path: Path, names: Iterable[str]) -> None:
    write_lines(path, (f"{name} {index}" for index, name in enumerate(names)))
