"""Does z foretell accuracy? The study of Ng et al., section 5 and Table 10."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pylid.arrays import Floats
from pylid.attributes.information import Guessing, Speakers, z_per_language_pair
from pylid.attributes.sets import Factor, Table
from pylid.attributes.system import SVM_COST, fit_terms, term_vectors
from pylid.attributes.terms import Terms
from pylid.attributes.tokens import Tokens, join

ATTRIBUTES = (
    "f0_nucleus.z_file",
    "en_nucleus.z_file",
    "f0_regression.segment1",
    "nuclei_separation.raw",
    "nuclei_separation.z_file",
    "voiced_ratio.raw",
    "f0_residue.phrase",
)
# Here a trigram is the full product of three syllables' bins, not a mixture of bigrams.
RESOLUTIONS = ((3,), (6,), (9,), (3, 3, 3), (3, 6, 3), (3, 6, 6), (6, 6, 6), (6, 9, 6), (9, 9, 9))


class Trial(NamedTuple):
    """One attribute at one resolution, as the only feature of a two-language SVM.

    `scores` holds, for each test set, utterances × the two languages.
    """

    attribute: str
    bins: tuple[int, ...]
    languages: tuple[str, str]
    z: float
    scores: Mapping[str, Floats]


def run_trials(
    names: Sequence[str],
    utterances: Sequence[Tokens],
    speakers: Sequence[str],
    languages: Sequence[str],
    tests: Mapping[str, Sequence[Tokens]],
) -> Iterator[Trial]:
    pooled = Speakers.pool(utterances, speakers, languages)
    labels = np.array([pooled.languages.index(language) for language in languages])
    for attribute in ATTRIBUTES:
        column = names.index(attribute)
        narrowed = [_only(column, tokens) for tokens in utterances]
        joined = {
            name: join([_only(column, tokens) for tokens in test]) for name, test in tests.items()
        }
        for bins in RESOLUTIONS:
            terms = Terms([_table(0, bins)])
            vectors = {
                name: term_vectors(terms, tokens, bounds[:-1], bounds[1:])
                for name, (tokens, bounds) in joined.items()
            }
            for pair, z in z_per_language_pair(pooled, [_table(column, bins)], Guessing()).items():
                both = np.flatnonzero(np.isin(labels, pair))
                is_second = (labels[both] == pair[1]).astype(np.intp)
                weights, biases = fit_terms(terms, [narrowed[i] for i in both], is_second, SVM_COST)
                scores = {name: test @ weights + biases for name, test in vectors.items()}
                first, second = (pooled.languages[label] for label in pair)
                yield Trial(attribute, bins, (first, second), float(z[0]), scores)


def _table(column: int, bins: tuple[int, ...]) -> Table:
    return Table(tuple(Factor(column, lag, size) for lag, size in enumerate(reversed(bins))))


def _only(column: int, tokens: Tokens) -> Tokens:
    return Tokens(tokens.levels[:, column : column + 1], tokens.phrases)
