"""Applies the pairwise discriminants: a raw score vector, and the paper's decision, for each.

Example: pylid score-discriminants --write-decisions=decisions.txt exp/combined_hmm/model \\
    exp/prosodic_hmm/vectors/test exp/phonetic_hmm/vectors/test data/test ark,t:-
"""

from argparse import Namespace
from pathlib import Path

import numpy as np

from pylid.cli.common.options import Parser, boolean
from pylid.cli.common.part_inputs import add_tied_argument, read_labelled, read_parts, with_speech
from pylid.hmm.discriminants import (
    Discriminants,
    decide,
    out_of_fold,
    scores_of,
    speaker_folds,
)
from pylid.kaldi.archives import write_archive
from pylid.kaldi.data_dir import read_audio_tables, read_data_dir
from pylid.kaldi.tables import write_table
from pylid.model_files import load_languages

_BLOCK_MARGINS = 1 << 20


def add_arguments(parser: Parser) -> None:
    add_tied_argument(parser)
    add = parser.add_argument
    add("--out-of-fold", type=boolean, default=False, help="for the data that it was fitted on")
    add("--write-decisions", type=Path, metavar="FILE", help="lines 'utterance language'")
    for name in ("model", "prosodic_vectors", "phonetic_vectors", "data"):
        add(name, type=Path)
    add("scores_wspecifier")


def run(args: Namespace) -> None:
    languages = load_languages(args.model)
    vectors = args.prosodic_vectors, args.phonetic_vectors
    if args.out_of_fold:
        data = read_data_dir(args.data)
        languages, keys, parts, labels = with_speech(read_labelled(vectors, data))
        folds = speaker_folds([data.speakers[key] for key in keys], labels)
        fitted = list(out_of_fold(parts, labels, folds, args.tied))
    else:
        keys = sorted(read_audio_tables(args.data)[1])
        parts = read_parts(vectors, keys, languages)
        whole = Discriminants.load(args.model, len(vectors), len(languages))
        fitted = [(np.arange(len(keys)), whole)]

    scores, winners = np.zeros((len(keys), len(languages)), np.float32), np.zeros(len(keys), int)
    for rows, discriminants in fitted:
        for block in np.array_split(rows, 1 + len(rows) * len(languages) ** 2 // _BLOCK_MARGINS):
            margins = discriminants.margins(parts[block])
            scores[block], winners[block] = scores_of(margins), decide(margins)
    with write_archive(args.scores_wspecifier) as write:
        for key, vector in zip(keys, scores, strict=True):
            write(key, vector)
    if args.write_decisions:
        decided = zip(keys, winners, strict=True)
        write_table(args.write_decisions, {key: languages[n] for key, n in decided if n >= 0})
