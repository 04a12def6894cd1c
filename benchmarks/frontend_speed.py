"""The front end's CPU time beside that of Kaldi's pitch, RAPT and Praat."""

import parselmouth
import pysptk

import pylid
from benchmarks.bench import Bench, Row, Tables, cpu_s, race_row


def tables(bench: Bench) -> Tables:
    yield "Front end, CPU seconds", [_program(bench), *_python(bench)]


def _program(bench: Bench) -> Row:
    train, work = bench.corpus / "train", bench.work
    wav, segments = f"scp:{train / 'wav.scp'}", train / "segments"
    ours = ("pylid", "compute-pitch", f"--segments={segments}", wav, f"ark:{work / 'pitch.ark'}")
    bench.command_cpu_s(*ours)  # Compiles the kernels, if that has not been done.
    # Cutting the segments is left out of Kaldi's time, though it is part of ours.
    bench.command_cpu_s("extract-segments", wav, segments, f"ark:{work / 'wav.ark'}")
    kaldi_s = bench.command_cpu_s(
        "compute-kaldi-pitch-feats",
        "--sample-frequency=8000",
        f"ark:{work / 'wav.ark'}",
        f"ark:{work / 'pitch.ark'}",
    )
    (work / "wav.ark").unlink()
    what = "`pylid compute-pitch` on `train`, whole process"
    return race_row(what, bench.command_cpu_s(*ours), "`compute-kaldi-pitch-feats`", kaldi_s)


def _python(bench: Bench) -> list[Row]:
    clips = bench.clips
    loud = [32768 * clip for clip in clips]
    ours_s = cpu_s(lambda: [pylid.analyze(clip, 8000).nuclei for clip in clips])
    # RAPT is at its fastest with its own, narrower range of F0.
    rapt_s = cpu_s(lambda: [pysptk.rapt(clip, 8000, 80) for clip in loud])
    praat_s = cpu_s(lambda: [parselmouth.Sound(clip, 8000).to_pitch(0.01) for clip in clips], 1)
    what = f"`pylid.analyze` on {len(clips)} clips of 10 s"
    return [
        race_row(what, ours_s, "RAPT's pitch", rapt_s),
        race_row(what, ours_s, "Praat's pitch", praat_s),
    ]
