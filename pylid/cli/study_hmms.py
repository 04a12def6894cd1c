"""Obuchi and Sato's Figs. 2-5: accuracy against the number of utterances, and against noise.

Each --system is a panel, a label, and the folders of one or two domains, which hold
vectors/<set>. Its discriminants are fitted on clean speech. OUTPUT gets utterances.tsv and
utterances.png, and with --snr, for which the sets <TEST>_snr<dB> are read, noise.tsv and noise.png.

Example: pylid study-hmms data/dev data/test_3s exp/study --system prosodic MVN exp/prosodic_hmm
"""

from argparse import Namespace
from collections import defaultdict
from pathlib import Path

from pylid.cli.common.options import Parser, boolean
from pylid.cli.common.part_inputs import add_tied_argument, read_labelled, read_parts, with_speech
from pylid.errors import PylidError
from pylid.evaluation.plots import line_style, panels, save_figure
from pylid.files import write_tsv
from pylid.hmm.discriminants import Discriminants, out_of_fold_margins, speaker_folds
from pylid.hmm.study import MAX_UTTERANCES, grouped_accuracy
from pylid.kaldi.data_dir import read_data_dir

# For each panel and label: the points (x, accuracy in %, trials).
Curves = dict[str, dict[str, list[tuple[int, float, int]]]]


def add_arguments(parser: Parser) -> None:
    add_tied_argument(parser)
    add = parser.add_argument
    for name in ("dev", "test", "output"):
        add(name, type=Path)
    add("--system", nargs="+", action="append", required=True, metavar="WORD")
    add("--snr", type=int, action="append", default=[], help="in dB; may be repeated")
    add("--swap", type=boolean, default=False, help="fit on each half of TEST for the other")


def run(args: Namespace) -> None:
    dev_data, data = read_data_dir(args.dev), read_data_dir(args.test)
    by_length: Curves = defaultdict(dict)
    by_noise: Curves = defaultdict(dict)
    for words in args.system:
        if len(words) < 3:
            raise PylidError("--system takes a panel, a label and one folder or more")
        panel, label, *systems = words
        test = read_labelled(_vectors(systems, args.test.name), data)
        names = [f"{args.test.name}_snr{snr_db}" for snr_db in args.snr]
        noisy = [read_parts(_vectors(systems, name), test.keys, test.languages) for name in names]
        if args.swap:
            with_speech(test)
            halves = speaker_folds([data.speakers[key] for key in test.keys], test.labels, 2)
            margins = [
                out_of_fold_margins(test.parts, test.labels, halves, args.tied, parts)
                for parts in (test.parts, *noisy)
            ]
        else:
            dev = with_speech(read_labelled(_vectors(systems, args.dev.name), dev_data))
            discriminants = Discriminants.fit(dev.parts, dev.labels, args.tied)
            margins = [discriminants.margins(parts) for parts in (test.parts, *noisy)]
        segments = [data.segments[key] for key in test.keys]
        by_length[panel][label] = [
            (size, *grouped_accuracy(margins[0], test.labels, segments, size))
            for size in range(1, MAX_UTTERANCES + 1)
        ]
        by_noise[panel][label] = [
            (snr_db, *grouped_accuracy(own, test.labels, segments, 1))
            for snr_db, own in zip(args.snr, margins[1:], strict=True)
        ]
    _write(args.output / "utterances", by_length, "utterances")
    if args.snr:
        _write(args.output / "noise", by_noise, "SNR in dB")


def _vectors(systems: list[str], name: str) -> list[Path]:
    return [Path(system) / "vectors" / name for system in systems]


def _write(stem: Path, curves: Curves, x_name: str) -> None:
    rows: list[list[object]] = [["panel", "system", x_name, "accuracy", "trials"]]
    figure, all_axes = panels(len(curves), 2, (4.2, 3.2))
    for axes, (panel, own) in zip(all_axes, curves.items(), strict=True):
        for index, (label, points) in enumerate(own.items()):
            rows += [[panel, label, x, f"{accuracy:.1f}", trials] for x, accuracy, trials in points]
            xs, accuracies, _ = zip(*points, strict=True)
            axes.plot(xs, accuracies, marker="o", markersize=3, label=label, **line_style(index))
            axes.set(title=panel, xlabel=x_name, ylabel="accuracy, %", xticks=xs)
        axes.legend(fontsize=7)
    write_tsv(stem.with_suffix(".tsv"), rows)
    save_figure(figure, stem.with_suffix(".png"))
