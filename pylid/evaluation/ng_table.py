"""Table 11 of Ng et al., with the paper's figures beside ours."""

from collections.abc import Iterator, Sequence

import numpy as np

from pylid.evaluation.result_tables import Table, aligned, percent
from pylid.evaluation.results import Result, by_test

SETS = ("itu-1", "opt-1", "opt-1en", "itu-2", "opt-2")
# EER in % on the 30 s segments of LRE 2003.
PAPER_EER = {
    "farsi": (27.5, 33.8, 30.0, 30.0, 26.5),
    "hindi": (28.8, 26.3, 25.1, 26.3, 21.3),
    "japanese": (26.9, 21.3, 20.1, 22.5, 16.9),
    "korean": (26.2, 26.5, 26.3, 24.9, 21.0),
    "mandarin": (17.5, 14.8, 13.8, 16.3, 14.9),
    "tamil": (25.0, 22.5, 23.8, 22.6, 21.6),
    "vietnamese": (11.3, 8.8, 10.0, 11.3, 7.5),
}
PAPER_MEANS = {
    "(7 Asian)": (23.3, 22.0, 21.3, 22.0, 18.5),
    "(full set)": (24.1, 23.0, 22.8, 22.6, 20.1),
}


def describe_table11(results: Sequence[Result]) -> Iterator[str]:
    for test, own in by_test(results):
        at_30_s = test.startswith("lre03_30s")
        note = "; [in brackets] is the paper's figure, not ours" if at_30_s else ""
        yield f"EER on {test}, %{note}"
        yield from aligned(_table(own, at_30_s), text_columns=1)
        yield f"{own[0].out_of_set} segments in other languages are counted apart\n"


def _table(results: Sequence[Result], with_paper: bool) -> Table:
    languages, labels = results[0].languages, results[0].labels
    tested = [languages[label] for label in np.unique(labels)]
    groups = {name: [name] for name in tested}
    if set(PAPER_EER) <= set(tested):
        groups["(7 Asian)"] = list(PAPER_EER)
    groups["(full set)"] = tested
    papers = (PAPER_EER | PAPER_MEANS) if with_paper else {}
    table: Table = [["language", "targets", "non-targets", *(own.system for own in results)]]
    for name, members in groups.items():
        columns = [languages.index(member) for member in members]
        targets = int(np.isin(labels, columns).sum())
        row: list[object] = [name, targets, len(labels) * len(columns) - targets]
        for own in results:
            cell = percent(float(own.figures.eer_per_language[columns].mean()))
            if name in papers and own.system in SETS:
                cell += f" [{papers[name][SETS.index(own.system)]:.1f}]"
            row.append(cell)
        table.append(row)
    return table
