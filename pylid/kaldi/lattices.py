"""Kaldi's text lattices: writing ours, and reading the best path of anybody's."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import IO, NamedTuple

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.errors import PylidError
from pylid.kaldi.archives import read_entries
from pylid.kaldi.specifiers import parse_read_specifier, parse_write_specifier
from pylid.kaldi.streams import open_output

_AS_TEXT = "give lattices as one text archive, as in 'ark:lattice-copy ark:lat.1 ark,t:- |'"
_FINAL = -1  # A final weight is read as an arc to this state.


class Lattice(NamedTuple):
    """Arcs between frame boundaries, sorted by start. Paths run from 0 to the latest end."""

    starts: Ints
    ends: Ints
    labels: Ints
    graph_costs: Floats
    acoustic_costs: Floats


@contextmanager
def write_lattices(wspecifier: str) -> Iterator[Callable[[str, Lattice], None]]:
    specifier = parse_write_specifier(wspecifier)
    if specifier.archive is None or specifier.script or not specifier.text:
        raise PylidError(f"'{wspecifier}': lattices are written as text; use ark,t:FILE")
    with open_output(specifier.archive) as stream:

        def write(key: str, lattice: Lattice) -> None:
            stream.write(f"{key} \n{_compact_text(lattice)}\n".encode())

        yield write


def read_best_paths(rspecifier: str, acoustic_scale: float = 1.0) -> Iterator[tuple[str, Ints]]:
    """The output labels on each lattice's cheapest path. Both text forms are read."""
    specifier = parse_read_specifier(rspecifier)
    if specifier.is_script:
        raise PylidError(f"'{rspecifier}': {_AS_TEXT}")
    return read_entries(specifier.source, lambda stream: _best_path(stream, acoustic_scale))


def _compact_text(lattice: Lattice) -> str:
    """An arc's alignment is its label once for each frame, so that Kaldi can tell its times."""
    boundaries, states = np.unique([lattice.starts, lattice.ends], return_inverse=True)
    columns = (*states.reshape(2, -1), lattice.ends - lattice.starts, *lattice[2:])
    lines = [
        f"{source} {target} {label} {graph:.3f},{acoustic:.4f},{_alignment(label, frames)}\n"
        for source, target, frames, label, graph, acoustic in zip(
            *(column.tolist() for column in columns), strict=True
        )
    ]
    return f"{''.join(lines)}{len(boundaries) - 1} 0,0,\n"


@lru_cache(maxsize=4096)
def _alignment(label: int, frames: int) -> str:
    return "_".join([str(label)] * frames)


def _best_path(stream: IO[bytes], acoustic_scale: float) -> Ints:
    if stream.readline().strip():
        raise PylidError(f"not a text lattice; {_AS_TEXT}")
    arcs: dict[int, list[tuple[int, int, float]]] = defaultdict(list)
    while words := (line := stream.readline()).split():
        try:
            source, target, label, cost = _parse_arc(words, acoustic_scale)
        except ValueError:
            shown = line.decode(errors="replace").strip()[:60]
            raise PylidError(f"{shown!r} is not an arc or a final state; {_AS_TEXT}") from None
        arcs[source].append((target, label, cost))
    if not line:
        raise PylidError("the archive ends inside this lattice; make it again")
    start = next(iter(arcs), _FINAL)

    # For each state, from the end backwards: the least cost to finish, the next state, the label.
    onward = {_FINAL: (0.0, _FINAL, 0)}
    targets = {source: [arc[0] for arc in own] for source, own in arcs.items()}
    try:
        for state in TopologicalSorter(targets).static_order():
            options = [(cost + onward[to][0], to, label) for to, label, cost in arcs[state]]
            onward.setdefault(state, min(options, default=(math.inf, _FINAL, 0)))
    except CycleError:
        raise PylidError(
            "the lattice has a cycle; give lattices as a decoder writes them"
        ) from None
    labels = []
    state = start if onward[start][0] < math.inf else _FINAL
    while state != _FINAL:
        _, state, label = onward[state]
        labels.append(label)
    return np.array([label for label in labels if label], np.int32)


def _parse_arc(words: list[bytes], acoustic_scale: float) -> tuple[int, int, int, float]:
    graph, acoustic = words.pop().split(b",")[:2] if b"," in words[-1] else (b"0", b"0")
    numbers = [int(word) for word in words]
    cost = float(graph) + acoustic_scale * float(acoustic)
    in_range = all(0 <= number < 2**31 for number in numbers)
    if len(numbers) not in (1, 3, 4) or not in_range or not cost > -math.inf:
        raise ValueError
    if len(numbers) == 1:
        return numbers[0], _FINAL, 0, cost
    return numbers[0], numbers[1], numbers[-1], cost
