"""The analysis as tables: all of it, and the extracts that Ng et al. print as Tables 3 to 7."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from pylid.arrays import Floats
from pylid.attributes.analysis import UNIGRAM_BINS, Analysis, Family
from pylid.attributes.names import (
    ATTRIBUTE_NAMES,
    FRAME_VARIANTS,
    REGRESSIONS,
    RESIDUES,
    SYLLABLE_MEASURES,
    SYLLABLE_VARIANTS,
)

Table = list[list[object]]

PERCENTILES = (5, 25, 50, 75, 95)
_FRAME_MEASURES = ("f0_nucleus", "f0_max", "f0_min", "en_nucleus", "en_max", "en_min")
_TABLE_6 = (
    "f0_nucleus.ub_triplet",
    "f0_regression.segment1",
    "f0_regression.segment2",
    "f0_regression.pair1",
    "f0_residue.triplet",
    "en_nucleus.ub_triplet",
    "en_regression.segment2",
    "en_regression.pair1",
    "en_residue.triplet",
)


def analysis_tables(analysis: Analysis) -> dict[str, Table]:
    names, languages = analysis.names, analysis.languages
    pair_names = [f"{languages[a]}/{languages[b]}" for a, b in analysis.language_pairs]
    pair_z = np.column_stack(list(analysis.language_pairs.values()))
    tables = {
        "unigrams": _family_table(analysis.unigrams, languages),
        "trigrams": _family_table(analysis.trigrams, languages),
        "pairs": _family_table(analysis.pairs, languages),
        "pair_matrix": _grid("attribute", names, names, analysis.pair_z()),
        "language_pairs": _grid("attribute", names, pair_names, pair_z),
    }
    return tables | (_paper_tables(analysis) if names == ATTRIBUTE_NAMES else {})


def distribution_table(
    values: Mapping[str, Mapping[str, Floats]], units: Mapping[str, str]
) -> Table:
    """From each attribute's values in each language."""
    header = ["attribute", "unit", "language", "syllables", "mean", *(f"p{p}" for p in PERCENTILES)]
    table: Table = [list(header)]
    for name, by_language in values.items():
        for language, own in by_language.items():
            figures = (f"{x:.4g}" for x in (own.mean(), *np.percentile(own, PERCENTILES)))
            table.append([name, units[name], language, len(own), *figures])
    return table


def _family_table(family: Family, languages: Sequence[str]) -> Table:
    """Best first: the mean over languages, then each language."""
    header = ["attribute", "second_attribute"][: len(family.entries[0].attributes)]
    figures = ("z", "p", "bits")
    header += ["bins", *figures, *(f"{x}:{name}" for name in languages for x in figures)]
    table: Table = [list(header)]
    columns = [-1, *range(len(languages))]
    for row in np.argsort(-family.z[:, -1], kind="stable"):
        entry = family.entries[row]
        z, p, bits = (array[row].tolist() for array in (family.z, family.p, family.bits))
        cells = [cell for i in columns for cell in (f"{z[i]:.2f}", f"{p[i]:.3g}", f"{bits[i]:.6f}")]
        table.append([*entry.attributes, entry.bins, *cells])
    return table


def _paper_tables(analysis: Analysis) -> dict[str, Table]:
    by_bins = np.column_stack([analysis.unigram_z(bins)[:, -1] for bins in UNIGRAM_BINS])
    with_mean = np.column_stack([by_bins, by_bins.mean(axis=1)])
    unigram_z = dict(zip(analysis.names, with_mean, strict=True))
    trigram_z = dict(zip(analysis.names, analysis.trigrams.z, strict=True))

    def unigrams(variants: Sequence[str], measures: Sequence[str]) -> Table:
        resolutions = [*(f"{bins}-bin" for bins in UNIGRAM_BINS), "mean"]
        columns = [f"{measure}:{resolution}" for measure in measures for resolution in resolutions]
        rows = [np.hstack([unigram_z[f"{m}.{variant}"] for m in measures]) for variant in variants]
        return _grid("variant", variants, columns, rows)

    def trigrams(names: Sequence[str]) -> Table:
        columns = [*analysis.languages, "mean"]
        return _grid("attribute", names, columns, [trigram_z[name] for name in names])

    return {
        "table3": unigrams(FRAME_VARIANTS, _FRAME_MEASURES),
        "table4": unigrams(SYLLABLE_VARIANTS, SYLLABLE_MEASURES),
        "table5_regressions": unigrams(REGRESSIONS, ("f0_regression", "en_regression")),
        "table5_residues": unigrams(RESIDUES, ("f0_residue", "en_residue")),
        "table6": trigrams(_TABLE_6),
        "table7": trigrams([f"{measure}.ub_file" for measure in SYLLABLE_MEASURES]),
    }


def _grid(corner: str, rows: Sequence[str], columns: Sequence[str], z: Iterable[Floats]) -> Table:
    body: Table = [[name, *(f"{x:.2f}" for x in row)] for name, row in zip(rows, z, strict=True)]
    return [[corner, *columns], *body]
