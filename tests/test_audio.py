import numpy as np
import pytest
import soundfile
from support import pylid, run, speak, write_files

import pylid as api
from pylid.kaldi.archives import read_archive
from pylid.kaldi.waves import read_utterances

SPEECH = speak("rising", 2)


def read(folder, rate_hz=8000, **tables):
    write_files(folder, **tables)
    skipped = {}
    segments = folder / "segments" if "segments" in tables else None
    found = read_utterances(f"scp:{folder}/wav.scp", segments, rate_hz, skipped.__setitem__)
    return dict(found), skipped


@pytest.fixture
def wav(tmp_path):
    soundfile.write(tmp_path / "a.wav", SPEECH, 8000)
    return tmp_path / "a.wav"


@pytest.mark.parametrize(
    ("container", "coding", "tolerance"),
    [
        ("WAV", "PCM_16", 1e-4),
        ("WAV", "PCM_24", 1e-6),
        ("WAV", "FLOAT", 0),
        ("WAV", "ULAW", 0.01),
        ("WAV", "ALAW", 0.01),
        ("WAV", "GSM610", 0.2),
        ("NIST", "ULAW", 0.01),
        ("FLAC", "PCM_16", 1e-4),
        ("OGG", "VORBIS", 0.05),
        ("MP3", "MPEG_LAYER_III", 0.05),
    ],
)
def test_audio_is_decoded_by_content(tmp_path, container, coding, tolerance):
    soundfile.write(tmp_path / "a.raw", SPEECH, 8000, coding, format=container)
    tables = f"file {tmp_path}/a.raw\npipe cat {tmp_path}/a.raw |\n"
    found, _ = read(tmp_path, wav_scp=tables, segments="f file 0.5 1.5\np pipe 0.5 1.5\n")
    for key in "fp":
        np.testing.assert_allclose(found[key], SPEECH[4000:12000], atol=tolerance)


def test_segments_hold_kaldis_samples(kaldi, tmp_path, wav):
    segments = "a r 0.12345 0.99994\nb r 1 -1\nc r 1.5 2.3\n"
    ours, _ = read(tmp_path, wav_scp=f"r {wav}\n", segments=segments)
    run(
        "extract-segments",
        "scp:wav.scp",
        "segments",
        f"ark,scp:{tmp_path}/k.ark,k.scp",
        cwd=tmp_path,
    )
    for source in (f"ark:{tmp_path}/k.ark", f"scp:{tmp_path}/k.scp"):
        theirs = dict(read_utterances(source, None, 8000, None))
        assert list(theirs) == list(ours) == ["a", "b", "c"]
        for key in ours:
            np.testing.assert_array_equal(ours[key], theirs[key])


@pytest.mark.parametrize("from_hz", [6000, 11025, 44100])
@pytest.mark.parametrize("to_hz", [8000, 16000])
def test_any_rate_is_resampled(tmp_path, from_hz, to_hz):
    def tone(rate_hz):
        return 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate_hz) / rate_hz)

    soundfile.write(tmp_path / "a.wav", tone(from_hz), from_hz)
    found, _ = read(tmp_path, to_hz, wav_scp=f"a {tmp_path}/a.wav\n")
    np.testing.assert_allclose(found["a"][500:-500], tone(to_hz)[500:-500], atol=1e-3)


def test_a_pipe_runs_once_and_may_warn(tmp_path, wav):
    command = f"echo x >>{tmp_path}/runs; echo careful >&2; cat {wav} |"
    segments = "".join(f"u{n} r {n / 10} {n / 10 + 0.2}\n" for n in range(15))
    found, _ = read(tmp_path, wav_scp=f"r {command}\n", segments=segments)
    assert len(found) == 15
    assert (tmp_path / "runs").read_text() == "x\n"


@pytest.mark.parametrize("size", [b"\0\0\0\0", b"\xff\xff\xff\xff", b"\x00\xf0\xff\x7f"])
def test_an_unknown_length_means_to_the_end(tmp_path, wav, size):
    content = wav.read_bytes()
    wav.write_bytes(content[:40] + size + content[44:])
    found, _ = read(tmp_path, wav_scp=f"file {wav}\npipe cat {wav} |\n")
    assert len(found["file"]) == len(found["pipe"]) == len(SPEECH)


def test_a_pipe_may_overestimate_its_length_as_sox_does_for_mp3(tmp_path, wav):
    content = wav.read_bytes()
    wav.write_bytes(content[:40] + (len(content) + 1152).to_bytes(4, "little") + content[44:])
    found, skipped = read(tmp_path, wav_scp=f"file {wav}\npipe cat {wav} |\n")
    assert len(found["pipe"]) == len(SPEECH)
    assert "truncated" in skipped["file"]


def test_a_cut_file_is_refused_through_a_pipe_too(tmp_path, wav):
    _, skipped = read(tmp_path, wav_scp=f"whole {wav}\ncut head -c 9000 {wav} |\n")
    assert list(skipped) == ["cut"]
    assert "truncated" in skipped["cut"]


