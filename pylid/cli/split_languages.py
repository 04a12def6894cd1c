"""Divides tables among one job for each language, and prints the number of jobs.

Each --source is a utt2lang and the tables with its keys. The languages are those of the last
source, and each takes its lines from the first source that has it. Job N, for line N of
OUTPUT/languages.txt, gets each table in OUTPUT/N; one that its source lacks is empty.

Example: pylid split-languages split --source phones/utt2lang phones/text phones/pitch.scp \\
    --source train/utt2lang train/pitch.scp
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser
from pylid.kaldi.data_dir import group_by_value, read_languages
from pylid.kaldi.tables import read_table, write_table
from pylid.model_files import save_languages


def add_arguments(parser: Parser) -> None:
    parser.add_argument("output", type=Path)
    parser.add_argument("--source", type=Path, nargs="+", action="append", required=True)


def run(args: Namespace) -> None:
    sources = [
        (group_by_value(read_languages(utt2lang)), {p.name: read_table(p, str) for p in paths})
        for utt2lang, *paths in args.source
    ]
    languages = list(sources[-1][0])
    for job, language in enumerate(languages, 1):
        keys, tables = next((own[language], tables) for own, tables in sources if language in own)
        for name in {name for _, tables in sources for name in tables}:
            table = tables.get(name, {})
            lines = {key: table[key] for key in keys if key in table}
            write_table(args.output / str(job) / name, lines)
    save_languages(args.output, languages)
    print(len(languages))
