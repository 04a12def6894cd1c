"""Tables of Kaldi objects, read and written through specifiers."""

import logging
import re
import weakref
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from pylid.errors import PylidError
from pylid.kaldi.objects import Object, encode_object, read_object
from pylid.kaldi.specifiers import ReadSpecifier, parse_read_specifier, parse_write_specifier
from pylid.kaldi.streams import open_input, open_output
from pylid.kaldi.tables import read_table

type Writer = Callable[[str, Object], None]
type Wanted = Callable[[str], bool]

MAX_KEY_BYTES = 4096
_ROW_OVERSHOOT = 3  # Kaldi lets a range end this far past the matrix.


def every_key(key: str) -> bool:
    return True


def read_archive(rspecifier: str) -> Iterator[tuple[str, Object]]:
    """The entries in order. NaN and infinite values are refused."""
    return ((key, array) for key, (array,) in read_together(rspecifier))


def read_together(
    first: str, *others: str, wanted: Wanted = every_key
) -> Iterator[tuple[str, list[Object]]]:
    """Each wanted entry of the first archive, with the entries of the others that have its key."""
    specifier, locations = parse_read_specifier(first), None
    if specifier.is_script:
        locations = read_table(specifier.source, str)
        entries = _read_locations(specifier, locations, wanted)
    else:
        entries = (each for each in read_entries(specifier.source, _read_finite) if wanted(each[0]))
    lookups = [open_lookup(rspecifier, locations) for rspecifier in others]
    for key, array in entries:
        arrays = [array]
        for rspecifier, find in zip(others, lookups, strict=True):
            if (found := find(key)) is None:
                raise PylidError(
                    f"{rspecifier} lacks '{key}'; make it from the same data as {first}"
                )
            arrays.append(found)
        yield key, arrays


def read_entries[Entry](
    source: str, read: Callable[[IO[bytes]], Entry]
) -> Iterator[tuple[str, Entry]]:
    """The entries of an ark, each decoded by `read`."""
    with open_input(source) as stream:
        while key := _read_key(stream, source):
            try:
                entry = read(stream)
            except PylidError as reason:
                raise PylidError(f"{source}: {key}: {reason}") from None
            yield key, entry


@contextmanager
def write_archive(wspecifier: str, *, compress: bool = False) -> Iterator[Writer]:
    """Yields `write(key, array)`. Files appear when the block succeeds, the ark before its scp."""
    specifier = parse_write_specifier(wspecifier)

    def encode(array: Object) -> bytes:
        return encode_object(array, text=specifier.text, compress=compress)

    if specifier.archive is None:
        assert specifier.script is not None
        yield _scattering_writer(specifier.script, encode)
        return
    with ExitStack() as outputs:
        script = outputs.enter_context(open_output(specifier.script)) if specifier.script else None
        archive = outputs.enter_context(open_output(specifier.archive))

        def write(key: str, array: Object) -> None:
            archive.write(f"{key} ".encode())
            if script:
                script.write(f"{key} {specifier.archive}:{archive.tell()}\n".encode())
            archive.write(encode(array))
            if specifier.flush:
                archive.flush()

        yield write


def as_matrix(array: Object, columns: int, name: str) -> Object:
    """`array` as float32 with that many columns, also when it has no rows."""
    if array.size > 0 and (array.ndim != 2 or array.shape[1] != columns):
        raise PylidError(
            f"{name} has the shape {array.shape}, not {columns} columns; "
            "check the order of the arguments"
        )
    return array.astype(np.float32, copy=False).reshape(-1, columns)


def as_int_vector(array: Object, name: str) -> Object:
    if array.dtype.kind != "i":
        raise PylidError(f"{name} is not an int vector; check the order of the arguments")
    return array


def _scattering_writer(script: str, encode: Callable[[Object], bytes]) -> Writer:
    destinations = read_table(script, str)

    def write(key: str, array: Object) -> None:
        if key not in destinations:
            raise PylidError(f"{script} names no destination for '{key}'; add one")
        with open_output(destinations[key]) as stream:
            stream.write(encode(array))

    return write


