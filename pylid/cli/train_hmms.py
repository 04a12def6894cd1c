"""Trains one language's HMMs: on its phones from a flat start, or else self-taught by K-means.

The defaults follow the source: 20 units × 5 states × 1 Gaussian for prosody, 40 × 3 × 2 for MFCC,
and 8 Gaussians for transcribed phones.

Example: pylid train-hmms --source=mfcc --spectral=scp:mfcc.scp --text=text \\
    scp:pitch.scp scp:energy.scp exp/phonetic_hmm/tokenisers/1
"""

from argparse import Namespace
from dataclasses import asdict, replace
from pathlib import Path

from pylid.arrays import Floats
from pylid.cli.common.hmm_inputs import add_frame_arguments, read_features
from pylid.cli.common.options import Parser, boolean, positive_int
from pylid.cli.compute_mfcc import add_mfcc_arguments, mfcc_settings
from pylid.errors import PylidError
from pylid.files import write_lines
from pylid.frontend.normalisation import NORMALISATIONS
from pylid.frontend.settings import FrontendSettings
from pylid.hmm.features import SOURCES, FeatureSettings
from pylid.hmm.tokenisers import EPSILON, Tokeniser
from pylid.hmm.training import Shape
from pylid.hmm.units import phone_units, self_taught_units
from pylid.kaldi.tables import read_table
from pylid.sampling import Sample

PROSODIC_SHAPE = Shape(units=20, states=5, gaussians=1, iterations=8)
PHONETIC_SHAPE = Shape(units=40, states=3, gaussians=2, iterations=8)
TRANSCRIBED_SHAPE = replace(PHONETIC_SHAPE, gaussians=8)
PROSODIC_FRAMES = 80_000
PHONETIC_FRAMES = 200_000


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--source", choices=SOURCES, default="tracker", help="of F0 and its reliability, or mfcc")
    add("--normalisation", choices=NORMALISATIONS, default="mvn", help="over about 3 s of speech")
    add("--slopes", type=boolean, help="add slopes over 110 and 250 ms (default: for prosody)")
    add("--text", type=Path, help="lines 'utterance phone...'; without any, units are self-taught")
    add("--units", type=positive_int, help="the number of self-taught units")
    add("--states", type=positive_int, help="in each unit")
    add("--gaussians", type=positive_int, help="in each state")
    add("--iterations", type=positive_int, help="before the first split")
    add("--max-frames", type=positive_int, help="train on a seeded sample of this size")
    # What the archives were made with is kept in the model, for scoring audio.
    frontend = FrontendSettings()
    add("--sample-frequency", type=int, default=frontend.rate_hz, help="as given to compute-pitch")
    add("--min-f0", type=float, default=frontend.min_f0_hz, help="likewise")
    add("--max-f0", type=float, default=frontend.max_f0_hz, help="likewise")
    add_mfcc_arguments(parser)
    add_frame_arguments(parser)
    add("tokeniser", type=Path)


def run(args: Namespace) -> None:
    is_prosodic = args.source != "mfcc"
    text = read_table(args.text, _phones) if args.text else {}
    shape = PROSODIC_SHAPE if is_prosodic else TRANSCRIBED_SHAPE if text else PHONETIC_SHAPE
    shape = replace(shape, **{name: vars(args)[name] for name in asdict(shape) if vars(args)[name]})
    frontend = FrontendSettings(args.sample_frequency, args.min_f0, args.max_f0)
    slopes = is_prosodic if args.slopes is None else args.slopes
    settings = FeatureSettings(
        args.source, args.normalisation, slopes, frontend, mfcc_settings(args)
    )

    max_frames = args.max_frames or (PROSODIC_FRAMES if is_prosodic else PHONETIC_FRAMES)
    drawn = Sample[Floats](len, max_frames, dict.fromkeys(text, "") or None)
    entries = read_features(args, settings, wanted=drawn.wants)
    sample = drawn.take((key, features.values) for key, features, _ in entries)
    if not sample:
        raise PylidError("no training utterance of this language holds speech; check its audio")
    warnings: list[str] = []
    if text:
        names, hmms, warnings = phone_units([*sample.values()], [text[k] for k in sample], shape)
    else:
        names, hmms = self_taught_units([*sample.values()], shape)
    Tokeniser(settings, tuple(names), hmms).save(args.tokeniser)
    write_lines(args.tokeniser / "warnings.txt", [f"with {min(sample)}: {w}" for w in warnings])


def _phones(text: str) -> list[str]:
    if EPSILON in text.split():
        raise ValueError(f"{EPSILON} cannot be a phone; remove it")
    return text.split()
