"""Reading the scores that the pairwise discriminants take: parts.scp in folders of vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.cli.common.options import Parser, boolean
from pylid.errors import PylidError
from pylid.hmm.discriminants import all_have_speech
from pylid.kaldi.archives import read_archive
from pylid.kaldi.data_dir import DataDir
from pylid.kaldi.tables import read_symbols


class Labelled(NamedTuple):
    languages: tuple[str, ...]
    keys: list[str]
    parts: Floats
    labels: Ints


def add_tied_argument(parser: Parser) -> None:
    meaning = "false: each pair of languages has weights of its own, as in the paper"
    parser.add_argument("--tied", type=boolean, default=True, help=meaning)


def read_parts(folders: Sequence[Path], keys: Sequence[str], languages: Sequence[str]) -> Floats:
    """(utterances, folders, 2, languages). An utterance that was skipped is 0 throughout."""
    rows = {key: row for row, key in enumerate(keys)}
    parts = np.zeros((len(keys), len(folders), 2, len(languages)), np.float32)
    for domain, folder in enumerate(folders):
        if read_symbols(folder / "languages.txt") != list(languages):
            raise PylidError(f"{folder} scores other languages; train all on the same data")
        for key, matrix in read_archive(f"scp:{folder / 'parts.scp'}"):
            if matrix.shape != parts.shape[2:]:
                raise PylidError(f"{folder}: {key}: expected two scores for each language")
            if key in rows:
                parts[rows[key], domain] = matrix
    return parts


def read_labelled(folders: Sequence[Path], data: DataDir) -> Labelled:
    """The utterances of the languages that the folders score, sorted."""
    languages = tuple(read_symbols(folders[0] / "languages.txt"))
    keys = sorted(key for key, language in data.languages.items() if language in languages)
    labels = np.array([languages.index(data.languages[key]) for key in keys], np.int64)
    return Labelled(languages, keys, read_parts(folders, keys, languages), labels)


def with_speech(data: Labelled) -> Labelled:
    """What discriminants can be fitted on."""
    rows = np.flatnonzero(all_have_speech(data.parts))
    if absent := [name for n, name in enumerate(data.languages) if n not in data.labels[rows]]:
        raise PylidError(
            f"no development utterance holds speech in {', '.join(absent)}; "
            "the discriminants need some of every language"
        )
    keys = [data.keys[row] for row in rows]
    return Labelled(data.languages, keys, data.parts[rows], data.labels[rows])
