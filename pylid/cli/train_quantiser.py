"""Finds 18 equally populated bins for each attribute; merging them gives 2, 3, 6 or 9.

Writes bin_edges.txt, and the tokens' symbol table tokens.txt.

Example: pylid train-quantiser names.txt scp:attributes.scp data/train/utt2lang exp/quantiser
"""

from argparse import Namespace
from functools import partial
from pathlib import Path

import numpy as np

from pylid.attributes.names import read_names
from pylid.attributes.tokens import Quantiser, token_symbols
from pylid.cli.common.inputs import read_attributes, training_sample
from pylid.cli.common.options import Parser
from pylid.kaldi.tables import write_symbols


def add_arguments(parser: Parser) -> None:
    parser.add_argument("names", type=Path, help="a line for each column")
    parser.add_argument("attributes_rspecifier")
    parser.add_argument("utt2lang", type=Path, help="the utterances to train on")
    parser.add_argument("output", type=Path)


def run(args: Namespace) -> None:
    names = list(read_names(args.names))
    read = partial(read_attributes, args.attributes_rspecifier, None, len(names))
    sample, _ = training_sample(read, args.utt2lang, lambda item: len(item[0]))
    attributes = np.concatenate([matrix for matrix, _ in sample.values()])
    Quantiser.fit(names, attributes).save(args.output / "bin_edges.txt")
    write_symbols(args.output / "tokens.txt", token_symbols(names))
