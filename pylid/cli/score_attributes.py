"""Scores each utterance alone: a vector of raw scores in the order of the model's languages.txt.

Example: pylid score-attributes exp/attributes/model scp:tokens.scp ark,t:-
"""

from argparse import Namespace
from pathlib import Path

from pylid.attributes.system import AttributeSystem
from pylid.cli.common.inputs import read_tokens
from pylid.cli.common.options import Parser
from pylid.kaldi.archives import write_archive


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", type=Path)
    parser.add_argument("tokens_rspecifier")
    parser.add_argument("scores_wspecifier")


def run(args: Namespace) -> None:
    system = AttributeSystem.load(args.model)
    with write_archive(args.scores_wspecifier) as write:
        for key, tokens in read_tokens(args.tokens_rspecifier, len(system.quantiser.names)):
            write(key, system.score(tokens))
