"""Reading and checking the archives that several programs take."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.attributes.tokens import Tokens, check_phrases, from_ids
from pylid.errors import PylidError, naming
from pylid.kaldi.archives import Wanted, as_int_vector, as_matrix, every_key, read_together
from pylid.kaldi.data_dir import read_languages
from pylid.kaldi.objects import Object
from pylid.kaldi.tables import one_word, read_table
from pylid.sampling import Sample

MAX_TRAINING_SYLLABLES = 500_000


def checked_contours(pitch: Object, energy: Object) -> tuple[Floats, Floats]:
    pitch, energy = as_matrix(pitch, 3, "the pitch"), as_matrix(energy, 2, "the energy")
    if len(pitch) != len(energy):
        raise PylidError(
            f"the pitch has {len(pitch)} frames and the energy {len(energy)}; make them together"
        )
    pitch[:, 2] = np.rint(pitch[:, 2])  # Compression blurs the flags.
    if (pitch[:, 1] <= 0).any() or ((pitch[:, 2] != 0) & (pitch[:, 2] != 1)).any():
        raise PylidError(
            "the pitch must be (correlation, F0 above 0, voiced 0/1), as compute-pitch's"
        )
    return pitch, energy


def read_attributes(
    rspecifier: str, phrases_rspecifier: str | None, columns: int, wanted: Wanted = every_key
) -> Iterator[tuple[str, tuple[Floats, Ints]]]:
    """Each matrix with its phrase numbers; without those, an utterance is one phrase."""
    others = [phrases_rspecifier] if phrases_rspecifier else []
    for key, (array, *given) in read_together(rspecifier, *others, wanted=wanted):
        with naming(f"{rspecifier}: {key}"):
            matrix = as_matrix(array, columns, "the matrix")
            phrases = (
                as_int_vector(given[0], "phrases") if given else np.zeros(len(matrix), np.int32)
            )
            check_phrases(phrases, len(matrix))
        yield key, (matrix, phrases)


def read_tokens(
    rspecifier: str, num_attributes: int, wanted: Wanted = every_key
) -> Iterator[tuple[str, Tokens]]:
    for key, (ids,) in read_together(rspecifier, wanted=wanted):
        with naming(f"{rspecifier}: {key}"):
            tokens = from_ids(as_int_vector(ids, "the entry"), num_attributes)
        yield key, tokens


def training_sample[Item](
    read: Callable[[Wanted], Iterable[tuple[str, Item]]],
    utt2lang: Path,
    count_syllables: Callable[[Item], int],
) -> tuple[dict[str, Item], list[str]]:
    """The labelled utterances with speech, up to a cap, and the language of each."""
    languages = read_languages(utt2lang)
    if len(set(languages.values())) < 2:
        raise PylidError(f"{utt2lang} must name two languages or more")
    drawn = Sample(count_syllables, MAX_TRAINING_SYLLABLES, languages)
    sample = drawn.take(read(drawn.wants))
    labels = [languages[key] for key in sample]
    if silent := sorted(set(languages.values()) - set(labels)):
        raise PylidError(
            f"no syllable was found in any training utterance of {', '.join(silent)}; check that "
            f"audio, or remove the language from {utt2lang}"
        )
    return sample, labels


def speakers_of(utterances: Collection[str], data: Path) -> list[str]:
    speakers = read_table(data / "utt2spk", one_word)
    if missing := [key for key in utterances if key not in speakers]:
        raise PylidError(f"{data / 'utt2spk'}: no line for '{missing[0]}'; add it")
    return [speakers[key] for key in utterances]
