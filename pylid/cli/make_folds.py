"""Writes OUTPUT/N/train and OUTPUT/N/cross_validation for each fold, with disjoint speakers.

If a language has only one speaker there are no folds, and OUTPUT/warnings.txt says so.

Example: pylid make-folds --folds=5 data/local/corpus data/local/folds
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser, positive_int
from pylid.corpora.folds import assign_folds
from pylid.errors import PylidError
from pylid.files import check_new_folder, write_lines
from pylid.kaldi.data_dir import group_by_value, read_data_dir, write_data_dir


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--folds", type=positive_int, default=5, help="at most one a speaker")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)


def run(args: Namespace) -> None:
    check_new_folder(args.output, args.corpus)
    if args.folds < 2:
        raise PylidError("--folds must be 2 or more")
    data = read_data_dir(args.corpus)
    count = min(args.folds, len(set(data.speakers.values())))
    folds = assign_folds(data.speakers, data.languages, count)
    by_language = group_by_value(data.languages).items()
    if lonely := [name for name, keys in by_language if any(own.issuperset(keys) for own in folds)]:
        warning = f"no cross-validation: {', '.join(lonely)} has too few speakers to test on others"
        write_lines(args.output / "warnings.txt", [warning])
        return
    for number, keys in enumerate(folds, 1):
        fold = args.output / str(number)
        write_data_dir(fold / "train", data.subset(data.segments.keys() - keys))
        write_data_dir(fold / "cross_validation", data.subset(keys))
