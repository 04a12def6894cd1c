"""The one Viterbi search, for free decoding, forced alignment and lattices."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from pylid.arrays import Bools, Floats, Ints
from pylid.hmm.models import Hmms
from pylid.kernels import kernel


class Graph(NamedTuple):
    """Arc i is the HMM of `units[i]`, between two nodes. Paths run from node 0 to the last."""

    sources: Ints
    targets: Ints
    units: Ints
    entry_log_probability: float = 0.0


@cache
def unit_loop(num_units: int) -> Graph:
    """Any unit may follow any other, with equal probability."""
    nodes = np.zeros(num_units, np.int64)
    return Graph(nodes, nodes, np.arange(num_units), -float(np.log(num_units)))


def unit_chain(units: Ints, silence: int) -> Graph:
    """The units in order, with optional silence before, between and after them."""
    nodes = np.arange(len(units) + 1)
    labels = np.concatenate([units, np.full(len(nodes), silence)])
    return Graph(np.concatenate([nodes[:-1], nodes]), np.concatenate([nodes[1:], nodes]), labels)


def tokens_of(states: Ints, num_units: int) -> tuple[Ints, Ints]:
    """The tokens of a path, which are its units counted from 1, and the first frame of each."""
    is_start = states < num_units
    is_start[1:] &= states[1:] != states[:-1]
    (starts,) = is_start.nonzero()
    return states[starts] + 1, starts


class Arcs(NamedTuple):
    """A lattice whose nodes are frame boundaries. Its arcs are sorted by their start."""

    starts: Ints
    ends: Ints
    units: Ints
    log_likelihoods: Floats


@dataclass(frozen=True)
class Trellis:
    """For each frame: whether each state was just entered, and each arc's score on leaving it."""

    graph: Graph
    num_units: int
    log_likelihood: float
    entered: Bools
    exits: Floats

    def best_path(self) -> Ints:
        """The state of each frame. Empty if the frames are too few for the graph."""
        if self.log_likelihood == -np.inf:
            return np.zeros(0, np.int32)
        sources, targets, units, _ = self.graph
        return _trace(self.entered, self.exits, sources, targets, units, self.num_units)

    def lattice(self, beam: float) -> Arcs:
        """The paths through a unit loop that come within `beam` of the best.

        As in a word graph, a unit that ends at a given frame keeps only its best start.
        """
        table = _arcs_within(self.entered, self.exits, beam)
        starts, ends, units = table[:, :3].T.astype(np.int64)
        order = np.argsort(starts, kind="stable")
        return Arcs(starts[order], ends[order], units[order], table[order, 3])


def search(hmms: Hmms, moments: Floats, graph: Graph) -> Trellis:
    densities = hmms.log_densities(moments)
    stays, moves = hmms.log_transitions
    if graph is not unit_loop(hmms.num_units):
        states = np.arange(hmms.stay.size).reshape(hmms.stay.shape)[:, graph.units].ravel()
        densities, stays, moves = densities.take(states, axis=1), stays[states], moves[states]
    moves = np.concatenate([np.full(len(graph.units), graph.entry_log_probability), moves])
    found = _forward(densities, stays, moves, graph.sources, graph.targets)
    return Trellis(graph, hmms.num_units, *found)


@kernel()
def _forward(
    densities: Floats, stays: Floats, moves: Floats, sources: Ints, targets: Ints
) -> tuple[float, Bools, Floats]:
    num_frames, num_states = densities.shape
    num_arcs, num_nodes = len(sources), targets.max() + 1
    entered = np.empty((num_frames, num_states), np.bool_)
    exits = np.empty((num_frames, num_arcs))
    nodes = np.full(num_nodes, -np.inf)
    nodes[0] = 0.0
    scores = np.full(num_states, -np.inf)
    # What state i would score by being entered. The last `num_arcs` entries leave their arcs.
    offers = np.full(num_states + num_arcs, -np.inf)
    onward, onward_moves, leaving = offers[num_arcs:], moves[num_arcs:], offers[num_states:]
    for frame in range(num_frames):
        for arc in range(num_arcs):
            offers[arc] = nodes[sources[arc]] + moves[arc]
        for state in range(num_states):
            staying = scores[state] + stays[state]
            entered[frame, state] = offers[state] > staying
            scores[state] = max(offers[state], staying) + densities[frame, state]
        for state in range(num_states):
            onward[state] = scores[state] + onward_moves[state]
        for node in range(num_nodes):
            nodes[node] = -np.inf
        node, best = 0, -np.inf  # A loop has one node, whose score thus stays in a register.
        for arc in range(num_arcs):
            exits[frame, arc] = leaving[arc]
            if targets[arc] != node:
                nodes[node], node = best, targets[arc]
                best = nodes[node]
            best = leaving[arc] if leaving[arc] > best else best
        nodes[node] = best
    return nodes[-1], entered, exits


@kernel()
def _trace(
    entered: Bools, exits: Floats, sources: Ints, targets: Ints, units: Ints, num_units: int
) -> Ints:
    frame = len(entered)
    states = np.empty(frame, np.int32)
    node = targets.max()
    while frame > 0:
        arc, best = 0, -np.inf
        for other in range(len(targets)):
            if targets[other] == node and exits[frame - 1, other] > best:
                arc, best = other, exits[frame - 1, other]
        position = entered.shape[1] // len(units) - 1
        while position >= 0:
            frame -= 1
            states[frame] = position * num_units + units[arc]
            position -= entered[frame, position * len(units) + arc]
        node = sources[arc]
    return states


@kernel()
def _arcs_within(entered: Bools, exits: Floats, beam: float) -> Floats:
    """Rows of (start, end, unit, log likelihood), found from the last frame backwards."""
    num_frames, num_units = exits.shape
    table = np.empty((exits.size, 4))
    count = 0
    # How far the best path through each frame boundary falls short of the best of all.
    shortfalls = np.full(num_frames + 1, np.inf)
    shortfalls[num_frames] = 0.0
    for end in range(num_frames, 0, -1):
        if shortfalls[end] > beam:
            continue
        best = _best_exit(exits, end)
        for unit in range(num_units):
            shortfall = shortfalls[end] + (best - exits[end - 1, unit])
            if shortfall <= beam:
                start, state = end, entered.shape[1] - num_units + unit
                while state >= 0:
                    start -= 1
                    state -= num_units * entered[start, state]
                shortfalls[start] = min(shortfalls[start], shortfall)
                table[count, 0], table[count, 1], table[count, 2] = start, end, unit
                table[count, 3] = exits[end - 1, unit] - _best_exit(exits, start)
                count += 1
    return table[:count]


@kernel()
def _best_exit(exits: Floats, boundary: int) -> float:
    return float(exits[boundary - 1].max()) if boundary > 0 else 0.0
