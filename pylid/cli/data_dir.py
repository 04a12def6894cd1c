"""Tools for data directories. They keep every table, and never alter their input.

  validate DATA                  check it by our rules and Kaldi's
  fix      DATA OUTPUT           sort, tidy, and drop the utterances that a table lacks
  subset   DATA OUTPUT           keep --utt-list, --spk-list, --languages, --per-language
  combine  DATA... OUTPUT        join the tables that all have
  split    DATA OUTPUT           --parts folders OUTPUT/N, with disjoint speakers

Example: pylid data-dir subset --languages=english,french --per-language=100 data/all data/small
"""

import logging
from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser, positive_int
from pylid.corpora.folds import assign_folds
from pylid.errors import PylidError
from pylid.files import check_new_folder, new_folder, numbered_lines
from pylid.kaldi import data_tables
from pylid.kaldi.data_dir import group_by_value
from pylid.kaldi.data_tables import Tables, read_tables, write_tables
from pylid.sampling import lot


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--utt-list", type=Path, help="a file whose lines start with an utterance")
    add("--spk-list", type=Path, help="a file whose lines start with a speaker")
    add("--languages", metavar="A,B", help="keep these")
    add("--per-language", type=positive_int, help="keep so many utterances, chosen by lot")
    add("--parts", type=positive_int, default=2, help="for split")
    add("action", choices=["validate", "fix", "subset", "combine", "split"])
    add("folders", type=Path, nargs="+")


def run(args: Namespace) -> None:
    *sources, output = args.folders
    if len(sources) != {"validate": 0, "combine": max(1, len(sources))}.get(args.action, 1):
        raise PylidError(f"wrong number of folders for {args.action}; see pylid data-dir --help")
    if args.action == "validate":
        if faults := list(data_tables.faults(output)):
            raise PylidError("\n  ".join(["pylid data-dir fix mends most of this:", *faults]))
        logging.info("%s is valid", output)
        return
    check_new_folder(output, *sources)
    tables = data_tables.combine([read_tables(source) for source in sources])
    complete = data_tables.complete_utterances(tables)
    if dropped := tables["utt2spk"].keys() - complete:
        logging.warning("dropped %d incomplete utterances, such as %s", len(dropped), min(dropped))
    tables = data_tables.subset(tables, complete)
    with new_folder(output) as folder:
        if args.action == "split":
            folds = assign_folds(tables["utt2spk"], tables.get("utt2lang", {}), args.parts)
            for number, keys in enumerate(folds, 1):
                write_tables(folder / str(number), data_tables.subset(tables, keys))
        else:
            write_tables(folder, data_tables.subset(tables, _chosen(tables, args)))


def _chosen(tables: Tables, args: Namespace) -> set[str]:
    speakers, languages = tables["utt2spk"], tables.get("utt2lang")
    keys = set(speakers)
    if args.utt_list:
        keys &= _first_words(args.utt_list)
    if args.spk_list:
        wanted = _first_words(args.spk_list)
        keys = {key for key in keys if speakers[key] in wanted}
    if not (args.languages or args.per_language):
        return keys
    if languages is None:
        raise PylidError("there is no utt2lang to choose languages by; write one")
    groups = group_by_value({key: languages[key] for key in keys})
    names = [name.strip() for name in args.languages.split(",")] if args.languages else [*groups]
    if absent := [name for name in names if name not in groups]:
        raise PylidError(f"there is no {absent[0]}, only {', '.join(groups)}")
    return {key for name in names for key in sorted(groups[name], key=lot)[: args.per_language]}


def _first_words(path: Path) -> set[str]:
    return {line.split()[0] for _, line in numbered_lines(path.read_bytes(), path)}
