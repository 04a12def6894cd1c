"""Copies an archive of matrices, float vectors or int vectors.

Example: pylid copy-archive scp:pitch.scp ark,t:- | head
"""

from argparse import Namespace

from pylid.cli.common.options import Parser, boolean
from pylid.kaldi.archives import read_archive, write_archive


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--compress", type=boolean, default=False, help="write matrices in Kaldi's lossy form"
    )
    parser.add_argument("rspecifier")
    parser.add_argument("wspecifier")


def run(args: Namespace) -> None:
    with write_archive(args.wspecifier, compress=args.compress) as write:
        for key, array in read_archive(args.rspecifier):
            write(key, array)
