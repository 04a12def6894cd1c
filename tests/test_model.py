"""A trained model on new audio: `run.sh --model`, identify, inspect and the Python API."""

import csv
import doctest
import json
import os
import pty
import shutil
import subprocess
import termios

import numpy as np
import pytest
import soundfile
from support import PYLID, ROOT, pylid, recipe, results, speak, write_files

import pylid as api
from pylid.backend.fusion import detection_ratios
from pylid.backend.scores import read_scores
from pylid.kaldi.data_dir import read_data_dir

RISING = speak("rising", 6, seed=99)


@pytest.fixture(scope="module")
def folder(trained, tmp_path_factory):
    return shutil.copytree(trained / "exp/model", tmp_path_factory.mktemp("elsewhere") / "model")


@pytest.fixture(scope="module")
def model(folder):
    return api.load_model(folder)


def identify(folder, *words, **options):
    done = pylid("identify", "--format=json", folder, *words, **options)
    return [json.loads(line) for line in done.text.splitlines()], done.errors


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_the_model_holds_no_pickle_and_no_path(trained, folder):
    for path, content in contents(folder).items():
        assert os.fsencode(trained.parent) not in content
        if path.suffix == ".npy":
            np.load(path, allow_pickle=False)
        else:
            content.decode()


def test_the_recipe_identify_and_python_agree(trained, folder, model):
    test = read_data_dir(trained / "data/test")
    for system in model.systems:
        expected = read_scores(trained / f"exp/{system}/scores/test.txt")
        answers, _ = identify(folder, f"--system={system}", trained / "data/test")
        assert tuple(answer["id"] for answer in answers) == expected.utterances
        shares = np.array(
            [[answer["probabilities"][x] for x in expected.languages] for answer in answers]
        )
        np.testing.assert_allclose(detection_ratios(np.log(shares)), expected.values, atol=2e-3)
        audio = soundfile.read(test.recordings[answers[0]["id"]])
        assert model.identify(*audio, system=system).probabilities == pytest.approx(
            answers[0]["probabilities"]
        )


def test_a_model_alone_gives_the_scores_of_a_full_run(trained, folder, model, corpus, tmp_path):
    before = contents(folder)
    write_files(tmp_path / "bare", wav_scp=(trained / "data/test/wav.scp").read_text())
    work = tmp_path / "work"
    recipe(work, "--nj", 2, "--model", folder, "--test", "bare", cwd=tmp_path)
    assert not (work / "exp/results.tsv").exists()
    recipe(work, "--nj", 1, "--model", folder, "--test", corpus / "test")
    for system in model.systems:
        expected = read_scores(trained / f"exp/{system}/scores/test.txt")
        for name in ("bare", "test"):
            found = read_scores(work / f"exp/{system}/scores/{name}.txt")
            assert found.utterances == expected.utterances
            np.testing.assert_allclose(found.values, expected.values, atol=2e-3)
    assert results(work).keys() == results(trained).keys()
    assert contents(folder) == before


def test_scoring_in_the_training_folder_leaves_its_results(trained, corpus, tmp_path):
    for name in ("data/train", "data/local", "exp/fusion", "exp/model"):
        shutil.copytree(trained / name, tmp_path / name)
    shutil.copy(trained / "exp/results.tsv", tmp_path / "exp")
    before = contents(tmp_path)
    shutil.copytree(corpus / "test/rising/s6", tmp_path / "test")
    shutil.copytree(corpus / "test/level", tmp_path / "new/level")
    recipe(tmp_path, "--nj", 1, "--model", "exp/model", "--test", "test new", cwd=tmp_path)
    assert before.items() <= contents(tmp_path).items()
    assert len(read_scores(tmp_path / "exp/fusion/scores/new.txt").utterances) == 4
    assert (
        len(read_scores(tmp_path / "exp/scored/test+new/systems/fusion/scores/test.txt").utterances)
        == 2
    )


@pytest.mark.parametrize("weights", [(), ("--outside-weights", "0.1,0.9")])
def test_an_outside_system_joins_the_recipe(trained, corpus, tmp_path, weights):
    for name in ("test",) if weights else ("dev", "test"):
        shutil.copy(trained / f"exp/attributes/raw/{name}.txt", tmp_path)
    data = (
        "--train",
        corpus / "train",
        "--test",
        corpus / "test",
        "--systems",
        "attributes",
        "--nj",
        1,
    )
    work = tmp_path.parent / "with_outside"
    recipe(work, *data, "--outside", f"peer={tmp_path}", *weights)
    assert results(work)["peer+prosody", "test"]["accuracy"] == "100.00"
    fusion = json.loads((work / "exp/peer+prosody/scores/fusion.json").read_text())
    assert (fusion["weights"] == [0.1, 0.9]) == bool(weights)
    assert "peer" not in " ".join(api.load_model(work / "exp/model").systems)


