"""Quantises attributes into an int vector: a token for each, and <break> between phrases.

Example: pylid compute-tokens exp/quantiser/bin_edges.txt scp:attributes.scp scp:phrases.scp ark,t:-
"""

from argparse import Namespace
from pathlib import Path

from pylid.attributes.tokens import Quantiser, Tokens, to_ids
from pylid.cli.common.inputs import read_attributes
from pylid.cli.common.options import Parser
from pylid.kaldi.archives import write_archive


def add_arguments(parser: Parser) -> None:
    parser.add_argument("bin_edges", type=Path)
    parser.add_argument("attributes_rspecifier")
    parser.add_argument("phrases_rspecifier")
    parser.add_argument("tokens_wspecifier")


def run(args: Namespace) -> None:
    quantiser = Quantiser.load(args.bin_edges)
    entries = read_attributes(
        args.attributes_rspecifier, args.phrases_rspecifier, len(quantiser.names)
    )
    with write_archive(args.tokens_wspecifier) as write:
        for key, (attributes, phrases) in entries:
            write(key, to_ids(Tokens(quantiser.quantise(attributes), phrases)))
