"""Trains what scores the decoder's output: trigrams, and an SVM on the frames in each state.

Example: pylid train-hmm-system exp/prosodic_hmm/tokenisers scp:pitch.scp scp:energy.scp \\
    scp:states.scp scp:likelihoods.scp data/train/utt2lang exp/prosodic_hmm/model
"""

import logging
from argparse import Namespace
from pathlib import Path

from pylid.cli.common.hmm_inputs import add_path_arguments, read_decoded
from pylid.cli.common.options import Parser, boolean, positive_int
from pylid.hmm.system import Decoded, HmmSystem
from pylid.hmm.tokenisers import Tokenisers
from pylid.kaldi.data_dir import read_languages
from pylid.sampling import Sample


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "--pprlm", type=boolean, default=True, help="false: a language hears its own tokeniser only"
    )
    add("--svm", type=boolean, default=True, help="false: the acoustic score is the likelihood")
    add("--max-frames", type=positive_int, default=3_000_000, help="train on a seeded sample")
    add("tokenisers", type=Path)
    add_path_arguments(parser)
    add("utt2lang", type=Path, help="the utterances to train on")
    add("model", type=Path)


def run(args: Namespace) -> None:
    tokenisers = Tokenisers.load(args.tokenisers)
    languages = read_languages(args.utt2lang)
    entries = (entry for entry in read_decoded(args, tokenisers) if entry[1].decodings)
    sample = Sample[Decoded](lambda own: len(own.values), args.max_frames, languages).take(entries)
    labels = [languages[key] for key in sample]
    system = HmmSystem.train(tokenisers, [*sample.values()], labels, pprlm=args.pprlm, svm=args.svm)
    system.save(args.model)
    logging.info("trained on %d utterances", len(sample))
