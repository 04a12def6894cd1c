"""Scores audio with every system of a model, and gives the scores that the recipe would.

Below OUTPUT it writes <system>/scores/NAME.txt, <system>/scores/open_set/NAME.txt and
<system>/raw/NAME.txt, and in sets/NAME/ the tables speech.txt and skipped.txt. Audio that cannot be
read scores 0 throughout.

Example: pylid score-audio --name=new exp/model scp:data/new/wav.scp exp/new
"""

import logging
from argparse import Namespace
from pathlib import Path

import numpy as np

from pylid.backend.fusion import detection_ratios
from pylid.backend.scores import Scores, write_scores
from pylid.cli.common.options import Parser
from pylid.errors import PylidError
from pylid.kaldi.tables import write_table
from pylid.kaldi.waves import read_utterances
from pylid.model import load_model


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--segments", type=Path, metavar="FILE", help="as in a data directory")
    parser.add_argument("--name", default="test", help="the name of the set")
    parser.add_argument("model", type=Path)
    parser.add_argument("wav_rspecifier")
    parser.add_argument("output", type=Path)


def run(args: Namespace) -> None:
    model = load_model(args.model)
    members, rate_hz = model.members(model.systems), model.settings.rate_hz
    skipped: dict[str, str] = {}
    audio = read_utterances(args.wav_rspecifier, args.segments, rate_hz, skipped.__setitem__)
    heard = {key: model.listen(samples, rate_hz, model.systems) for key, samples in audio}
    for key, reason in skipped.items():
        logging.warning("skipped %s: %s", key, reason)
    utterances = tuple(sorted([*heard, *skipped]))
    if not utterances:
        raise PylidError(f"{args.wav_rspecifier} lists no audio")

    silence = np.zeros(len(model.languages))
    raw = {
        name: np.array([heard[key].raw[name] if key in heard else silence for key in utterances])
        for name in members
    }
    speech = {key: evidence.speech_seconds for key, evidence in heard.items()}
    speech_s = np.array([speech.get(key, 0.0) for key in utterances])
    for system, fusion in model.fusions.items():
        fused = fusion.log_likelihoods(np.array([raw[name] for name in fusion.systems]), speech_s)
        outputs = {
            "raw": raw.get(system, fused),
            "scores": detection_ratios(fused),
            "scores/open_set": fusion.open_set_ratios(fused, speech_s),
        }
        for folder, values in outputs.items():
            path = args.output / system / folder / f"{args.name}.txt"
            write_scores(path, Scores(model.languages, utterances, values))
    write_table(args.output / "sets" / args.name / "speech.txt", speech)
    write_table(args.output / "sets" / args.name / "skipped.txt", skipped)
