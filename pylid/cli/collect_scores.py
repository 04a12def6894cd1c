"""Writes score vectors as lines `language utterance score`, for all of a data directory.

An utterance with no vector, because its audio was skipped, scores 0 throughout.

Example: pylid collect-scores languages.txt scp:scores.scp data/test exp/attributes/raw/test.txt
"""

from argparse import Namespace
from pathlib import Path

from pylid.backend.scores import read_score_vectors, write_scores
from pylid.cli.common.options import Parser
from pylid.kaldi.data_dir import read_audio_tables


def add_arguments(parser: Parser) -> None:
    parser.add_argument("languages", type=Path, help="lines 'language index', from 0")
    parser.add_argument("scores_rspecifier")
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)


def run(args: Namespace) -> None:
    scores = read_score_vectors(args.scores_rspecifier, args.languages)
    utterances = tuple(sorted(read_audio_tables(args.data)[1]))
    write_scores(args.output, scores.matching(scores.languages, utterances, args.scores_rspecifier))
