"""Writes a data directory below OUTPUT for each part of a published corpus. See docs/corpora.md.

Example: pylid prepare-corpus --languages=en,fr common-voice cv-corpus-17.0 data/local/cv
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.data_output import add_piece_argument, write_prepared
from pylid.cli.common.options import Parser
from pylid.corpora import nist, public
from pylid.corpora.clips import PIECE_S, build_data_dir
from pylid.corpora.folders import unexpected
from pylid.errors import PylidError
from pylid.files import check_new_folder

# Each corpus's reader, and its length of pieces. An evaluation's segments stay whole.
CORPORA = {
    "lre03": (nist.lre03, 0.0),
    "lre09": (nist.lre09, 0.0),
    "ogi": (nist.ogi, 0.0),
    "common-voice": (public.common_voice, PIECE_S),
    "fleurs": (public.fleurs, PIECE_S),
    "voxlingua": (public.voxlingua, PIECE_S),
}


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--languages", metavar="A,B", help="keep these only")
    add_piece_argument(parser, None)
    parser.add_argument("corpus", choices=CORPORA)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path)


def run(args: Namespace) -> None:
    read, piece_s = CORPORA[args.corpus]
    if not args.source.is_dir():
        raise unexpected(args.source, f"the folder of {args.corpus}")
    sets = read(args.source.absolute())
    present = {clip.language for clips in sets.values() for clip in clips}
    wanted = {name.strip() for name in args.languages.split(",")} if args.languages else present
    if absent := sorted(wanted - present):
        raise PylidError(f"{args.source} has no {absent[0]}, only {', '.join(sorted(present))}")
    for name in sets:
        check_new_folder(args.output / name, args.source)
    piece_s = piece_s if args.piece_seconds is None else args.piece_seconds
    for name, clips in sets.items():
        if kept := [clip for clip in clips if clip.language in wanted]:
            write_prepared(args.output / name, build_data_dir(kept, piece_s), [])
