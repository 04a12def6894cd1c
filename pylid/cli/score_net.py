"""Scores each utterance alone: raw scores in the order of the model's languages.txt.

Example: pylid score-net --write-embeddings=ark:vectors.ark exp/contour_net/model \\
    scp:contours.0.scp ark,t:-
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser
from pylid.errors import naming
from pylid.kaldi.archives import as_matrix, read_archive, write_archive
from pylid.neural import require_torch
from pylid.neural.inputs import COLUMNS


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--write-embeddings",
        default="ark:/dev/null",
        metavar="WSPECIFIER",
        help="vectors to use in place of i-vectors",
    )
    parser.add_argument("model", type=Path)
    parser.add_argument("inputs_rspecifier")
    parser.add_argument("scores_wspecifier")


def run(args: Namespace) -> None:
    require_torch()
    from pylid.neural.system import NetSystem

    system = NetSystem.load(args.model)
    with (
        write_archive(args.scores_wspecifier) as write_scores,
        write_archive(args.write_embeddings) as write_embedding,
    ):
        for key, array in read_archive(args.inputs_rspecifier):
            with naming(f"{args.inputs_rspecifier}: {key}"):
                frames = as_matrix(array, COLUMNS[system.input], "the matrix")
            scores, embedding = system.score(frames)
            write_scores(key, scores)
            write_embedding(key, embedding)
