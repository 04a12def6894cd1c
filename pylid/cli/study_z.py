"""Sets z against the pairwise accuracy of single attributes, as in section 5 of Ng et al.

Writes trials.tsv, correlations.tsv and scatter.png. Each test set is a pair TOKENS DATA.

Example: pylid study-z bin_edges.txt scp:train/tokens.scp data/train exp/study \\
    scp:test/tokens.scp data/test
"""

from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from pylid.arrays import Floats
from pylid.attributes.study import ATTRIBUTES, Trial, run_trials
from pylid.attributes.tokens import Quantiser
from pylid.cli.common.inputs import read_tokens, speakers_of, training_sample
from pylid.cli.common.options import Parser
from pylid.errors import PylidError
from pylid.evaluation import plots
from pylid.evaluation.metrics import pairwise_accuracies
from pylid.files import write_tsv
from pylid.kaldi.data_dir import read_languages


def add_arguments(parser: Parser) -> None:
    parser.add_argument("bin_edges", type=Path)
    parser.add_argument("tokens_rspecifier")
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("tests", nargs="+", metavar="TOKENS DATA")


def run(args: Namespace) -> None:
    names = Quantiser.load(args.bin_edges).names
    if len(args.tests) % 2 or not set(ATTRIBUTES) <= set(names):
        raise PylidError("give the tokens of the 93 attributes, and each test set as TOKENS DATA")
    read = partial(read_tokens, args.tokens_rspecifier, len(names))
    sample, languages = training_sample(read, args.data / "utt2lang", lambda item: len(item.levels))
    tests, truths = {}, {}
    for rspecifier, data in zip(args.tests[::2], map(Path, args.tests[1::2]), strict=True):
        heard = {key: item for key, item in read_tokens(rspecifier, len(names)) if len(item.levels)}
        truth = read_languages(data / "utt2lang")
        if not heard.keys() & truth.keys():
            raise PylidError(f"{rspecifier} has no speech for {data}; leave that test set out")
        # The utterances without speech come last, and count as errors.
        keys = sorted(truth, key=lambda key: (key not in heard, key))
        tests[data.name] = [heard[key] for key in keys if key in heard]
        truths[data.name] = np.array([truth[key] for key in keys])

    rows: list[list[object]] = [["attribute", "bins", "language", "second_language", "z", *tests]]
    points = []
    speakers = speakers_of(sample, args.data)
    for trial in run_trials(names, list(sample.values()), speakers, languages, tests):
        figures = [trial.z, *(_accuracy(trial, test, truths[test]) for test in tests)]
        bins = "x".join(map(str, trial.bins))
        rows.append([trial.attribute, bins, *trial.languages, *(f"{x:.2f}" for x in figures)])
        points.append([len(trial.bins), *figures])
    write_tsv(args.output / "trials.tsv", rows)
    _correlate(np.array(points), list(tests), args.output)


def _accuracy(trial: Trial, test: str, truth: NDArray[np.str_]) -> float:
    scores = np.zeros((len(truth), 2))
    scores[: len(trial.scores[test])] = trial.scores[test]
    both = np.isin(truth, trial.languages)
    is_second = (truth[both] == trial.languages[1]).astype(np.intp)
    return 100 * float(pairwise_accuracies(scores[both], is_second)[0, 1])


def _correlate(points: Floats, tests: Sequence[str], output: Path) -> None:
    """`points` has the columns n-gram order, z, and the accuracy on each test set."""
    rows: list[list[object]] = [["test", "terms", "trials", "pearson", "spearman"]]
    clouds: dict[str, dict[str, tuple[Floats, Floats]]] = {test: {} for test in tests}
    for column, test in enumerate(tests, 2):
        for order, kind in ((3, "trigram"), (1, "unigram")):
            own = points[(points[:, 0] == order) & ~np.isnan(points[:, column])]
            z, accuracy = own[:, 1], own[:, column]
            pearson = spearman = np.nan
            if len(own) and np.ptp(z) and np.ptp(accuracy):
                pearson, spearman = stats.pearsonr(z, accuracy)[0], stats.spearmanr(z, accuracy)[0]
            rows.append([test, kind, len(own), f"{pearson:.2f}", f"{spearman:.2f}"])
            clouds[test][f"{kind}s, r = {pearson:.2f}"] = z, accuracy
    write_tsv(output / "correlations.tsv", rows)
    plots.save_figure(plots.z_against_accuracy(clouds), output / "scatter.png")
