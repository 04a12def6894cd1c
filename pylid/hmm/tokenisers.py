"""Tokenisers: a language's HMMs with the names of their units, and decoding with all of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pylid.arrays import Ints
from pylid.errors import PylidError
from pylid.frontend.framing import windows
from pylid.hmm.features import Features, FeatureSettings
from pylid.hmm.models import Hmms
from pylid.hmm.viterbi import Arcs, search, tokens_of, unit_loop
from pylid.kaldi.lattices import Lattice
from pylid.kaldi.tables import read_symbols, write_symbols
from pylid.model_files import load_array, load_languages, save_array, save_languages

EPSILON = "<eps>"
# Longer speech is decoded in blocks of about this, which bounds the memory.
BLOCK_FRAMES = 6000


class Decoding(NamedTuple):
    """One tokeniser's best path: its mean log likelihood a frame, and each frame's state."""

    log_likelihood: float
    states: Ints
    lattice: Lattice | None = None


@dataclass(frozen=True)
class Tokeniser:
    """Token t, from 1, is `names[t - 1]`."""

    settings: FeatureSettings
    names: tuple[str, ...]
    hmms: Hmms

    def decode(self, features: Features, lattice_beam: float | None = None) -> Decoding:
        loop = unit_loop(len(self.names))
        total, paths, lattices = 0.0, [], []
        for block in windows(len(features.values), BLOCK_FRAMES):
            trellis = search(self.hmms, features.moments[block], loop)
            paths.append(trellis.best_path())
            if len(paths[-1]) == 0:
                return Decoding(0.0, paths[-1])
            total += trellis.log_likelihood
            if lattice_beam is not None:
                starts, ends, *rest = trellis.lattice(lattice_beam)
                lattices.append((starts + block.start, ends + block.start, *rest))
        lattice = None
        if lattices:
            arcs = Arcs(*map(np.concatenate, zip(*lattices, strict=True)))
            lattice = _on_utterance_frames(arcs, features, loop.entry_log_probability)
        return Decoding(total / len(features.values), np.concatenate(paths), lattice)

    def timed_tokens(self, states: Ints, features: Features) -> tuple[Ints, Ints]:
        """The tokens of a path, and rows of (start, end) in the utterance's frames."""
        tokens, starts = tokens_of(states, len(self.names))
        rows = np.full((len(starts), 2), -1)
        rows[:, 0], rows[:-1, 1] = starts, starts[1:] - 1
        return tokens, features.frames[rows] + np.arange(2)

    def save(self, folder: Path) -> None:
        hmms = self.hmms
        columns = [hmms.weights[..., None], hmms.means, hmms.variances]
        save_array(folder / "gaussians.npy", np.concatenate(columns, axis=-1))
        save_array(folder / "stay.npy", hmms.stay)
        write_symbols(folder / "tokens.txt", [EPSILON, *self.names])
        self.settings.save(folder)

    @classmethod
    def load(cls, folder: Path) -> Tokeniser:
        settings = FeatureSettings.load(folder)
        names = tuple(read_symbols(folder / "tokens.txt")[1:])
        stay = load_array(folder / "stay.npy", (None, len(names)))
        shape = (None, *stay.shape, 1 + 2 * settings.dimensions)
        table = load_array(folder / "gaussians.npy", shape)
        means, variances = np.split(table[..., 1:], 2, axis=-1)
        hmms = Hmms(table[..., 0], means, variances, stay)
        positive = (hmms.variances, stay, 1 - stay, hmms.weights.sum(axis=0))
        if table.size == 0 or len(stay) < 2 or any((values <= 0).any() for values in positive):
            raise PylidError(f"the HMMs in {folder} are damaged; train them again")
        return cls(settings, names, hmms)


@dataclass(frozen=True)
class Tokenisers:
    """One for each language, saved in folders numbered from 1."""

    languages: tuple[str, ...]
    members: tuple[Tokeniser, ...]

    @property
    def settings(self) -> FeatureSettings:
        return self.members[0].settings

    def __iter__(self) -> Iterator[Tokeniser]:
        return iter(self.members)

    def decode(self, features: Features, lattice_beam: float | None = None) -> list[Decoding]:
        """Empty if the speech is too short for any of them."""
        decodings = [tokeniser.decode(features, lattice_beam) for tokeniser in self]
        return decodings if all(len(decoding.states) for decoding in decodings) else []

    def save(self, folder: Path) -> None:
        for number, tokeniser in enumerate(self, 1):
            tokeniser.save(folder / str(number))
        save_languages(folder, self.languages)

    @classmethod
    def load(cls, folder: Path) -> Tokenisers:
        languages = load_languages(folder)
        members = tuple(Tokeniser.load(folder / str(n + 1)) for n in range(len(languages)))
        if len({tokeniser.settings for tokeniser in members}) != 1:
            raise PylidError(f"the tokenisers in {folder} differ in features; train them together")
        return cls(languages, members)


def _on_utterance_frames(arcs: Arcs, features: Features, entry: float) -> Lattice:
    """A pause counts towards the token before it, so that paths have the utterance's length."""
    times = np.append(features.frames, features.num_frames)
    times[0] = 0
    graph_costs = np.full(len(arcs.units), -entry)
    acoustic_costs = entry - arcs.log_likelihoods
    return Lattice(
        times[arcs.starts], times[arcs.ends], arcs.units + 1, graph_costs, acoustic_costs
    )
