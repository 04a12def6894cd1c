"""`contour_net` and `spectral_net`: the mean logits of a few networks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch

from pylid.arrays import Floats
from pylid.errors import PylidError
from pylid.frontend.framing import windows
from pylid.kaldi.tables import read_symbols
from pylid.model_files import load_array, load_languages, save_array, save_languages
from pylid.neural.inputs import EXTRACTORS, MIN_FRAMES
from pylid.neural.network import EMBEDDING_SIZE, Network, fill, flatten
from pylid.neural.settings import Shape

if TYPE_CHECKING:
    from pylid.analysis import Speech

WINDOW_FRAMES = 3000  # Longer speech is heard in parts, which bounds the memory.


@dataclass(frozen=True)
class NetSystem:
    """The folder of one network, or one whose members.txt lists several such folders."""

    languages: tuple[str, ...]
    networks: Sequence[Network]

    @property
    def input(self) -> str:
        return self.networks[0].shape.input

    def score(self, frames: Floats) -> tuple[Floats, Floats]:
        """A raw score for each language, and the embedding; 0 throughout without speech."""
        if len(frames) < MIN_FRAMES:
            sizes = len(self.languages), EMBEDDING_SIZE * len(self.networks)
            return np.zeros(sizes[0], np.float32), np.zeros(sizes[1], np.float32)
        logits, embeddings = [], []
        with torch.inference_mode():
            for rows in windows(len(frames), WINDOW_FRAMES):
                features = self.networks[0].features(torch.from_numpy(frames[None, rows]))
                outputs = [network(features) for network in self.networks]
                logits += [own[0] for own, _ in outputs]
                embeddings.append(torch.cat([own[0] for _, own in outputs]))
        scores, embedding = (torch.stack(own).mean(0).numpy() for own in (logits, embeddings))
        return scores - scores.mean(), embedding

    def score_speech(self, speech: Speech) -> Floats:
        return self.score(EXTRACTORS[self.input](speech))[0]

    @classmethod
    def load(cls, folder: Path) -> NetSystem:
        languages, members = load_languages(folder), [folder]
        if not (folder / "network.json").exists():
            members = [folder / name for name in read_symbols(folder / "members.txt")]
        networks = [_load_network(member, languages) for member in members]
        if len({network.shape for network in networks}) != 1:
            raise PylidError(f"the networks in {folder} differ or are gone; copy the model again")
        return cls(languages, networks)


def save_network(folder: Path, network: Network, languages: Sequence[str]) -> None:
    network.shape.save(folder)
    save_array(folder / "weights.npy", flatten(network.stored_tensors()))
    save_languages(folder, languages)


def _load_network(folder: Path, languages: tuple[str, ...]) -> Network:
    if load_languages(folder) != languages:
        raise PylidError(f"{folder} belongs to another model; copy the model again")
    network = Network(Shape.load(folder), len(languages)).eval()
    tensors = network.stored_tensors()
    fill(tensors, load_array(folder / "weights.npy", (sum(own.numel() for own in tensors),)))
    return network
