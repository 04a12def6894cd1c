"""The figures of one system on one test set."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.backend.scores import has_speech, read_scores
from pylid.errors import PylidError
from pylid.evaluation.metrics import Figures, evaluate, intervals, open_set_cavg
from pylid.kaldi.data_dir import read_languages
from pylid.kaldi.tables import one_word, read_table


@dataclass(frozen=True)
class Result:
    """`scores`, `labels` and `speakers` cover the utterances in the system's languages.

    The others are out of set: they enter only `open_cavg` and `rejected`, the share of them
    for which no language is accepted.
    """

    system: str
    test: str
    languages: tuple[str, ...]
    scores: Floats
    labels: Ints
    speakers: Ints
    out_of_set: int
    open_cavg: float
    rejected: float

    @classmethod
    def read(cls, system: str, folder: Path, data: Path) -> Result:
        """From `folder`/<name of data>.txt, and the same in open_set/ if there is one."""
        path = folder / f"{data.name}.txt"
        scores, truth = read_scores(path), read_languages(data / "utt2lang")
        if unlabelled := sorted(set(scores.utterances) - truth.keys()):
            raise PylidError(
                f"{data / 'utt2lang'} lacks '{unlabelled[0]}', which {path} scores; add it"
            )
        spellings = {language.casefold(): language for language in scores.languages}
        for language in sorted(set(truth.values()) - set(scores.languages)):
            if other := spellings.get(language.casefold()):
                raise PylidError(f"{data} has '{language}' and {path} '{other}'; use one spelling")
        inside = sorted(key for key in truth if truth[key] in scores.languages)
        outside = sorted(truth.keys() - set(inside))
        labels = np.array([scores.languages.index(truth[key]) for key in inside], np.intp)
        _, speakers = np.unique([*read_speakers(data, inside).values()], return_inverse=True)

        open_cavg = rejected = np.nan
        if outside and not set(outside).isdisjoint(scores.utterances):
            open_path = folder / "open_set" / path.name
            open_scores = read_scores(open_path) if open_path.exists() else scores
            known, unknown = (open_scores.for_utterances(keys, path) for keys in (inside, outside))
            open_cavg = open_set_cavg(known, labels, unknown)
            rejected = float((unknown <= 0).all(axis=1).mean())
        values = scores.for_utterances(inside, path)
        return cls(
            system,
            data.name,
            scores.languages,
            values,
            labels,
            speakers,
            len(outside),
            open_cavg,
            rejected,
        )

    @cached_property
    def figures(self) -> Figures:
        return evaluate(self.scores, self.labels)

    @cached_property
    def intervals(self) -> Floats:
        return intervals(self.scores, self.labels, self.speakers)

    @property
    def no_speech(self) -> int:
        return int(np.count_nonzero(~has_speech(self.scores)))


def read_speakers(data: Path, utterances: Iterable[str]) -> dict[str, str]:
    """An utterance that no utt2spk names is a speaker of its own."""
    table = read_table(data / "utt2spk", one_word) if (data / "utt2spk").exists() else {}
    return {key: table.get(key, key) for key in utterances}


def read_results(folders: Mapping[str, Path], tests: Sequence[Path]) -> list[Result]:
    return [
        Result.read(system, folder, data) for data in tests for system, folder in folders.items()
    ]


def by_test(results: Sequence[Result]) -> Iterator[tuple[str, list[Result]]]:
    for test in dict.fromkeys(result.test for result in results):
        yield test, [result for result in results if result.test == test]
