"""Writes the transcribed speech that phonetic HMMs may train on, with phones in its `text`.

The source's `text` holds phones, or words if a lexicon.txt lies beside it. Speakers of the
held-out data are left out, as are languages that TRAIN lacks.

Example: pylid prepare-phones corpus/transcribed data/phones data/train data/dev data/test
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.data_output import write_prepared
from pylid.cli.common.options import Parser
from pylid.corpora.sources import read_source
from pylid.corpora.transcripts import choose_transcribed, read_transcripts
from pylid.files import check_new_folder
from pylid.kaldi.data_dir import read_data_dir
from pylid.kaldi.tables import write_table


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--relative-to", type=Path, default=Path(), help="where the paths in wav.scp start from")
    for name in ("source", "output", "train"):
        add(name, type=Path)
    add("held_out", type=Path, nargs="*")


def run(args: Namespace) -> None:
    check_new_folder(args.output, args.source)
    transcripts, warnings = read_transcripts(args.source)
    source = read_source(args.source, args.relative_to.absolute())
    held_out = [read_data_dir(path) for path in args.held_out]
    keys, more = choose_transcribed(source, transcripts, read_data_dir(args.train), held_out)
    write_table(args.output / "text", {key: " ".join(transcripts[key]) for key in keys})
    write_prepared(args.output, source.subset(keys), warnings + more)
