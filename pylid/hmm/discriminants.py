"""Obuchi and Sato's decision (section 3): a linear discriminant per language pair and domain.

`parts` is (utterances, domains, 2, languages): the acoustic and the trigram scores.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from pylid.arrays import Bools, Floats, Ints
from pylid.model_files import load_array, save_array
from pylid.sampling import lot

FOLDS = 5
_RIDGE = 1e-4  # A share of each variance: the two likelihoods of a pair are nearly collinear.


@dataclass(frozen=True)
class Discriminants:
    """`coefficients[domain, a, b]` weighs a's two scores, b's two scores and 1, in favour of a."""

    coefficients: Floats

    @classmethod
    def fit(cls, parts: Floats, labels: Ints, tied: bool) -> Discriminants:
        """Every language must occur. The two of a pair weigh the same, however many they are.

        If `tied`, all pairs share their weights, and each has only its threshold. A few
        development speakers cannot support more.
        """
        _, domains, _, count = parts.shape
        coefficients = np.zeros((domains, count, count, 5))
        for domain in range(domains):
            by_language = [parts[labels == language, domain] for language in range(count)]
            shared = _tied_weights(by_language) if tied else None
            for a, b in combinations(range(count), 2):
                own = by_language[a], by_language[b]
                first, second = (np.hstack([x[..., a], x[..., b]], dtype=float) for x in own)
                weights = _fisher(first, second) if shared is None else shared
                threshold = weights @ (first.mean(axis=0) + second.mean(axis=0)) / 2
                coefficients[domain, a, b] = [*weights, -threshold]
                coefficients[domain, b, a] = -coefficients[domain, a, b, [2, 3, 0, 1, 4]]
        return cls(coefficients)

    def margins(self, parts: Floats) -> Floats:
        """(utterances, a, b): by how much a beats b, with the domains added; 0 without speech."""
        margins = (
            np.einsum("udka,dabk->uab", parts, self.coefficients[..., :2])
            + np.einsum("udkb,dabk->uab", parts, self.coefficients[..., 2:4])
            + self.coefficients[..., 4].sum(axis=0)
        )
        return np.where(all_have_speech(parts)[:, None, None], margins, 0.0)

    def save(self, folder: Path) -> None:
        save_array(folder / "discriminants.npy", self.coefficients)

    @classmethod
    def load(cls, folder: Path, domains: int, languages: int) -> Discriminants:
        return cls(load_array(folder / "discriminants.npy", (domains, languages, languages, 5)))


def all_have_speech(parts: Floats) -> Bools:
    return np.asarray(np.all(np.any(parts, axis=(2, 3)), axis=1))


def decide(margins: Floats) -> Ints:
    """The language with most wins; in a cycle, the one with the largest. -1 if none wins."""
    wins = (margins > 0).sum(axis=2)
    largest = np.where(wins == wins.max(axis=1, keepdims=True), margins.max(axis=2), -np.inf)
    return np.where(wins.any(axis=1), largest.argmax(axis=1), -1)


def scores_of(margins: Floats) -> Floats:
    """The score for each language whose differences come nearest to the margins."""
    return np.asarray(margins.mean(axis=2))


def out_of_fold(
    parts: Floats, labels: Ints, folds: Ints, tied: bool
) -> Iterator[tuple[Ints, Discriminants]]:
    """The rows of each fold, with discriminants that have not met them."""
    usable = all_have_speech(parts)
    for fold in np.unique(folds):
        held = folds == fold
        # A language that lies wholly in this fold has to stay in.
        fitted = usable & (~held | ~np.isin(labels, labels[usable & ~held]))
        yield np.flatnonzero(held), Discriminants.fit(parts[fitted], labels[fitted], tied)


def out_of_fold_margins(
    parts: Floats, labels: Ints, folds: Ints, tied: bool, scored: Floats
) -> Floats:
    """Discriminants are fitted on `parts`, and applied to `scored`: the same, or noisy."""
    margins = np.zeros((len(parts), parts.shape[-1], parts.shape[-1]))
    for rows, discriminants in out_of_fold(parts, labels, folds, tied):
        margins[rows] = discriminants.margins(scored[rows])
    return margins


def speaker_folds(speakers: Sequence[str], labels: Ints, count: int = FOLDS) -> Ints:
    """Deals each language's speakers out in turn. A lone speaker's utterances are cut in runs."""
    folds = np.zeros(len(labels), np.int64)
    dealt: dict[str, int] = {}
    for language in np.unique(labels):
        rows = np.flatnonzero(labels == language).tolist()
        names = sorted({speakers[row] for row in rows}, key=lot)
        if len(names) == 1:
            folds[rows] = np.arange(len(rows)) * count // len(rows)
        else:
            for name in names:
                dealt.setdefault(name, len(dealt) % count)
            folds[rows] = [dealt[speakers[row]] for row in rows]
    return folds


def _fisher(first: Floats, second: Floats) -> Floats:
    """The weights in the log-likelihood ratio of two Gaussians with one covariance."""
    covariance = (np.cov(first.T, bias=True) + np.cov(second.T, bias=True)) / 2
    spreads = np.vstack([first, second]).var(axis=0)
    covariance += np.diag(_RIDGE * spreads + 1e-12)
    return np.linalg.solve(covariance, first.mean(axis=0) - second.mean(axis=0))


def _tied_weights(by_language: Sequence[Floats]) -> Floats:
    """The same for the lead of the true language over another, with all pairs pooled."""
    means, squares = [], []
    for language, scores in enumerate(by_language):
        leads = np.delete(scores[..., language, None] - scores, language, 2).astype(float)
        means.append(leads.mean(axis=(0, 2)))
        squares.append(np.einsum("uio,ujo->ij", leads, leads) / leads[:, 0].size)
    mean, square = np.mean(means, axis=0), np.mean(squares, axis=0)
    covariance = square - np.outer(mean, mean) + np.diag(_RIDGE * np.diag(square) + 1e-12)
    weights = np.linalg.solve(covariance, 2 * mean)
    return np.concatenate([weights, -weights])
