"""Brings in an outside system's scores, as OUTPUT/<set>.txt for each data directory.

FOLDER holds either <set>.txt, with lines `language utterance score`, or Kaldi's <set>/posteriors
with languages.txt (lines `language index`). An utterance that it lacks scores 0 throughout.

Example: pylid import-scores exp/lre07 exp/kaldi/raw data/dev data/test
"""

from argparse import Namespace
from pathlib import Path

from pylid.backend.scores import read_score_vectors, read_scores, write_scores
from pylid.cli.common.options import Parser
from pylid.errors import PylidError
from pylid.kaldi.data_dir import read_audio_tables
from pylid.kaldi.tables import read_symbols


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--languages", type=Path, help="keep these: lines 'language index'")
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("data", type=Path, nargs="+")


def run(args: Namespace) -> None:
    if args.output.resolve() == args.folder.resolve():
        raise PylidError(f"{args.output} holds scores that would be replaced; name another folder")
    for data in args.data:
        text, posteriors = args.folder / f"{data.name}.txt", args.folder / data.name / "posteriors"
        if text.is_file():
            path, scores = text, read_scores(text)
        elif posteriors.is_file():
            path = posteriors
            scores = read_score_vectors(f"ark:{posteriors}", args.folder / "languages.txt")
        else:
            raise PylidError(
                f"there is neither {text} nor {posteriors}; score {data} with that system. Learned "
                "weights need it trained without the held-out speakers of data/dev, and scored on "
                "them; fixed weights do not"
            )
        languages = tuple(read_symbols(args.languages)) if args.languages else scores.languages
        utterances = tuple(sorted(read_audio_tables(data)[1]))
        write_scores(args.output / text.name, scores.matching(languages, utterances, path))
