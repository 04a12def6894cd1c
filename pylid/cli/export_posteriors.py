"""Writes log-likelihoods as OUTPUT/posteriors and OUTPUT/output, as Kaldi's lre07 recipe has them.

SCORES is a file in the raw/ of `pylid fuse --write-raw`. The priors are equal.

Example: pylid export-posteriors local/general_lr_closed_set_langs.txt exp/both/raw/test.txt exp/out
"""

from argparse import Namespace
from pathlib import Path

import numpy as np

from pylid.backend.scores import read_scores
from pylid.cli.common.options import Parser
from pylid.kaldi.archives import write_archive
from pylid.kaldi.tables import read_symbols, write_table


def add_arguments(parser: Parser) -> None:
    parser.add_argument("languages", type=Path, help="lines 'language index', from 0")
    parser.add_argument("scores", type=Path)
    parser.add_argument("output", type=Path)


def run(args: Namespace) -> None:
    languages, scores = tuple(read_symbols(args.languages)), read_scores(args.scores)
    values = scores.matching(languages, scores.utterances, args.scores).values
    rows = dict(
        zip(scores.utterances, values - np.logaddexp.reduce(values, 1, keepdims=True), strict=True)
    )
    with write_archive(f"ark,t:{args.output / 'posteriors'}") as write:
        for key, row in rows.items():
            write(key, row.astype(np.float32))
    write_table(args.output / "output", {key: languages[row.argmax()] for key, row in rows.items()})
