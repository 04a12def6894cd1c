"""Writes the terms of an attribute set as one vector an utterance, to use in place of i-vectors.

Each element is the square root of a term's count per syllable; without syllables, all are 0.

Example: pylid compute-term-vectors exp/tokens/test/bin_edges.txt exp/selection/auto.txt \\
    scp:exp/tokens/test/tokens.scp ark,scp:ivector.ark,ivector.scp
"""

from argparse import Namespace
from pathlib import Path

import numpy as np

from pylid.attributes.sets import read_attribute_set
from pylid.attributes.system import utterance_vector
from pylid.attributes.terms import terms_of
from pylid.attributes.tokens import Quantiser
from pylid.cli.common.inputs import read_tokens
from pylid.cli.common.options import Parser
from pylid.kaldi.archives import write_archive


def add_arguments(parser: Parser) -> None:
    parser.add_argument("bin_edges", type=Path)
    parser.add_argument("attribute_set", type=Path)
    parser.add_argument("tokens_rspecifier")
    parser.add_argument("vectors_wspecifier")


def run(args: Namespace) -> None:
    names = Quantiser.load(args.bin_edges).names
    terms = terms_of(read_attribute_set(args.attribute_set, names), names)
    with write_archive(args.vectors_wspecifier) as write:
        for key, tokens in read_tokens(args.tokens_rspecifier, len(names)):
            write(key, np.sqrt(utterance_vector(terms, tokens)))
