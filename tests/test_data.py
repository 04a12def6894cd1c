import re
from collections import Counter

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from support import speak, write_files

from pylid import PylidError
from pylid.corpora.clips import build_data_dir
from pylid.corpora.demo import VOICES, prepare_demo
from pylid.corpora.folders import language_clips
from pylid.corpora.holdout import choose_dev, cut_into_pieces
from pylid.corpora.sources import compare_with_training
from pylid.kaldi.data_dir import DataDir, Segment, read_data_dir, write_data_dir
from pylid.sampling import Sample

CLEAN = {
    "wav_scp": "r1 sox a.flac -t wav - |\nr2 b c.wav\n",
    "segments": "u1 r1 0 1.5\nu2 r2 0.25 -1 1\n",
    "utt2spk": "u1 s1\nu2 s2\n",
    "utt2lang": "u1 tamil\nu2 farsi\n",
}


def made_up(speakers_by_language, utterances=3, seconds=12):
    data = DataDir({}, {}, {}, {})
    for language, speakers in speakers_by_language.items():
        for speaker in speakers:
            for number in range(utterances):
                key = f"{speaker}-{language}-{number}"
                data.recordings[key] = f"{key}.wav"
                data.segments[key] = Segment(key, 0, seconds)
                data.speakers[key], data.languages[key] = speaker, language
    return data


@given(
    st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
    st.sampled_from([" ", "\t", "  "]),
    st.booleans(),
)
def test_tables_as_people_save_them(tmp_path_factory, newline, gap, marked):
    def untidy(text):
        lines = [line.replace(" ", gap, 1) for line in reversed(text.splitlines())]
        return "\ufeff" * marked + newline.join(lines)

    root = tmp_path_factory.getbasetemp()
    clean = read_data_dir(write_files(root / "clean", **CLEAN))
    assert clean.segments["u2"] == Segment("r2", 0.25, -1, 1)
    untidied = {name: untidy(text) for name, text in CLEAN.items()}
    assert read_data_dir(write_files(root / "untidy", **untidied)) == clean


@pytest.mark.parametrize(
    ("table", "text", "message"),
    [
        ("utt2lang", "u1 tamil\nu2 Tamil\n", "utt2lang:2: u2: 'Tamil' was spelt 'tamil'"),
        ("utt2lang", "u1 a\nu2 b\nu1 c\n", "utt2lang:3: 'u1' is given twice, as 'a' and as 'c'"),
        ("utt2lang", "u1 a\nu2\n", "utt2lang:2: 'u2' has no value"),
        ("utt2lang", "u1 a\n", "utt2lang: no line for 'u2'"),
        ("utt2spk", "u1 a\nu2 b\nu3 c\n", "utt2spk: 'u3' has no audio"),
        ("utt2spk", "u1 a b\n", "utt2spk:1: u1: expected one word"),
        ("segments", "u1 r1 0,5 1\n", "segments:1: u1: expected 'recording start end"),
        ("segments", "u1 r1 2 1\n", "segments:1: u1: the times 2 and 1"),
        ("segments", "u1 r1 nan 1\n", "segments:1: u1: the times nan and 1"),
        ("segments", "u1 r9 0 1\n", "segments:1: u1: the recording 'r9' is not in wav.scp"),
    ],
)
def test_malformed_tables_are_named(tmp_path, table, text, message):
    with pytest.raises(PylidError, match=re.escape(message)):
        read_data_dir(write_files(tmp_path, **CLEAN | {table: text}))


def test_folders_give_ids_that_sort_as_kaldi_requires(tmp_path):
    speech = speak("level", 0.5)
    files = {
        "Swiss German/1/2.wav": speech,
        "Swiss German/13/1.WAV": speech,
        "Swiss German/1-a/a;b $(c).flac": speech,
        "tamil/twice.wav": np.column_stack([speech, speech]),
        "tamil/call.wav": np.column_stack([speech, speech[::-1]]),
        "tamil/._hidden.wav": speech,
    }
    for name, samples in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(tmp_path / "in" / name, samples, 8000)
    data = build_data_dir(language_clips(tmp_path / "in"))
    assert Counter(data.languages.values()) == {"Swiss_German": 3, "tamil": 3}
    assert len(set(data.speakers.values())) == 5
    write_data_dir(tmp_path / "out", data)
    assert read_data_dir(tmp_path / "out") == data
    pairs = [line.split() for line in (tmp_path / "out/utt2spk").read_bytes().splitlines()]
    assert pairs == sorted(pairs) == sorted(pairs, key=lambda pair: pair[::-1])


