"""Accuracy on several successive utterances, as in Obuchi and Sato's section 5.2."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import batched

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.hmm.discriminants import decide
from pylid.kaldi.data_dir import TO_THE_END, Segment

MAX_UTTERANCES = 5


def grouped_accuracy(
    margins: Floats, labels: Ints, segments: Sequence[Segment], size: int
) -> tuple[float, int]:
    """The mean accuracy over languages in %, and the number of trials.

    A trial is `size` successive segments of one recording, whose margins are summed by length.
    Trials do not overlap. The accuracy is NaN if a language has no recording that long.
    """
    recordings = defaultdict(list)
    for row in sorted(range(len(segments)), key=lambda row: segments[row].start_s):
        recordings[segments[row].recording, segments[row].channel, labels[row]].append(row)
    groups = [
        group
        for rows in recordings.values()
        for group in batched(rows, size, strict=False)
        if len(group) == size
    ]
    trials = np.array(groups, np.int64).reshape(-1, size)
    truth = labels[trials[:, 0]]
    if len(trials) == 0 or set(truth) != set(labels):
        return np.nan, len(trials)
    lengths_s = np.array([1 if s.end_s == TO_THE_END else s.end_s - s.start_s for s in segments])
    correct = decide((lengths_s[:, None, None] * margins)[trials].sum(axis=1)) == truth
    return 100 * float(np.mean([correct[truth == own].mean() for own in set(truth)])), len(trials)
