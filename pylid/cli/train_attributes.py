"""Trains the `attributes` system: a linear SVM per language on the terms of an attribute set.

Example: pylid train-attributes exp/quantiser/bin_edges.txt conf/attribute_sets/opt-2.txt \\
    scp:tokens.scp data/train/utt2lang exp/attributes/model
"""

import logging
from argparse import Namespace
from functools import partial
from pathlib import Path

from pylid.attributes.sets import read_attribute_set
from pylid.attributes.system import SVM_COST, AttributeSystem
from pylid.attributes.tokens import Quantiser
from pylid.cli.common.inputs import read_tokens, training_sample
from pylid.cli.common.options import Parser, positive_float


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--svm-cost", type=positive_float, default=SVM_COST, help="higher fits more closely"
    )
    parser.add_argument("bin_edges", type=Path)
    parser.add_argument("attribute_set", type=Path)
    parser.add_argument("tokens_rspecifier")
    parser.add_argument("utt2lang", type=Path, help="the utterances to train on")
    parser.add_argument("model", type=Path)


def run(args: Namespace) -> None:
    quantiser = Quantiser.load(args.bin_edges)
    entries = read_attribute_set(args.attribute_set, quantiser.names)
    read = partial(read_tokens, args.tokens_rspecifier, len(quantiser.names))
    sample, languages = training_sample(read, args.utt2lang, lambda item: len(item.levels))
    utterances = list(sample.values())
    system = AttributeSystem.train(quantiser, entries, utterances, languages, args.svm_cost)
    system.save(args.model)
    logging.info("trained on %d utterances, with %d terms", len(sample), len(system.terms))