@given(st.lists(st.sets(st.integers(0, 30), min_size=8), min_size=2, max_size=3))
def test_dev_speakers_never_train_even_if_they_speak_several_languages(speakers):
    data = made_up({f"l{n}": [f"s{s}" for s in group] for n, group in enumerate(speakers)})
    dev, warnings = choose_dev(data)
    held, kept = data.subset(dev), data.subset(data.segments.keys() - dev)
    assert (
        set(held.languages.values()) == set(kept.languages.values()) == set(data.languages.values())
    )
    assert set(held.speakers.values()).isdisjoint(kept.speakers.values()) == (not warnings)


def test_a_language_with_few_speakers_holds_out_recordings():
    data = made_up({"big": [f"s{n}" for n in range(20)], "small": ["only"]}, utterances=10)
    dev, (warning,) = choose_dev(data)
    assert Counter(data.languages[key] for key in dev) == {"big": 30, "small": 2}
    assert "in small; recordings are held out" in warning


@pytest.mark.parametrize(
    ("seconds", "lengths"),
    [(2, {2: 1}), (8, {3: 2, 8: 1}), (10, {3: 3, 10: 1}), (31, {3: 10, 10: 3, 30: 1})],
)
def test_dev_pieces(seconds, lengths):
    pieces = cut_into_pieces(made_up({"a": ["s"]}, 1, seconds), None).segments.values()
    assert Counter(piece.end_s - piece.start_s for piece in pieces) == lengths


def test_a_test_set_is_compared_with_training():
    training = made_up({"a": ["s1"], "b": ["s2"]})
    assert compare_with_training(made_up({"a": ["s3"]}), "t", training) == []
    unknown, shared = compare_with_training(made_up({"c": ["s2"]}), "t", training)
    assert "no training data for c" in unknown
    assert "such as s2" in shared
    with pytest.raises(PylidError, match="one spelling"):
        compare_with_training(made_up({"A": ["s3"]}), "t", training)


@given(st.permutations(range(30)))
def test_a_capped_sample_ignores_order_and_spares_small_languages(order):
    languages = {str(n): "small" if n < 3 else "big" for n in range(30)}

    def sample(numbers):
        return Sample(int, 100, languages).take((str(n), n + 1) for n in numbers)

    assert sample(order) == sample(range(30))
    asking = Sample(int, 100, languages)
    assert asking.take((str(n), n + 1) for n in order if asking.wants(str(n))) == sample(order)
    assert sum(map(asking.wants, [*languages, "unlabelled"])) == len(sample(order))
    assert {"0", "1", "2"} < sample(order).keys()
    assert 50 <= sum(sample(order).values()) - 6 < 80


def test_the_demo_splits_by_prompt_and_drops_what_is_not_speech(tmp_path):
    for package in VOICES:
        folder = tmp_path / package / "usr/share/asterisk/sounds/voice"
        (folder / "silence").mkdir(parents=True)
        # Each prompt is a constant, by which it can be found again.
        prompts = {f"p{n}": n for n in range(1, 41)} | {"beep": 99, "silence/1": 99}
        for name, value in prompts.items():
            soundfile.write(folder / f"{name}.wav", np.full(24000, value, np.int16), 8000)
    prepare_demo(tmp_path, tmp_path / "out")
    heard = {}
    for name in ("train", "same_voices", "other_voices"):
        recordings = read_data_dir(tmp_path / "out" / name).recordings.values()
        pieces = [soundfile.read(path, dtype="int16")[0] for path in recordings]
        assert {len(piece) for piece in pieces} == {72000}
        heard[name] = set(np.concatenate(pieces).tolist())
        assert 99 not in heard[name]
    assert heard["train"].isdisjoint(heard["same_voices"])
