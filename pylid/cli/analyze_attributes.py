"""Measures how much each attribute tells about the language, by z-normalised mutual information.

It takes any matrix with a row a syllable. It writes tables, heat maps, the distributions of the
best attributes, and ranking.txt for select-attributes. DATA needs only utt2lang and utt2spk.

Example: pylid analyze-attributes --phrases=scp:phrases.scp names.txt scp:attributes.scp \\
    data/train exp/analysis
"""

import logging
from argparse import Namespace
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from pylid.arrays import Floats
from pylid.attributes.analysis import Analysis, analyse, speaker_warnings
from pylid.attributes.information import Guessing, Speakers
from pylid.attributes.names import read_names
from pylid.attributes.selection import rank
from pylid.attributes.sets import Entry
from pylid.attributes.tokens import Quantiser, Tokens
from pylid.cli.common.inputs import read_attributes, speakers_of, training_sample
from pylid.cli.common.options import Parser, boolean, positive_int
from pylid.errors import PylidError
from pylid.evaluation import plots
from pylid.evaluation.analysis_tables import analysis_tables, distribution_table
from pylid.files import write_lines, write_tsv

MAX_ATTRIBUTES = 500
GUESSES = range(20, 10_001)
SHOWN_ATTRIBUTES = 12


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--phrases", metavar="RSPECIFIER", help="without it, each utterance is one phrase")
    add("--guesses", type=positive_int, default=Guessing().guesses, help="the size of S in Eq. 6")
    add("--seed", type=int, default=Guessing().seed, help="for the random guesses")
    add("--pdf", type=boolean, default=False, help="also save the pictures as PDF")
    add("names", type=Path, help="a line 'name [unit]' for each column")
    add("attributes_rspecifier")
    add("data", type=Path)
    add("output", type=Path)


def run(args: Namespace) -> None:
    units = read_names(args.names)
    names = list(units)
    if len(names) > MAX_ATTRIBUTES:
        raise PylidError(f"{args.names}: over {MAX_ATTRIBUTES} columns; analyse them in parts")
    if args.guesses not in GUESSES or args.seed < 0:
        raise PylidError(f"--guesses must be {GUESSES[0]} to {GUESSES[-1]}, and --seed 0 or more")
    read = partial(read_attributes, args.attributes_rspecifier, args.phrases, len(names))
    sample, languages = training_sample(read, args.data / "utt2lang", lambda item: len(item[0]))
    matrices = [matrix for matrix, _ in sample.values()]
    quantiser = Quantiser.fit(names, np.concatenate(matrices))
    tokens = [Tokens(quantiser.quantise(matrix), phrases) for matrix, phrases in sample.values()]
    speakers = Speakers.pool(tokens, speakers_of(sample, args.data), languages)

    guessing = Guessing(args.guesses, args.seed)
    analysis = analyse(speakers, names, guessing)
    ranking = rank(speakers, names, guessing)

    for name, table in analysis_tables(analysis).items():
        write_tsv(args.output / f"{name}.tsv", table)
    best = _values_of_best(ranking, names, matrices, languages)
    write_tsv(args.output / "distributions.tsv", distribution_table(best, units))
    figures = {**_heat_maps(analysis), "distributions": plots.distributions(best, units)}
    for name, figure in figures.items():
        for suffix in ("png", "pdf") if args.pdf else ("png",):
            plots.save_figure(figure, args.output / f"{name}.{suffix}")
    write_lines(
        args.output / "ranking.txt", (f"{entry} # z={z:.2f}" for entry, z in ranking.items())
    )
    warnings = speaker_warnings(speakers, len(sample))
    write_lines(args.output / "warnings.txt", warnings)
    for warning in warnings:
        logging.warning("warning: %s", warning)


def _heat_maps(analysis: Analysis) -> dict[str, Figure]:
    names, languages = analysis.names, [*analysis.languages, "mean"]
    maps = {
        "unigrams": (analysis.unigram_z(), languages, "Unigrams of 9 bins, by target language"),
        "trigrams": (analysis.trigrams.z, languages, "Trigrams, by target language"),
        "pairs": (analysis.pair_z(), names, "Cross-attribute pairs, mean over languages"),
    }
    return {
        key: plots.z_heat_map(z, names, columns, title) for key, (z, columns, title) in maps.items()
    }


def _values_of_best(
    ranking: Iterable[Entry], names: list[str], matrices: Sequence[Floats], languages: Sequence[str]
) -> dict[str, dict[str, Floats]]:
    unigrams = [entry for entry in ranking if entry.kind == "unigram" and entry.place == "any"]
    labels = np.repeat(languages, [len(matrix) for matrix in matrices])
    values = {}
    for (name,) in (entry.attributes for entry in unigrams[:SHOWN_ATTRIBUTES]):
        column = np.concatenate([matrix[:, names.index(name)] for matrix in matrices])
        values[name] = {language: column[labels == language] for language in sorted(set(languages))}
    return values
