"""Writes the results of anybody's scores as one self-contained web page.

Example: pylid make-report --system=attributes=exp/attributes/scores --pdf report.html data/test
"""

from argparse import Namespace
from importlib.metadata import version
from pathlib import Path

from pylid.backend.scores import read_speech_s
from pylid.cli.common.options import Parser, add_systems, boolean, systems_of
from pylid.evaluation.plots import save_figure
from pylid.evaluation.report import Background, Size, draw_figures, render
from pylid.evaluation.results import read_results, read_speakers
from pylid.files import write_lines
from pylid.kaldi.data_dir import group_by_value, read_languages
from pylid.kaldi.tables import read_table


def add_arguments(parser: Parser) -> None:
    add_systems(parser)
    add = parser.add_argument
    add(
        "--training",
        type=Path,
        action="append",
        default=[],
        metavar="DATA",
        help="to show its size",
    )
    add("--sets", type=Path, metavar="FOLDER", help="holds <set>/speech.txt and skipped.txt")
    add("--analysis", type=Path, metavar="FOLDER", help="the output of analyze-attributes")
    add("--settings", type=Path, metavar="FILE", help="text to show as the run's settings")
    add("--pdf", type=boolean, default=False, help="also save each figure as PDF, beside the page")
    add("report", type=Path)
    add("data", type=Path, nargs="+", help="the test sets")


def run(args: Namespace) -> None:
    results = read_results(systems_of(args), args.data)
    background = Background()
    for data in [*args.training, *args.data]:
        own = args.sets / data.name if args.sets and (args.sets / data.name).is_dir() else None
        background.sizes[data.name] = _sizes(data, own)
        background.warnings += _warnings(data) + _warnings(own)
        if own:
            background.skipped[data.name] = read_table(own / "skipped.txt", str)
    if args.analysis:
        background.warnings += _warnings(args.analysis)
        background.analysis_pngs = {
            png.stem: png.read_bytes() for png in args.analysis.glob("*.png")
        }
    if args.settings:
        background.settings = (
            f"{args.settings.read_text('utf-8', 'replace')}pylid {version('pylid')}"
        )

    figures = draw_figures(results)
    write_lines(args.report, [render(results, figures, background)])
    if args.pdf:
        for name, figure in figures.items():
            save_figure(figure, args.report.with_name(f"{name}.pdf"))


def _sizes(data: Path, own: Path | None) -> dict[str, Size]:
    languages = read_languages(data / "utt2lang")
    speakers = read_speakers(data, languages)
    speech_s = read_speech_s(own / "speech.txt") if own else None
    return {
        language: Size(
            len(keys),
            len({speakers[key] for key in keys}),
            None if speech_s is None else sum(speech_s.get(key, 0) for key in keys),
        )
        for language, keys in group_by_value(languages).items()
    }


def _warnings(folder: Path | None) -> list[str]:
    if folder and (folder / "warnings.txt").exists():
        return (folder / "warnings.txt").read_text("utf-8").splitlines()
    return []
