"""Prints scores as lines `score target|nontarget`, which Kaldi's compute-eer reads.

Example: pylid export-trials exp/fusion/scores/test.txt data/test/utt2lang | compute-eer -
"""

from argparse import Namespace
from pathlib import Path

from pylid.backend.scores import read_scores
from pylid.cli.common.options import Parser
from pylid.errors import PylidError
from pylid.kaldi.data_dir import read_languages


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--language", help="only the trials of this detector (default: all)")
    parser.add_argument("scores", type=Path)
    parser.add_argument("utt2lang", type=Path)


def run(args: Namespace) -> None:
    scores, truth = read_scores(args.scores), read_languages(args.utt2lang)
    if args.language not in (None, *scores.languages):
        raise PylidError(f"{args.scores} scores only {', '.join(scores.languages)}; name one")
    rows = scores.for_utterances(list(truth), args.scores)
    for spoken, row in zip(truth.values(), rows.tolist(), strict=True):
        for language, score in zip(scores.languages, row, strict=True):
            if args.language in (None, language):
                print(score, "target" if language == spoken else "nontarget")
