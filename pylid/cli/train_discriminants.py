"""Fits a discriminant per language pair and domain on development data: `combined_hmm`.

Each system's folder has model/ and vectors/<name of DEV>. The model takes a copy of both.

Example: pylid train-discriminants exp/prosodic_hmm exp/phonetic_hmm data/dev exp/combined_hmm/model
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser
from pylid.cli.common.part_inputs import add_tied_argument, read_labelled, with_speech
from pylid.hmm.combined import CombinedSystem
from pylid.hmm.discriminants import Discriminants
from pylid.hmm.system import HmmSystem
from pylid.kaldi.data_dir import read_data_dir


def add_arguments(parser: Parser) -> None:
    add_tied_argument(parser)
    for name in ("prosodic", "phonetic", "dev", "model"):
        parser.add_argument(name, type=Path)


def run(args: Namespace) -> None:
    systems = args.prosodic, args.phonetic
    vectors = [system / "vectors" / args.dev.name for system in systems]
    dev = with_speech(read_labelled(vectors, read_data_dir(args.dev)))
    members = tuple(HmmSystem.load(system / "model") for system in systems)
    CombinedSystem(members, Discriminants.fit(dev.parts, dev.labels, args.tied)).save(args.model)
