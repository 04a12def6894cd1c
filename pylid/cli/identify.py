"""Names the language of audio files, folders, data directories, or standard input (-).

All of a recording's speech is used, and each distinct channel is identified apart. What cannot
be read is reported and passed over, and the status is then 1.

Example: pylid identify --languages=english,french exp/model call.wav recordings/
"""

import csv
import io
import json
import logging
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from pathlib import Path

from pylid.cli.common.options import Parser, boolean
from pylid.corpora.arguments import Utterance, read_argument
from pylid.model import DEFAULT_SYSTEM, OTHER, Identification, load_model

_SHOWN_IN_TEXT = 5


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--system", default=DEFAULT_SYSTEM, metavar="NAME", help="one of the model's systems")
    add("--languages", metavar="A,B", help="choose among these only")
    add("--open-set", type=boolean, default=False, help=f"allow the answer {OTHER}")
    add("--pool", type=boolean, default=False, help="one answer for all the audio together")
    add("--format", choices=["text", "tsv", "json"], default="text", help="a line an utterance")
    add("model", type=Path)
    add("audio", nargs="+", metavar="FILE|FOLDER|DATA|-")


def run(args: Namespace) -> None:
    model = load_model(args.model)
    model.members([args.system])
    named = None if args.languages is None else [name.strip() for name in args.languages.split(",")]
    candidates = model.candidates(named)
    rate_hz = model.settings.rate_hz
    printer = _Printer(args.format, [*candidates, OTHER] if args.open_set else candidates)

    pool = []
    utterances = (
        each for name in args.audio for each in read_argument(name, rate_hz, printer.fail)
    )
    for name, channel, samples in printer.with_progress(utterances):
        evidence = model.listen(samples, rate_hz, [args.system])
        if args.pool:
            pool.append(evidence)
        else:
            printer.answer(
                name, channel, model.decide([evidence], args.system, candidates, args.open_set)
            )
    if pool:
        printer.answer("(pooled)", None, model.decide(pool, args.system, candidates, args.open_set))
    if printer.failures:
        sys.exit(1)


class _Printer:
    """Answers go to standard output and failures to the log, both clear of the progress bar."""

    def __init__(self, form: str, candidates: Sequence[str]) -> None:
        self.failures = 0
        self._form, self._candidates = form, candidates
        self._clear_of_bar: Callable[[], AbstractContextManager[object]] = nullcontext
        self._table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="surrogateescape", line_buffering=True)
        if form == "tsv":
            self._table.writerow(["id", "channel", "language", "speech_seconds", *candidates])

    def with_progress(self, utterances: Iterator[Utterance]) -> Iterable[Utterance]:
        if not sys.stderr.isatty():
            return utterances
        from tqdm import tqdm  # Only a terminal waits for this import.

        self._clear_of_bar = tqdm.external_write_mode
        bar: Iterable[Utterance] = tqdm(utterances, unit=" utterances", leave=False)
        return bar

    def fail(self, name: str, reason: str) -> None:
        self.failures += 1
        with self._clear_of_bar():
            logging.error("error: %s: %s", name, reason)

    def answer(self, name: str, channel: int | None, found: Identification) -> None:
        with self._clear_of_bar():
            if self._form == "json":
                place = {} if channel is None else {"channel": channel}
                print(json.dumps({"id": name, **place, **asdict(found)}))
            elif self._form == "tsv":
                shares = [
                    f"{found.probabilities[x]:.6g}" if found.language else ""
                    for x in self._candidates
                ]
                self._table.writerow([name, channel, found.language, found.speech_seconds, *shares])
            else:
                print(
                    f"{name}{'' if channel is None else f', channel {channel}'}: {_in_words(found)}"
                )


def _in_words(found: Identification) -> str:
    if found.language is None:
        return "no speech"
    ranked = list(found.probabilities.items())[:_SHOWN_IN_TEXT]
    shares = ", ".join(f"{language} {share:.1%}" for language, share in ranked)
    return f"{shares} ({found.speech_seconds:.1f} s of speech)"
