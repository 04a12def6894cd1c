"""Equal-population quantisation (Ng et al., section 2.4), and the tokens that it yields."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.errors import PylidError
from pylid.files import write_lines
from pylid.kaldi.tables import read_table

# Merging neighbours among 18 equal bins gives the paper's 3, 6 and 9, so one token serves all.
LEVELS = 18
RESOLUTIONS = (2, 3, 6, 9, 18)
BREAK_ID = 1
FIRST_LEVEL_ID = 2


class Tokens(NamedTuple):
    """An utterance: its levels as syllables × attributes, and each syllable's phrase number."""

    levels: Ints
    phrases: Ints


@dataclass(frozen=True)
class Quantiser:
    """`edges` holds, for each named attribute, the 17 values that part its levels."""

    names: tuple[str, ...]
    edges: Floats

    @classmethod
    def fit(cls, names: Sequence[str], attributes: Floats) -> Quantiser:
        shares = np.arange(1, LEVELS) / LEVELS
        edges = [np.quantile(column, shares, method="inverted_cdf") for column in attributes.T]
        return cls(tuple(names), np.array(edges, np.float32))

    def quantise(self, attributes: Floats) -> Ints:
        levels = np.zeros(attributes.shape, np.uint8)
        for edge in self.edges.T:
            levels += attributes > edge
        return levels

    def save(self, path: Path) -> None:
        rows = zip(self.names, self.edges, strict=True)
        write_lines(path, (" ".join([name, *map(str, edges)]) for name, edges in rows))

    @classmethod
    def load(cls, path: Path) -> Quantiser:
        table = read_table(path, _parse_edges)
        if not table:
            raise PylidError(f"{path} is empty; make it with train-quantiser")
        return cls(tuple(table), np.array(list(table.values()), np.float32))


def join(utterances: Sequence[Tokens]) -> tuple[Tokens, Ints]:
    """The utterances end to end, each in phrases of its own, and the bounds between them."""
    bounds = np.cumsum([0, *(len(tokens.levels) for tokens in utterances)])
    # Column-major, because terms are counted along one attribute at a time.
    levels = np.asfortranarray(np.concatenate([tokens.levels for tokens in utterances]))
    breaks = np.concatenate([np.diff(tokens.phrases, prepend=-1) > 0 for tokens in utterances])
    return Tokens(levels, np.cumsum(breaks) - 1), bounds


def check_phrases(phrases: Ints, num_syllables: int) -> None:
    steps = np.diff(phrases)
    if len(phrases) != num_syllables or phrases[:1].any() or np.any((steps < 0) | (steps > 1)):
        raise PylidError("the phrases must give each syllable a number, rising by ones from 0")


def token_symbols(names: Sequence[str]) -> list[str]:
    return ["<eps>", "<break>", *(f"{name}={level}" for name in names for level in range(LEVELS))]


def to_ids(tokens: Tokens) -> Ints:
    """One symbol for each attribute of each syllable, with <break> between phrases."""
    num_attributes = tokens.levels.shape[1]
    ids = tokens.levels + _first_ids(num_attributes)
    breaks = (np.flatnonzero(np.diff(tokens.phrases)) + 1) * num_attributes
    return np.insert(ids.reshape(-1), breaks, BREAK_ID)


def from_ids(ids: Ints, num_attributes: int) -> Tokens:
    is_break = ids == BREAK_ID
    if np.count_nonzero(~is_break) % num_attributes == 0:
        levels = ids[~is_break].reshape(-1, num_attributes) - _first_ids(num_attributes)
        if np.all((levels >= 0) & (levels < LEVELS)):
            phrases = np.cumsum(is_break, dtype=np.int32)[~is_break][::num_attributes]
            return Tokens(levels.astype(np.uint8), phrases.copy())
    raise PylidError(
        f"not the tokens of {num_attributes} attributes; make them with compute-tokens"
    )


def _first_ids(num_attributes: int) -> Ints:
    return FIRST_LEVEL_ID + LEVELS * np.arange(num_attributes, dtype=np.int32)


def _parse_edges(text: str) -> list[float]:
    edges = [float(word) for word in text.split()]
    if len(edges) != LEVELS - 1 or edges != sorted(edges) or not np.isfinite(edges).all():
        raise ValueError(f"expected {LEVELS - 1} rising bin edges; make them with train-quantiser")
    return edges