def open_lookup(
    rspecifier: str, keys: Container[str] | None = None
) -> Callable[[str], Object | None]:
    """Given the `keys` that will be asked for, a job need not hold the table of a whole corpus."""
    specifier = parse_read_specifier(rspecifier)
    if specifier.is_script:
        locations, reader = read_table(specifier.source, str, keys), _LocationReader()

        def find_in_script(key: str) -> Object | None:
            try:
                return reader.read(locations[key]) if key in locations else None
            except PylidError as reason:
                raise PylidError(f"{specifier.source}: {key}: {reason}") from None

        return find_in_script

    entries = read_archive(rspecifier)
    passed: dict[str, Object] = {}

    def find_in_ark(key: str) -> Object | None:
        while key not in passed and (entry := next(entries, None)):
            passed[entry[0]] = entry[1]
        return passed.pop(key, None)

    return find_in_ark


def _read_key(stream: IO[bytes], source: str) -> str:
    key = bytearray()
    while (byte := stream.read(1)) and not (key and byte.isspace()):
        key += byte.strip()
        if len(key) > MAX_KEY_BYTES:
            break
    text = key.decode(errors="surrogateescape")
    if key and (byte not in (b" ", b"\t") or not text.isprintable()):
        raise PylidError(f"{source}: not a Kaldi archive, or a damaged one: bad key {text[:40]!r}")
    return text


def _read_finite(stream: IO[bytes]) -> Object:
    array = read_object(stream)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise PylidError("holds NaN or infinite values; remove this entry or make it again")
    return array


def _read_locations(
    specifier: ReadSpecifier, locations: Mapping[str, str], wanted: Wanted
) -> Iterator[tuple[str, Object]]:
    reader = _LocationReader()
    for key in filter(wanted, locations):
        try:
            yield key, reader.read(locations[key])
        except (PylidError, OSError) as reason:
            if not specifier.permissive:
                raise PylidError(f"{specifier.source}: {key}: {reason}") from None
            logging.warning("skipped %s: %s", key, reason)


class _LocationReader:
    """Successive values of an scp file mostly lie in one archive, which is kept open."""

    def __init__(self) -> None:
        self._archives: dict[str, IO[bytes]] = {}
        self._files = ExitStack()
        weakref.finalize(self, self._files.close)

    def read(self, location: str) -> Object:
        name, _, offset = location.rpartition(":")
        if not (name and offset.isdecimal()):
            return _read_location(location)
        if name not in self._archives:
            self._archives.clear()
            self._files.close()
            self._archives[name] = self._files.enter_context(Path(name).open("rb"))  # noqa: SIM115
        self._archives[name].seek(int(offset))
        return _read_finite(self._archives[name])


def _read_location(location: str) -> Object:
    """An scp value: an extended file name, then perhaps a range such as [0:99,1:2]."""
    match = re.fullmatch(r"(.+)\[(\d+:\d+|:)(?:,(\d+:\d+|:))?\]", location)
    with open_input(match[1] if match else location) as stream:
        array = _read_finite(stream)
    if not match:
        return array
    if array.ndim < 2 and match[3]:
        raise PylidError(f"{location}: a vector has no columns; give one range")
    rows = _to_slice(match[2], len(array), _ROW_OVERSHOOT)
    return array[rows, _to_slice(match[3], array.shape[1], 0)] if match[3] else array[rows]


def _to_slice(inclusive_range: str, size: int, overshoot: int) -> slice:
    if inclusive_range == ":":
        return slice(None)
    first, last = map(int, inclusive_range.split(":"))
    if not (first <= last < size + overshoot and first < size):
        raise PylidError(f"the range {inclusive_range} does not lie in 0:{size - 1}")
    return slice(first, last + 1)
