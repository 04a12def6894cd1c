"""Calibrates one system or fuses several, and writes detection log-likelihood ratios.

It works on anybody's scores. Each system's folder holds <set>.txt, with lines `language utterance
score`, matched by name. Weights are learned on the held-out set --dev, or given with --weights.
OUTPUT receives <test>.txt, the same for open-set trials in open_set/, and fusion.json.

Example: pylid fuse --dev=data/dev --system=ours=exp/attributes/raw --system=kaldi=exp/kaldi/raw \\
    exp/both test_3s test_10s
"""

import logging
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pylid.arrays import Floats
from pylid.backend.fusion import REFERENCE_SPEECH_S, Fusion, detection_ratios
from pylid.backend.fusion_training import train_fusion
from pylid.backend.scores import Scores, has_speech, read_scores, read_speech_s, write_scores
from pylid.cli.common.options import Parser, add_systems, boolean, positive_float, systems_of
from pylid.errors import PylidError
from pylid.kaldi.data_dir import read_languages


def add_arguments(parser: Parser) -> None:
    add_systems(parser)
    add = parser.add_argument
    add("--dev", type=Path, metavar="DATA", help="held-out speakers, on whom no system trained")
    add("--weights", type=_weights, metavar="W,W...", help="fixed weights instead, one a system")
    add("--speech", type=Path, metavar="FOLDER", help="holds <set>/speech.txt, as exp/pitch does")
    add("--write-raw", type=boolean, default=False, help="also write log-likelihoods, in raw/")
    add("output", type=Path)
    add("tests", nargs="*", metavar="TEST", help="the name of a set")


def run(args: Namespace) -> None:
    folders = systems_of(args)
    if (args.dev is None) == (args.weights is None):
        raise PylidError("give either --dev, to learn the weights, or --weights")
    if args.weights and (len(args.weights) != len(folders) or not args.tests):
        raise PylidError(
            f"--weights needs a number for each of the {len(folders)} systems, and a test"
        )
    if any(args.output.resolve() == folder.resolve() for folder in folders.values()):
        raise PylidError(f"{args.output} holds scores that would be replaced; name another folder")
    if args.dev and args.dev.name in args.tests:
        raise PylidError(
            f"{args.dev.name} cannot both fit the weights and test them; hold out other speakers"
        )

    names = [*([args.dev.name] if args.dev else []), *args.tests]
    sets = {name: _read_set(folders, name, args.speech) for name in names}
    languages = sets[names[0]].languages
    if other := [name for name in names if sets[name].languages != languages]:
        raise PylidError(f"{other[0]}.txt and {names[0]}.txt must score the same languages")
    if args.dev:
        fusion = _learn(tuple(folders), sets[args.dev.name], args.dev / "utt2lang")
    else:
        fusion = Fusion.fixed(tuple(folders), languages, np.array(args.weights))

    for name, scored in sets.items():
        fused = fusion.log_likelihoods(scored.raw, scored.speech_s)
        outputs = {"raw": fused} if args.write_raw else {}
        if name in args.tests:
            outputs["."] = detection_ratios(fused)
            outputs["open_set"] = fusion.open_set_ratios(fused, scored.speech_s)
        for folder, values in outputs.items():
            write_scores(
                args.output / folder / f"{name}.txt", Scores(languages, scored.utterances, values)
            )
    fusion.save(args.output / "fusion.json")


class _Set(NamedTuple):
    """`raw` is systems × utterances × languages."""

    languages: tuple[str, ...]
    utterances: tuple[str, ...]
    raw: Floats
    speech_s: Floats


def _read_set(folders: Mapping[str, Path], name: str, speech: Path | None) -> _Set:
    """The first system names the languages and the utterances."""
    paths = [folder / f"{name}.txt" for folder in folders.values()]
    if missing := [path for path in paths if not path.is_file()]:
        raise PylidError(
            f"{missing[0]} is missing; every system must score every set, and learned weights "
            "need the held-out set too (or give fixed ones)"
        )
    scores = [read_scores(path) for path in paths]
    languages, utterances = scores[0].languages, scores[0].utterances
    raw = [
        own.matching(languages, utterances, path).values
        for own, path in zip(scores, paths, strict=True)
    ]
    speech_s = np.full(len(utterances), REFERENCE_SPEECH_S)
    if speech:
        table = read_speech_s(speech / name / "speech.txt")
        if table.keys().isdisjoint(utterances):
            raise PylidError(
                f"{speech / name} holds other utterances than {paths[0]}; check --speech"
            )
        speech_s = np.array([table.get(key, 0.0) for key in utterances])
    return _Set(languages, utterances, np.array(raw), speech_s)


def _learn(systems: tuple[str, ...], dev: _Set, utt2lang: Path) -> Fusion:
    truth = read_languages(utt2lang)
    columns = {language: column for column, language in enumerate(dev.languages)}
    labels = np.array([columns.get(truth.get(key, ""), -1) for key in dev.utterances])
    usable = (labels >= 0) & (dev.speech_s > 0) & has_speech(dev.raw).any(axis=0)
    if absent := [name for name, column in columns.items() if column not in labels[usable]]:
        raise PylidError(
            f"{utt2lang} has no scored utterance with speech in {', '.join(absent)}; "
            "calibration needs some of every language"
        )
    fusion = train_fusion(
        systems, dev.languages, dev.raw[:, usable], dev.speech_s[usable], labels[usable]
    )
    for system, weight, half_s in zip(systems, fusion.weights, fusion.half_weight_s, strict=True):
        logging.info(
            "%s: weight %.3g, at half its limit with %.1f s of speech", system, weight, half_s
        )
    return fusion


def _weights(text: str) -> list[float]:
    return [positive_float(word) for word in text.split(",")]
