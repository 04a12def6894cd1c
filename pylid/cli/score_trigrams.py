"""Writes the mean log probability of each utterance's tokens, for each line of languages.txt.

Example: pylid score-trigrams --lattices exp/trigrams ark:lattices.txt ark,t:-
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser
from pylid.cli.common.token_inputs import add_token_arguments, read_sequences
from pylid.hmm.trigrams import Trigrams
from pylid.kaldi.archives import write_archive
from pylid.kaldi.tables import read_symbols
from pylid.model_files import load_languages


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", type=Path, help="from train-trigrams")
    add_token_arguments(parser)
    parser.add_argument("scores_wspecifier")


def run(args: Namespace) -> None:
    languages = load_languages(args.model)
    num_tokens = len(read_symbols(args.model / "tokens.txt")) - 1
    trigrams = Trigrams.load(args.model, num_tokens, len(languages))
    with write_archive(args.scores_wspecifier) as write:
        for key, tokens in read_sequences(args, num_tokens):
            write(key, trigrams.score(tokens).astype("float32"))