def test_identify_takes_files_folders_and_standard_input_and_outlives_bad_ones(folder, tmp_path):
    (tmp_path / "in").mkdir()
    soundfile.write(tmp_path / "in/b.flac", speak("falling", 6, rate_hz=22050), 22050)
    soundfile.write(tmp_path / "touch x |", RISING, 8000, format="WAV")
    soundfile.write(tmp_path / "call.wav", np.column_stack([RISING, 0 * RISING]), 8000)
    soundfile.write(tmp_path / "tiny.wav", np.zeros(3), 8000)
    (tmp_path / "in/a.wav").write_text("not audio")
    names = ("./touch x |", "gone.wav", "in", "-", "call.wav", "tiny.wav")
    audio = (tmp_path / "touch x |").read_bytes()
    answers, errors = identify(folder, *names, cwd=tmp_path, stdin=audio, ok=False)
    assert [(answer["id"], answer["language"]) for answer in answers] == [
        ("./touch x |", "rising"),
        ("in/b.flac", "falling"),
        ("-", "rising"),
        ("call.wav", "rising"),
        ("call.wav", None),
        ("tiny.wav", None),
    ]
    assert answers[-1] == {
        "id": "tiny.wav",
        "language": None,
        "probabilities": {},
        "speech_seconds": 0,
    }
    assert [line.split(": ")[2] for line in errors.splitlines()] == ["gone.wav", "in/a.wav"]
    assert not (tmp_path / "x").exists()

    assert pylid("identify", folder, "tiny.wav", cwd=tmp_path).text == "tiny.wav: no speech\n"
    options = ("--format=tsv", "--pool", "--languages=level,rising")
    table = pylid("identify", folder, *options, "call.wav", "tiny.wav", cwd=tmp_path).text
    (row,) = csv.DictReader(table.splitlines(), delimiter="\t")
    assert row["language"] == "rising"
    assert float(row["level"]) + float(row["rising"]) == pytest.approx(1, abs=1e-5)


def test_progress_shows_on_a_terminal(folder, corpus):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    subprocess.run([PYLID, "identify", folder, corpus / "test/level"], stderr=theirs, check=True)
    os.set_blocking(ours, False)
    assert b"utterances" in os.read(ours, 4096)


@pytest.mark.parametrize("lead", ["silence", "ring tone"])
def test_what_comes_before_the_speech_is_ignored(model, lead):
    times_s = np.arange(40 * 8000) / 8000
    ring = (
        0.1
        * (np.sin(2 * np.pi * 440 * times_s) + np.sin(2 * np.pi * 480 * times_s))
        * (times_s % 6 < 2)
    )
    alone, after = (
        model.identify(x, 8000) for x in (RISING, np.append(ring * (lead != "silence"), RISING))
    )
    assert after.speech_seconds == pytest.approx(alone.speech_seconds, abs=0.2)
    assert after.probabilities == pytest.approx(alone.probabilities, abs=0.02)


def test_level_and_offset_hardly_matter(model):
    expected = model.identify(RISING[:12000], 8000).probabilities
    assert model.identify(0.03 * RISING[:12000] + 0.1, 8000).probabilities == pytest.approx(
        expected, abs=0.02
    )


def test_pooling_adds_confidence(model):
    short = RISING[:8000]
    one, pooled = (
        model.identify(short, 8000),
        model.identify_pooled([short, np.zeros(9), short], 8000),
    )
    assert pooled.speech_seconds == pytest.approx(2 * one.speech_seconds)
    assert pooled.probabilities[one.language] > one.probabilities[one.language]


def test_a_language_that_is_no_candidate_is_other(model):
    assert model.identify(RISING, 8000, open_set=True).language == "rising"
    found = model.identify(RISING, 8000, open_set=True, languages=["level", "falling"])
    assert found.language == "(other)"
    assert sum(found.probabilities.values()) == pytest.approx(1)
    with pytest.raises(api.PylidError, match="falling, level, rising"):
        model.identify(RISING, 8000, languages=["tamil"])


def test_an_unknown_version_gets_a_plain_message(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "model")
    (copy / "format_version").write_text("99\n")
    assert "format version 99" in identify(copy, "a.wav", ok=False)[1]
    assert "not a model" in identify(tmp_path, "a.wav", ok=False)[1]


@pytest.mark.parametrize(
    "damage", [lambda x: None, lambda x: x[: len(x) // 2], lambda x: b"\xff" * 9]
)
def test_any_damaged_file_gets_a_plain_message(folder, tmp_path, damage):
    copy = shutil.copytree(folder, tmp_path / "model")
    systems = api.load_model(copy).systems
    for path, content in contents(copy).items():
        if path.name.startswith(".") or (path.name, damage(content)) == ("format_version", b"1"):
            continue
        path.unlink()
        if damage(content) is not None:
            path.write_bytes(damage(content))
        with pytest.raises(api.PylidError, match="model"):
            api.load_model(copy).listen(RISING, 8000, systems)
        path.write_bytes(content)


def test_inspect_writes_what_praat_and_a_spreadsheet_read(folder, tmp_path):
    soundfile.write(tmp_path / "a.wav", np.append(np.zeros(8000), RISING), 8000, "FLOAT")
    outputs = ("--plot=a.png", "--textgrid=a.TextGrid", "--csv=a.csv")
    pylid("inspect", *outputs, f"--model={folder}", "--start=1", "a.wav", cwd=tmp_path)
    speech = api.analyze(RISING, 8000)
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    np.testing.assert_allclose([float(row["nucleus_s"]) for row in rows], speech.nuclei + 1)
    table = [[row[name] for name in api.ATTRIBUTE_NAMES] for row in rows]
    np.testing.assert_array_equal(np.array(table, np.float32), speech.attributes)

    parselmouth = pytest.importorskip("parselmouth")
    grid, call = parselmouth.read(str(tmp_path / "a.TextGrid")), parselmouth.praat.call
    last_tier = call(grid, "Get number of tiers")
    for number, row in enumerate(rows, 1):
        time_s = call(grid, "Get time of point", last_tier, number)
        assert time_s == pytest.approx(float(row["nucleus_s"]))
        for tier, column in ((1, "phrase"), (2, "syllable")):
            interval = call(grid, "Get interval at time", tier, time_s)
            assert call(grid, "Get label of interval", tier, interval) == row[column]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_examples_in_the_python_manual(trained, corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "exp").symlink_to(trained / "exp")
    (tmp_path / "corpus").symlink_to(corpus)
    soundfile.write("a.wav", RISING, 8000)
    outcome = doctest.testfile(
        str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8"
    )
    assert outcome.attempted > 10
    assert outcome.failed == 0
