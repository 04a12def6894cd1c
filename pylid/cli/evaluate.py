"""Prints accuracy, EER, Cavg, Cllr and confusions, for anybody's scores.

For each data directory, a system's folder holds <its name>.txt: lines `language utterance llr`.

Example: pylid evaluate --system=attributes=exp/attributes/scores --output=figures data/test
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser, add_systems, boolean, systems_of
from pylid.evaluation.ng_table import describe_table11
from pylid.evaluation.result_tables import describe, write_results
from pylid.evaluation.results import read_results
from pylid.files import write_lines


def add_arguments(parser: Parser) -> None:
    add_systems(parser)
    parser.add_argument("--output", type=Path, help="a folder for results.tsv and the other tables")
    parser.add_argument(
        "--lre", type=boolean, default=False, help="write eer.txt as Table 11 of Ng et al."
    )
    parser.add_argument(
        "data", type=Path, nargs="+", help="folders with utt2lang, and utt2spk if known"
    )


def run(args: Namespace) -> None:
    results = read_results(systems_of(args), args.data)
    if args.output:
        write_results(args.output, results)
        if args.lre:
            write_lines(args.output / "eer.txt", describe_table11(results))
    print(*describe(results), sep="\n")
