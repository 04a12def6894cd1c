"""What the model folders of all systems share: a format version, the languages, and arrays."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from pylid.arrays import Floats
from pylid.errors import PylidError
from pylid.files import atomic_output, write_lines
from pylid.frontend.settings import FrontendSettings
from pylid.kaldi.tables import read_symbols, write_symbols

FORMAT_VERSION = 1
OUTSIDE_NOTE = "trained_on_outside_archives.txt"


def save_languages(folder: Path, languages: Sequence[str]) -> None:
    """Called last: it also writes the version, without which a folder is not a model."""
    write_symbols(folder / "languages.txt", languages)
    write_lines(folder / "format_version", [str(FORMAT_VERSION)])


def load_languages(folder: Path) -> tuple[str, ...]:
    """Called first: it also checks the version."""
    if not (folder / "format_version").is_file():
        raise PylidError(f"{folder} has no format_version, so it is not a model; check the path")
    version = (folder / "format_version").read_text("utf-8", errors="replace").strip()
    if version != str(FORMAT_VERSION):
        raise PylidError(
            f"{folder} has format version {version[:20]}, and this pylid reads {FORMAT_VERSION}; "
            "upgrade pylid"
        )
    return tuple(read_symbols(folder / "languages.txt"))


def save_array(path: Path, array: Floats) -> None:
    with atomic_output(path) as stream:
        np.save(stream, array, allow_pickle=False)


def load_array(path: Path, shape: tuple[int | None, ...]) -> Floats:
    """None in `shape` stands for any size."""
    try:
        # Mapped, so that a header which claims a huge array allocates nothing.
        array = np.lib.format.open_memmap(path, mode="r")
        sizes = zip(shape, array.shape, strict=True)
        fits = all(wanted in (None, size) for wanted, size in sizes)
        if fits and array.dtype.kind == "f" and np.isfinite(array).all():
            return np.array(array)
    except ValueError, EOFError:
        pass
    raise PylidError(f"{path} is damaged, or belongs to another model; train the model again")


def save_json(path: Path, fields: Mapping[str, object]) -> None:
    write_lines(path, [json.dumps(fields, indent=1, ensure_ascii=False)])


@contextmanager
def reading_json(path: Path) -> Iterator[Any]:
    """Yields the file's fields. If the block finds them unfit, the file is called damaged."""
    try:
        yield json.loads(path.read_bytes())
    except ValueError, TypeError, KeyError, AttributeError, OverflowError, PylidError:
        raise PylidError(f"{path} is damaged; copy the model again, or train it again") from None


def save_settings(folder: Path, settings: FrontendSettings) -> None:
    save_json(folder / "frontend.json", asdict(settings))


def load_settings(folder: Path) -> FrontendSettings:
    with reading_json(folder / "frontend.json") as fields:
        return FrontendSettings(int(fields["rate_hz"]), fields["min_f0_hz"], fields["max_f0_hz"])
