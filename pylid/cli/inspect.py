"""Shows one utterance: its waveform, F0, energy, nuclei, phrases, and a model's HMM tokens.

Times in all outputs count from the start of the file.

Example: pylid inspect --plot=a.png --textgrid=a.TextGrid --csv=a.csv --model=exp/model a.wav
"""

from argparse import Namespace
from pathlib import Path

from pylid.analysis import Speech, analyze
from pylid.cli.common.options import Parser, positive_float
from pylid.errors import PylidError, naming
from pylid.evaluation.plots import save_figure
from pylid.evaluation.utterance import syllable_table, syllable_tiers, text_grid, utterance_figure
from pylid.files import write_lines
from pylid.frontend.audio import distinct_channels, open_audio, read_span
from pylid.frontend.framing import Span
from pylid.frontend.settings import FrontendSettings
from pylid.hmm.system import HmmSystem
from pylid.model import Model, load_model


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--plot", type=Path, metavar="FILE", help="a picture: .png, .pdf or .svg")
    add("--textgrid", type=Path, metavar="FILE", help="tiers for Praat")
    add("--csv", type=Path, metavar="FILE", help="a row a syllable, with the 93 attributes")
    add("--model", type=Path, help="use its settings, and show the tokens of its HMMs")
    add("--start", type=float, default=0.0, help="in seconds")
    add("--end", type=positive_float, help="in seconds")
    add("--channel", type=int, help="from 0")
    add("audio", type=Path)


def run(args: Namespace) -> None:
    outputs = [path for path in (args.plot, args.textgrid, args.csv) if path]
    if not outputs or args.audio.resolve() in [path.resolve() for path in outputs]:
        raise PylidError("name a new file with --plot, --textgrid or --csv")
    if args.plot and args.plot.suffix not in (".png", ".pdf", ".svg"):
        raise PylidError(f"--plot={args.plot} must end in .png, .pdf or .svg")
    if not 0 <= args.start < (args.end or float("inf")) or (args.channel or 0) < 0:
        raise PylidError("--start must lie from 0 up to --end, and channels count from 0")
    model = load_model(args.model) if args.model else None
    settings = model.settings if model else FrontendSettings()
    with naming(str(args.audio)):
        with open_audio(args.audio) as audio:
            if args.channel is None and len(distinct_channels(audio)) > 1:
                raise PylidError("its channels differ; choose one, as with --channel=0")
        with open_audio(args.audio) as audio:
            samples = read_span(audio, settings.rate_hz, args.start, args.end, args.channel or 0)
        if len(samples) == 0:
            raise PylidError("there are no samples to show")

    speech = analyze(samples, settings.rate_hz, settings)
    tiers = syllable_tiers(speech) | (_token_tiers(model, speech) if model else {})
    if args.plot:
        save_figure(utterance_figure(speech, tiers, args.start, args.audio.name), args.plot)
    if args.textgrid:
        write_lines(args.textgrid, text_grid(speech, tiers, args.start))
    if args.csv:
        write_lines(
            args.csv, (",".join(map(str, row)) for row in syllable_table(speech, args.start))
        )


def _token_tiers(model: Model, speech: Speech) -> dict[str, list[Span]]:
    """For each HMM system, the tokens of the language that it scores highest."""
    tiers = {}
    for name, system in model.members(
        set(model.systems) & {"prosodic_hmm", "phonetic_hmm"}
    ).items():
        assert isinstance(system, HmmSystem)
        language = system.languages[system.score_speech(speech).argmax()]
        tiers[f"{name} {language}"] = system.tokenise(speech, language)
    return dict(sorted(tiers.items(), reverse=True))
