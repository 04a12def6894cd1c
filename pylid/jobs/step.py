"""What every step needs: a stamp of what it was made from, a lock, and atomic output.

A step builds its folder beside the real one and swaps it in when done. The stamp inside lets a
rerun skip the step, and lets a later stage refuse to build on it once it is out of date.
"""

import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pylid
from pylid.errors import PylidError
from pylid.files import OUTSIDE, STAMP
from pylid.kaldi.locations import path_behind
from pylid.kaldi.tables import read_table

# These are told apart by content; audio and archives by size and time of change.
_TEXT_SUFFIXES = ("", ".scp", ".txt", ".tsv", ".json", ".conf", ".csv")


class Step:
    def __init__(self, output: Path) -> None:
        self.output = output.parent.resolve() / output.name
        self.staging = self.output.with_name(f".{output.name}.partial")
        self._previous = self.output.with_name(f".{output.name}.previous")

    def begin(self, inputs: list[Path], settings: list[str]) -> bool:
        """Makes an empty staging folder, unless the output is up to date; says which it did."""
        if self._previous.exists() and not self.output.exists():
            self._previous.rename(self.output)  # A kill came between the two renames of finish().
        self._refuse_to_replace_users_data(inputs)
        stamp = {**_describe(inputs, settings), "code": _code_digest()}
        shutil.rmtree(self.staging, ignore_errors=True)
        if self.output.exists() and self._read_stamp() == stamp | self._describe_outputs(
            self.output
        ):
            return False
        self.staging.mkdir(parents=True)
        # Whatever builds on archives from outside cannot be made from audio alone, and says so.
        for note in (path / OUTSIDE for path in inputs if (path / OUTSIDE).is_file()):
            shutil.copyfile(note, self.staging / OUTSIDE)
        (self.staging / STAMP).write_text(json.dumps(stamp), "utf-8")
        return True

    def finish(self) -> None:
        """Puts the staging folder in the output's place, and points its scp files there."""
        for script in self.staging.rglob("*.scp"):
            old, new = (os.fsencode(folder) + b"/" for folder in (self.staging, self.output))
            script.write_bytes(script.read_bytes().replace(old, new))
        stamp = json.loads((self.staging / STAMP).read_bytes())
        stamp |= self._describe_outputs(self.staging)
        (self.staging / STAMP).write_text(json.dumps(stamp, indent=1), "utf-8")
        shutil.rmtree(self._previous, ignore_errors=True)
        if self.output.exists():
            self.output.rename(self._previous)
        self.staging.rename(self.output)
        shutil.rmtree(self._previous, ignore_errors=True)

    def why_stale(self, inputs: list[Path], settings: list[str]) -> str | None:
        """Why a later step must not use the output, or None if it may."""
        stamp = self._read_stamp()
        if not stamp:
            return "has not been made"
        current = _describe(inputs, settings)
        if stamp.get("settings") != current["settings"]:
            return f"was made with other settings ({' '.join(stamp.get('settings', []))})"
        for path in inputs:
            if stamp.get("inputs", {}).get(_name(path)) != current["inputs"][_name(path)]:
                return f"was not made from {path} as it is now"
        return None

    def _read_stamp(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.output / STAMP).read_bytes()))
        except FileNotFoundError, ValueError:
            return {}

    @staticmethod
    def _describe_outputs(folder: Path) -> dict[str, str]:
        return {"outputs": _digest(_file_marks(folder))}

    def _refuse_to_replace_users_data(self, inputs: list[Path]) -> None:
        for path in inputs:
            if path.resolve().is_relative_to(self.output):
                raise PylidError(
                    f"{path} is an input, but the recipe writes its own {self.output}; "
                    "choose another --work folder"
                )
            if self.output.is_relative_to(path.resolve()):
                raise PylidError(
                    f"{self.output} would be written inside the input {path}; "
                    "choose another --work folder"
                )
        is_foreign = self.output.exists() and not (self.output / STAMP).exists()
        if self.output.is_symlink() or (is_foreign and any(self.output.iterdir())):
            raise PylidError(
                f"{self.output} was not made by pylid, so it is not replaced; "
                "move it away, or choose another --work folder"
            )


def lock(descriptor: int, name: Path) -> None:
    """Locks a file that the calling shell holds open, so the lock lasts until that shell dies."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise PylidError(
            f"another run is working in {name}; wait for it, or choose another --work folder"
        ) from None


def _describe(inputs: list[Path], settings: list[str]) -> dict[str, Any]:
    digests = {}
    for path in inputs:
        if not path.exists():
            raise PylidError(f"{path} is missing; check the name, or run the stage that makes it")
        digests[_name(path)] = _digest(chain(_file_marks(path), _listed_marks(path)))
    return {"settings": settings, "inputs": digests}


def _name(path: Path) -> str:
    """A stamp may travel with a model, so it does not spell out this machine's paths."""
    return _digest([os.fsencode(path.resolve())])


def _file_marks(path: Path) -> Iterator[bytes]:
    """Something that changes with each file at or below `path`, logs and hidden files aside."""
    if path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith(".") and not (child.name == "log" and child.is_dir()):
                yield os.fsencode(child.name)
                yield from _file_marks(child)
    elif path.is_file():
        yield path.read_bytes() if path.suffix in _TEXT_SUFFIXES else _size_and_time(path)


def _listed_marks(path: Path) -> Iterator[bytes]:
    """The same for the files that an scp file names."""
    if path.suffix == ".scp":
        files = dict.fromkeys(map(path_behind, read_table(path, str).values()))
        yield from (_size_and_time(file) for file in files if file and file.exists())


def _size_and_time(path: Path) -> bytes:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}".encode()


def _code_digest() -> str:
    package = Path(pylid.__file__).parent
    sources = [*package.rglob("*.py"), *package.rglob("*.html")]
    return _digest(path.read_bytes() for path in sorted(sources))


def _digest(marks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for mark in marks:
        digest.update(mark + b"\0")
    return digest.hexdigest()
