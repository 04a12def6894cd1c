"""Reading text as people save it, and writing files that appear whole or not at all."""

import os
import shutil
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from pylid.errors import PylidError

# A step's folder starts with these and its logs; see jobs/step.py.
STAMP = ".stamp"
OUTSIDE = ".outside"


def numbered_lines(content: bytes | IO[bytes], name: str | Path) -> Iterator[tuple[int, str]]:
    """The stripped lines that are not blank, numbered from 1. `name` is for messages."""
    chunks = [content] if isinstance(content, bytes) else content
    for number, line in enumerate(chain.from_iterable(map(bytes.splitlines, chunks)), 1):
        try:
            text = line.removeprefix(BOM_UTF8).decode().strip()  # utf-8-sig is far slower.
        except UnicodeDecodeError:
            raise PylidError(f"{name}:{number}: not UTF-8 text; save the file as UTF-8") from None
        if text:
            yield number, text


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise PylidError(f"{path}: not UTF-8 text; save the file as UTF-8") from None


def uncommented_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Like `numbered_lines`, for a file in which # starts a comment."""
    for number, line in numbered_lines(path.read_bytes(), path):
        if text := line.partition("#")[0].strip():
            yield number, text


@contextmanager
def atomic_output(path: Path) -> Iterator[IO[bytes]]:
    """A file that replaces `path` only if the block succeeds.

    A device, FIFO or link is written through instead, since a rename would destroy it.
    """
    if path.is_symlink() or (path.exists() and not path.is_file()):
        with path.open("wb") as stream:
            yield stream
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as stream:
            yield stream
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def check_new_folder(folder: Path, *sources: Path) -> None:
    inside = any(folder.resolve().is_relative_to(source.resolve()) for source in sources)
    present = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if inside or present - {STAMP, OUTSIDE, "log"}:
        raise PylidError(f"writing {folder} would alter existing data; name a new folder")


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yields a folder whose content moves to `folder` only if the block succeeds."""
    folder = folder.resolve()
    partial = folder.with_name(f".{folder.name}.{os.getpid()}.partial")
    partial.mkdir(parents=True)
    try:
        yield partial
        if folder.exists():  # Somebody may be standing in it.
            for path in partial.iterdir():
                path.rename(folder / path.name)
        else:
            partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic_output(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)


def write_tsv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    write_lines(path, ("\t".join(map(str, row)) for row in rows))
