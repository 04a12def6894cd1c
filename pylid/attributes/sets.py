"""Attribute sets: the text files that say which terms the SVM counts."""

import difflib
import math
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from pylid.attributes.tokens import RESOLUTIONS
from pylid.errors import PylidError
from pylid.files import uncommented_lines, write_lines

DEFAULT_TERMS = 5000
PLACES = ("any", "start", "end")


class Factor(NamedTuple):
    """The bin, out of `bins`, of one attribute in the syllable `lag` before the current one."""

    attribute: int
    lag: int
    bins: int


class Table(NamedTuple):
    """The Cartesian product of some factors, at a place in the phrase. Each cell is a term."""

    factors: tuple[Factor, ...]
    place: str = "any"

    @property
    def size(self) -> int:
        return math.prod(factor.bins for factor in self.factors)


class Kind(NamedTuple):
    """Each table lists (which of the line's attributes, how many syllables back) per factor."""

    num_attributes: int
    default_bins: int
    tables: tuple[tuple[tuple[int, int], ...], ...]


KINDS = {
    "unigram": Kind(1, 9, (((0, 0),),)),
    # A mixture of bigrams: (n, n-1), (n, n-2) and (n-1, n-2). Ng et al., section 4.2.
    "trigram": Kind(1, 6, (((0, 0), (0, 1)), ((0, 0), (0, 2)), ((0, 1), (0, 2)))),
    "pair": Kind(2, 6, (((0, 0), (1, 0)),)),
    # The first attribute in one syllable, and the second in the next.
    "bigram": Kind(2, 6, (((0, 1), (1, 0)),)),
}


class Entry(NamedTuple):
    """One line of an attribute set."""

    kind: str
    attributes: tuple[str, ...]
    bins: int
    place: str = "any"

    @property
    def size(self) -> int:
        return sum(int(self.bins ** len(factors)) for factors in KINDS[self.kind].tables)

    def tables(self, names: Sequence[str]) -> list[Table]:
        columns = [names.index(attribute) for attribute in self.attributes]
        return [
            Table(
                tuple(Factor(columns[which], lag, self.bins) for which, lag in factors), self.place
            )
            for factors in KINDS[self.kind].tables
        ]

    def __str__(self) -> str:
        place = [] if self.place == "any" else [f"at={self.place}"]
        return " ".join([self.kind, *self.attributes, f"bins={self.bins}", *place])


def take_terms(ranked: Sequence[Entry], max_terms: int) -> list[Entry]:
    """The first entries, as many as fit."""
    totals = accumulate(entry.size for entry in ranked)
    return [entry for entry, total in zip(ranked, totals, strict=True) if total <= max_terms]


def read_attribute_set(path: Path, names: Sequence[str]) -> list[Entry]:
    lines: dict[Entry, int] = {}
    for number, line in uncommented_lines(path):
        try:
            entry = _parse_entry(line, names)
        except ValueError as reason:
            raise PylidError(f"{path}:{number}: {reason}") from None
        if lines.setdefault(entry, number) != number:
            raise PylidError(f"{path}:{number}: this repeats line {lines[entry]}; keep one")
    if not lines:
        raise PylidError(f"{path} is empty; write lines such as 'unigram {names[0]}'")
    return list(lines)


def write_attribute_set(path: Path, entries: Sequence[Entry]) -> None:
    write_lines(path, map(str, entries))


def _parse_entry(line: str, names: Sequence[str]) -> Entry:
    kind, *words = line.split()
    if kind not in KINDS:
        raise ValueError(f"a line starts with one of {', '.join(KINDS)}, not '{kind}'")
    attributes = tuple(word for word in words if "=" not in word)
    if len(attributes) != KINDS[kind].num_attributes:
        raise ValueError(
            f"'{kind}' takes {KINDS[kind].num_attributes} attribute name(s), then options such as "
            f"bins=6, but the line is '{line}'"
        )
    for attribute in attributes:
        if attribute not in names:
            (nearest,) = difflib.get_close_matches(attribute.lower(), names, n=1, cutoff=0)
            raise ValueError(f"there is no attribute '{attribute}'; the nearest is '{nearest}'")
    entry = Entry(kind, attributes, KINDS[kind].default_bins)
    choices = [*(f"bins={bins}" for bins in RESOLUTIONS), *(f"at={place}" for place in PLACES)]
    for option in (word for word in words if "=" in word):
        if option not in choices:
            raise ValueError(f"'{option}' is not one of {', '.join(choices)}")
        name, value = option.split("=")
        entry = entry._replace(bins=int(value)) if name == "bins" else entry._replace(place=value)
    return entry
