"""Score files: a line `language utterance score` for every pair."""

import logging
import math
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pylid.arrays import Bools, Floats
from pylid.errors import PylidError
from pylid.files import numbered_lines, write_lines
from pylid.kaldi.archives import read_archive
from pylid.kaldi.tables import read_symbols, read_table


@dataclass(frozen=True)
class Scores:
    """`values` is utterances × languages. A row of zeros stands for no usable speech."""

    languages: tuple[str, ...]
    utterances: tuple[str, ...]
    values: Floats

    def for_utterances(self, utterances: Sequence[str], name: object) -> Floats:
        """The rows of these utterances, which must all be there. `name` is for the message."""
        rows = {key: row for row, key in enumerate(self.utterances)}
        if missing := [key for key in utterances if key not in rows]:
            raise PylidError(
                f"{name} has no scores for '{missing[0]}' ({len(missing)} missing in all); "
                "score every utterance, with 0 throughout where that is impossible"
            )
        return self.values[[rows[key] for key in utterances]]

    def matching(
        self, languages: tuple[str, ...], utterances: tuple[str, ...], name: object
    ) -> Scores:
        """These languages and utterances, found by name. An utterance that is missing scores 0."""
        if absent := [language for language in languages if language not in self.languages]:
            raise PylidError(
                f"{name} has no scores for {', '.join(absent)}, only for "
                f"{', '.join(self.languages)}; name the languages alike"
            )
        rows = {key: row for row, key in enumerate(self.utterances)}
        found = np.array([rows.get(key, -1) for key in utterances])
        if (found < 0).any():
            if self.utterances and (found < 0).all():
                raise PylidError(
                    f"{name} scores other utterances, such as '{self.utterances[0]}' where "
                    f"'{utterances[0]}' is expected; score the same data directory"
                )
            logging.warning(
                "warning: %s lacks %d utterances, which score 0", name, (found < 0).sum()
            )
        padded = np.vstack([self.values, np.zeros(len(self.languages))])
        columns = [self.languages.index(language) for language in languages]
        return Scores(languages, utterances, padded[found][:, columns])


def has_speech(values: Floats) -> Bools:
    return np.asarray(values.any(axis=-1))


def read_scores(path: Path) -> Scores:
    """Languages and utterances come back sorted, whatever the order of the lines."""
    table: dict[str, dict[str, float]] = defaultdict(dict)
    with path.open("rb") as stream:
        for number, line in numbered_lines(stream, path):
            try:
                language, utterance, text = line.split()
                score = float(text)
            except ValueError:
                raise PylidError(
                    f"{path}:{number}: expected 'language utterance score', as in 'tamil u1 -0.5', "
                    f"found '{line}'"
                ) from None
            if not math.isfinite(score):
                raise PylidError(f"{path}:{number}: the score is {text}; give a finite number")
            if table[language].setdefault(sys.intern(utterance), score) != score:
                raise PylidError(
                    f"{path}:{number}: a second score for {language} {utterance}; keep one"
                )
    languages, utterances = tuple(sorted(table)), tuple(sorted(set().union(*table.values())))
    if len(languages) < 2:
        raise PylidError(f"{path} must hold scores for two languages or more")
    values = np.empty((len(utterances), len(languages)))
    for column, language in zip(values.T, languages, strict=True):
        try:
            column[:] = [table[language][key] for key in utterances]
        except KeyError as key:
            raise PylidError(
                f"{path} has no line for '{language} {key.args[0]}'; score every pair"
            ) from None
    return Scores(languages, utterances, values)


def read_score_vectors(rspecifier: str, language_table: Path) -> Scores:
    """An archive of one vector an utterance, whose columns a table `language index` names."""
    languages = tuple(read_symbols(language_table))
    vectors = {}
    for key, vector in read_archive(rspecifier):
        if key in vectors or vector.shape != (len(languages),):
            raise PylidError(
                f"{rspecifier}: {key}: expected one vector, with a score for each of the "
                f"{len(languages)} languages of {language_table}"
            )
        vectors[key] = vector
    values = np.array(list(vectors.values()), np.float64).reshape(len(vectors), len(languages))
    return Scores(languages, tuple(vectors), values)


def read_speech_s(path: Path) -> dict[str, float]:
    """Lines `utterance seconds`: the amount of speech behind each row of scores."""

    def parse(text: str) -> float:
        if not 0 <= float(text) < math.inf:
            raise ValueError(f"'{text}' is not a duration in seconds")
        return float(text)

    return read_table(path, parse)


def write_scores(path: Path, scores: Scores) -> None:
    write_lines(
        path,
        (
            f"{language} {utterance} {score:.7g}"
            for language, column in zip(scores.languages, scores.values.T, strict=True)
            for utterance, score in zip(scores.utterances, column.tolist(), strict=True)
        ),
    )
