"""Scores each decoded utterance alone: raw scores in the order of the model's languages.txt.

Example: pylid score-hmms exp/prosodic_hmm/model scp:pitch.scp scp:energy.scp \\
    scp:states.scp scp:likelihoods.scp ark:parts.ark ark,t:-
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.hmm_inputs import add_path_arguments, read_decoded
from pylid.cli.common.options import Parser
from pylid.hmm.system import HmmSystem, raw_scores
from pylid.kaldi.archives import write_archive


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", type=Path)
    add_path_arguments(parser)
    parser.add_argument("parts_wspecifier", help="two rows: the acoustic and the trigram scores")
    parser.add_argument("scores_wspecifier")


def run(args: Namespace) -> None:
    system = HmmSystem.load(args.model)
    with (
        write_archive(args.parts_wspecifier) as write_parts,
        write_archive(args.scores_wspecifier) as write_scores,
    ):
        for key, utterance in read_decoded(args, system.tokenisers):
            parts = system.parts(utterance)
            write_parts(key, parts)
            write_scores(key, raw_scores(parts))
