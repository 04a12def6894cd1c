"""Obuchi and Sato's Table 1: the CPU time of each part of `combined_hmm` per second of audio.

Example: pylid time-hmms --segments=data/test/segments exp/combined_hmm/model \\
    scp:data/test/wav.scp time.tsv
"""

import logging
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from pylid.analysis import analyze
from pylid.cli.common.options import Parser, positive_int
from pylid.errors import PylidError
from pylid.files import write_tsv
from pylid.hmm.combined import DOMAINS, CombinedSystem
from pylid.hmm.system import Decoded
from pylid.kaldi.waves import read_utterances


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--segments", type=Path, metavar="FILE", help="as for compute-pitch")
    add("--utterances", type=positive_int, default=200, help="time this many, from the start")
    add("model", type=Path)
    add("wav_rspecifier")
    add("output", type=Path)


def run(args: Namespace) -> None:
    system = CombinedSystem.load(args.model)
    frontend = system.members[0].tokenisers.settings.frontend
    rate_hz = frontend.rate_hz
    audio = read_utterances(args.wav_rspecifier, args.segments, rate_hz, _log_skip)
    clips = [samples[:] for _, samples in islice(audio, args.utterances)]
    if not (audio_s := sum(map(len, clips)) / rate_hz):
        raise PylidError(f"{args.wav_rspecifier} holds no readable audio; check it")
    system.score_speech(analyze(clips[0], rate_hz, frontend))  # Loads the compiled kernels.
    spent_s: dict[tuple[str, str], float] = defaultdict(float)

    @contextmanager
    def timing(domain: str, part: str) -> Iterator[None]:
        start_s = time.process_time()
        yield
        spent_s[domain, part] += time.process_time() - start_s

    for samples in clips:
        with timing("both", "pitch and energy"):
            speech = analyze(samples, rate_hz, frontend)
        parts = []
        for domain, member in zip(DOMAINS, system.members, strict=True):
            with timing(domain, "features"):
                features = member.features(speech)
            decodings = []
            for language, tokeniser in zip(system.languages, member.tokenisers, strict=True):
                with timing(domain, f"decoding {language}"):
                    decodings.append(tokeniser.decode(features))
            usable = all(len(decoding.states) for decoding in decodings)
            with timing(domain, "scoring"):
                parts.append(member.parts(Decoded(features.values, decodings if usable else [])))
        with timing("both", "discriminants"):
            system.discriminants.margins(np.array([parts]))
    rows = [[*name, f"{1000 * cpu_s / audio_s:.3f}"] for name, cpu_s in spent_s.items()]
    write_tsv(args.output, [["domain", "part", "CPU ms per second"], *rows])


def _log_skip(key: str, reason: str) -> None:
    logging.warning("skipped %s: %s", key, reason)
