"""Writes the training or the development part of a data directory, with disjoint speakers.

The development part is cut into pieces of 3, 10 and 30 s. The choice is the same on every run.

Example: pylid hold-out --part=dev data/local/corpus data/dev
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.data_output import write_prepared
from pylid.cli.common.options import Parser, boolean
from pylid.corpora.holdout import choose_dev, cut_into_pieces
from pylid.errors import PylidError
from pylid.files import check_new_folder
from pylid.kaldi.data_dir import read_data_dir


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--part", choices=["train", "dev"], required=True)
    parser.add_argument(
        "--dev", type=Path, help="use this data directory, and drop its speakers from training"
    )
    parser.add_argument(
        "--crossed", type=boolean, default=False, help="both parts are all of the corpus, for folds"
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)


def run(args: Namespace) -> None:
    check_new_folder(args.output, args.corpus)
    corpus = read_data_dir(args.corpus)
    held: set[str]
    warnings: list[str]
    if args.crossed:
        dev, held, warnings = corpus, set(), []
    elif args.dev:
        dev = read_data_dir(args.dev)
        speakers = set(dev.speakers.values())
        held = {key for key, speaker in corpus.speakers.items() if speaker in speakers}
        warnings = [f"train: left out {len(held)} utterances by dev speakers"] if held else []
    else:
        held, warnings = choose_dev(corpus)
        dev = corpus.subset(held)
    train = corpus.subset(corpus.segments.keys() - held)
    for name, part in (("training", train), ("development", dev)):
        if absent := sorted(set(corpus.languages.values()) - set(part.languages.values())):
            raise PylidError(
                f"there is no {name} data for {', '.join(absent)}; --dev must have every "
                "language, from speakers of its own"
            )
    if args.part == "train":
        write_prepared(args.output, train, [])
    else:
        pieces = cut_into_pieces(
            dev, lambda key, why: warnings.append(f"dev: skipped {key}: {why}")
        )
        write_prepared(args.output, pieces, warnings)