def test_bad_audio_is_skipped_with_its_reason(tmp_path, wav):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "cut.wav").write_bytes(wav.read_bytes()[:9000])
    (tmp_path / "text.wav").write_text("hello")
    soundfile.write(tmp_path / "nan.wav", [0, np.nan], 8000, "FLOAT")
    names = ["a", "empty", "cut", "text", "nan"]
    recordings = "".join(f"{name} {tmp_path}/{name}.wav\n" for name in names)
    found, skipped = read(
        tmp_path,
        wav_scp=recordings + f"half head -c 9000 {wav}; exit 7 |\n",
        segments="".join(f"{name} {name} 0 -1\n" for name in [*names, "half"]) + "late a 1 9\n",
    )
    assert list(found) == ["a"]
    reasons = {
        "empty": "empty",
        "cut": "truncated",
        "text": "decode",
        "nan": "NaN",
        "half": "status 7",
        "late": "past",
    }
    assert skipped.keys() == reasons.keys()
    assert all(reasons[key] in skipped[key] for key in reasons)


def test_stereo_needs_a_channel(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.column_stack([0 * SPEECH, SPEECH]), 8000, "FLOAT")
    found, _ = read(tmp_path, wav_scp=f"r {tmp_path}/a.wav\n", segments="u r 0 2 1\n")
    np.testing.assert_array_equal(found["u"], SPEECH)
    done = pylid("compute-pitch", "scp:wav.scp", "ark:-", cwd=tmp_path, ok=False)
    assert "'r r 0 -1 0'" in done.errors


def test_the_program_stops_on_a_missing_file_or_much_bad_audio(tmp_path, wav):
    command = ("compute-pitch", "scp:wav.scp", "ark:out.ark")
    write_files(tmp_path, wav_scp="a a.wav\nb gone.wav\n")
    assert (
        "wav.scp: b: there is no file 'gone.wav'" in pylid(*command, cwd=tmp_path, ok=False).errors
    )
    write_files(tmp_path, wav_scp="a a.wav\nb a.wav |\n")
    assert "1 of 2 utterances" in pylid(*command, cwd=tmp_path, ok=False).errors
    assert not (tmp_path / "out.ark").exists()
    write_files(tmp_path, wav_scp="b false |\n" + "".join(f"a{n} a.wav\n" for n in range(20)))
    assert "skipped b" in pylid(*command, cwd=tmp_path).errors
    assert len(list(read_archive(f"ark:{tmp_path}/out.ark"))) == 20


def test_the_program_and_python_agree_and_kaldi_takes_the_pitch(kaldi, tmp_path):
    soundfile.write(tmp_path / "a.wav", speak("rising", 2, rate_hz=16000), 16000)
    write_files(
        tmp_path, wav_scp="a a.wav\n", conf="--sample_frequency=16000 # wide\n--max-f0=99\n"
    )
    pylid(
        "compute-pitch", "--config=conf", "--max-f0=400", "scp:wav.scp", "ark:p.ark", cwd=tmp_path
    )
    ((_, pitch),) = read_archive(f"ark:{tmp_path}/p.ark")
    settings = api.FrontendSettings(16000, max_f0_hz=400)
    speech = api.analyze(*soundfile.read(tmp_path / "a.wav"), settings)
    np.testing.assert_array_equal(speech.pitch, pitch)
    pasted = run(
        "paste-feats",
        "ark:compute-mfcc-feats scp:wav.scp ark:- |",
        "ark:select-feats 0-1 ark:p.ark ark:- | process-kaldi-pitch-feats ark:- ark:- |",
        "ark:both.ark",
        cwd=tmp_path,
    )
    ((_, both),) = read_archive(f"ark:{tmp_path}/both.ark")
    assert both.shape == (198, 16), pasted.errors


@pytest.mark.parametrize("rate_hz", [8000, 22050])
def test_analyze(rate_hz):
    speech = api.analyze(speak("level", 3, f0_hz=200, rate_hz=rate_hz), rate_hz)
    assert speech.times[:2] == pytest.approx([0.0125, 0.0225])
    assert len(speech.times) == len(speech.f0) == 298
    assert np.median(speech.f0[speech.f0 > 0]) == pytest.approx(200, rel=0.05)
    assert np.median(np.diff(speech.nuclei)) == pytest.approx(0.23, abs=0.04)


@pytest.mark.parametrize("length", [0, 100, 16000])
def test_analyze_on_silence(length):
    speech = api.analyze(np.zeros(length), 8000)
    assert not speech.f0.any()
    assert len(speech.nuclei) == 0


@pytest.mark.parametrize(
    ("samples", "rate", "message"),
    [
        (np.zeros((9, 2)), 8000, "mono"),
        (np.zeros(9, np.int16), 8000, "floats"),
        (np.full(9, np.inf), 8000, "infinite"),
        (np.zeros(9), 16, "in Hz"),
    ],
)
def test_analyze_refuses(samples, rate, message):
    with pytest.raises(api.PylidError, match=message):
        api.analyze(samples, rate)
