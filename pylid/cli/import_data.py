"""Checks a data directory, a folder of language folders or a CSV list, and writes a data directory.

Example: pylid import-data --training=data/train corpus/test data/test
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.data_output import add_piece_argument, write_prepared
from pylid.cli.common.options import Parser, boolean
from pylid.corpora.clips import PIECE_S
from pylid.corpora.sources import compare_with_training, read_source
from pylid.files import check_new_folder
from pylid.kaldi.data_dir import read_data_dir


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--relative-to", type=Path, default=Path(), help="where the paths in wav.scp start from"
    )
    parser.add_argument(
        "--training", type=Path, help="warn of speakers in this data, and of languages not in it"
    )
    parser.add_argument(
        "--needs-languages", type=boolean, default=True, help="false for data only to be scored"
    )
    add_piece_argument(parser, PIECE_S)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path)


def run(args: Namespace) -> None:
    check_new_folder(args.output, args.source)
    data = read_source(
        args.source,
        args.relative_to.absolute(),
        needs_languages=args.needs_languages,
        piece_s=args.piece_seconds,
    )
    warnings = []
    if args.training:
        warnings = compare_with_training(data, args.source.name, read_data_dir(args.training))
    write_prepared(args.output, data, warnings)
