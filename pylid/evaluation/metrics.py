"""Figures of merit. Each weights the languages equally, however many trials they have.

`scores` is utterances × languages, and `labels` gives the true column of each row. A language
with no utterance has no figure of its own, and plays no part in Cavg or Cllr.
"""

from dataclasses import dataclass

import numpy as np

from pylid.arrays import Bools, Floats, Ints
from pylid.backend.fusion import OUT_OF_SET_PRIOR

RESAMPLES = 400
_RESAMPLES_AT_ONCE = 20


@dataclass(frozen=True)
class Figures:
    """Rates are fractions, NaN where undefined. The last column of `confusion` counts ties."""

    accuracy: float
    eer: float
    cavg: float
    cllr: float
    pairwise_accuracy: float
    confusion: Ints
    accuracy_per_language: Floats
    eer_per_language: Floats
    accuracy_per_pair: Floats


def evaluate(scores: Floats, labels: Ints) -> Figures:
    weights = balanced_weights(labels, np.ones((1, len(labels))))
    accuracy, eer, cavg, cllr = _means(scores, labels, weights)[0].tolist()
    confusion = confusion_matrix(scores, labels)
    counts = confusion.sum(axis=1)
    pairs = pairwise_accuracies(scores, labels)
    tested_pairs = pairs[~np.isnan(pairs)]
    eers = [equal_error_rates(own, labels == i, weights)[0] for i, own in enumerate(scores.T)]
    return Figures(
        accuracy,
        eer,
        cavg,
        cllr,
        pairwise_accuracy=float(tested_pairs.mean()) if len(tested_pairs) else np.nan,
        confusion=confusion,
        accuracy_per_language=confusion.diagonal() / np.where(counts > 0, counts, np.nan),
        eer_per_language=np.array(eers),
        accuracy_per_pair=pairs,
    )


def intervals(scores: Floats, labels: Ints, speakers: Ints) -> Floats:
    """95% intervals, as (low, high) × (accuracy, EER, Cavg, Cllr).

    Each language's speakers are resampled with all their utterances, which are not independent.
    With one speaker in some language there is nothing to resample, and no interval.
    """
    rng = np.random.default_rng(0)
    groups = [
        (labels == language, np.unique(speakers[labels == language], return_inverse=True)[1])
        for language in np.unique(labels)
    ]
    if not groups or any(members.max() == 0 for _, members in groups):
        return np.full((2, 4), np.nan)
    means = []
    for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE):
        draws = np.empty((_RESAMPLES_AT_ONCE, len(labels)))
        for rows, members in groups:
            size = members.max() + 1
            draws[:, rows] = rng.multinomial(size, np.full(size, 1 / size), len(draws))[:, members]
        means.append(_means(scores, labels, balanced_weights(labels, draws)))
    bounds: Floats = np.percentile(np.concatenate(means), [2.5, 97.5], axis=0)
    return bounds


def open_set_cavg(scores: Floats, labels: Ints, out_of_set_scores: Floats) -> float:
    present = np.unique(labels)
    if len(present) < 2 or len(out_of_set_scores) == 0:
        return np.nan
    misses, false_alarms = _costs(scores <= 0, scores > 0, labels)
    (weights,) = balanced_weights(labels, np.ones((1, len(labels))))
    in_set = weights @ (0.5 * misses + (0.5 - OUT_OF_SET_PRIOR) * false_alarms)
    return float(in_set + OUT_OF_SET_PRIOR * (out_of_set_scores[:, present] > 0).mean())


def balanced_weights(labels: Ints, counts: Floats) -> Floats:
    """Rows of weights over the utterances that sum to 1, in equal shares for the languages."""
    is_language = labels[:, None] == np.unique(labels)
    weights: Floats = counts / (counts @ is_language @ is_language.T) / is_language.shape[1]
    return weights


def confusion_matrix(scores: Floats, labels: Ints) -> Ints:
    """True language × top language. A tie, as from an utterance with no speech, names none."""
    num_languages = scores.shape[1]
    confusion = np.zeros((num_languages, num_languages + 1), np.int64)
    np.add.at(confusion, (labels, _decisions(scores)), 1)
    return confusion


def pairwise_accuracies(scores: Floats, labels: Ints) -> Floats:
    """Language × language: the accuracy when only those two compete. A tie is an error."""
    wins = np.full((scores.shape[1],) * 2, np.nan)
    for language in np.unique(labels):
        own = scores[labels == language]
        wins[language] = (own[:, [language]] > own).mean(axis=0)
    np.fill_diagonal(wins, np.nan)
    accuracies: Floats = (wins + wins.T) / 2
    return accuracies


def det_curves(scores: Floats, is_target: Bools, weights: Floats) -> tuple[Floats, Floats]:
    """Miss and false-alarm rates past each distinct score, for each row of trial weights."""
    order = np.argsort(scores)
    thresholds = np.flatnonzero(np.diff(scores[order], prepend=-np.inf, append=np.inf))

    # Trials run down the rows, so that each sum advances all the weightings at once.
    ordered, is_target = np.ascontiguousarray(weights.T)[order], is_target[order]

    def share_below(trials: Bools) -> Floats:
        running = np.zeros((np.count_nonzero(trials) + 1, len(weights)))
        np.cumsum(ordered[trials], axis=0, out=running[1:])
        running /= running[-1].copy()
        shares: Floats = running[np.append(0, np.cumsum(trials))[thresholds]].T
        return shares

    return share_below(is_target), 1 - share_below(~is_target)


def equal_error_rates(scores: Floats, is_target: Bools, weights: Floats) -> Floats:
    """Where the two error rates cross, interpolated between neighbouring thresholds."""
    if is_target.all() or not is_target.any():
        return np.full(len(weights), np.nan)
    curves = zip(*det_curves(scores, is_target, weights), strict=True)
    return np.array(
        [np.interp(0, misses - false_alarms, misses) for misses, false_alarms in curves]
    )


def _means(scores: Floats, labels: Ints, weights: Floats) -> Floats:
    """Accuracy, EER, Cavg and Cllr, for each row of balanced weights."""
    means = np.full((len(weights), 4), np.nan)
    present = np.unique(labels)
    if len(present) >= 1:
        means[:, 0] = weights @ (_decisions(scores) == labels)
    if len(present) >= 2:
        eers = [equal_error_rates(scores[:, i], labels == i, weights) for i in present]
        means[:, 1] = np.mean(eers, axis=0)
        means[:, 2] = weights @ np.mean(_costs(scores <= 0, scores > 0, labels), axis=0)
        means[:, 3] = weights @ np.mean(_costs(_bits(scores), _bits(-scores), labels), axis=0)
    return means


def _decisions(scores: Floats) -> Ints:
    is_top = scores == scores.max(axis=1, keepdims=True)
    top: Ints = np.where(is_top.sum(axis=1) == 1, scores.argmax(axis=1), scores.shape[1])
    return top


def _costs(
    as_target: Floats | Bools, as_other: Floats | Bools, labels: Ints
) -> tuple[Floats, Floats]:
    """Each utterance's cost as a target, and its mean cost in the other languages' trials."""
    present = np.unique(labels)
    own = np.arange(len(labels)), labels
    others = (as_other[:, present].sum(axis=1) - as_other[own]) / (len(present) - 1)
    return as_target[own].astype(np.float64), others


def _bits(ratios: Floats) -> Floats:
    cost: Floats = np.logaddexp(0, -ratios) / np.log(2)
    return cost
