"""The experiments of Obuchi and Sato on the Common Voice benchmark, and the HMMs' speed."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from hmmlearn.hmm import GaussianHMM

from benchmarks.bench import RECIPE, Bench, Row, Tables, cpu_s, race_row, read_tsv
from pylid.hmm.models import moments_of
from pylid.hmm.training import Shape, cluster_start
from pylid.hmm.viterbi import search, unit_loop

PAPER_LANGUAGES = "english,japanese,mandarin"


def tables(bench: Bench) -> Tables:
    yield "The HMMs' parts, CPU seconds", [_viterbi(), *_mfcc(bench)]

    # The paper's three languages, with the default models and transcripts.
    work = bench.work / "three-languages"
    for name in ("train", "train_phones", "test_3s"):
        if not (work / name).exists():
            keep = f"--languages={PAPER_LANGUAGES}"
            bench.command_cpu_s(
                "pylid", "data-dir", "subset", keep, bench.corpus / name, work / name
            )
    exp, data = work / "exp", work / "data"
    sources = ("--train", work / "train", "--test", work / "test_3s")
    options = ("--work", work, "--systems", "combined_hmm", "--phones", work / "train_phones")
    bench.command_cpu_s(RECIPE / "run.sh", "--nj", "2", *options, *sources, "--stop-stage", "8")
    bench.command_cpu_s(
        *(RECIPE / "steps/obuchi_experiments.sh", "--nj", "2", "--snrs", "10"),
        *("--phones", data / "phones", exp, data / "train", data / "dev", data / "test_3s"),
    )
    figures = exp / "obuchi/figures"
    yield f"Accuracy in % on {PAPER_LANGUAGES}, by the number of 3 s windows", _accuracies(figures)
    spent: dict[str, float] = defaultdict(float)
    for line in read_tsv(figures / "time.tsv"):
        spent[line["domain"]] += float(line["CPU ms per second"])
    yield "Table 1: CPU ms per second of audio", [dict(spent)]


def _accuracies(figures: Path) -> list[Row]:
    rows: dict[tuple[str, str], Row] = {}
    for line in read_tsv(figures / "utterances.tsv"):
        row = rows.setdefault((line["panel"], line["system"]), {"features": line["panel"]})
        row["normalisation"] = line["system"]
        if line["utterances"] in ("1", "5"):
            row[f"{line['utterances']} × 3 s"] = line["accuracy"]
    for line in read_tsv(figures / "noise.tsv"):
        rows[line["panel"], line["system"]]["3 s, pink noise at 10 dB"] = line["accuracy"]
    return list(rows.values())


def _viterbi() -> Row:
    """The same 100 states and frames. hmmlearn takes the loop of units as one transition matrix."""
    frames = np.random.default_rng(0).standard_normal((3000, 9)).astype(np.float32)
    hmms, loop = cluster_start([frames], Shape(20, 5, 1, 1)), unit_loop(20)
    transitions = (np.eye(100) + np.eye(100, k=20)) / 2
    transitions[80:, :20] = 0.5 / 20
    peer = GaussianHMM(100, "diag")
    peer.n_features, peer.startprob_, peer.transmat_ = 9, (np.arange(100) < 20) / 20, transitions
    peer.means_, peer.covars_ = hmms.means.reshape(100, 9), hmms.variances.reshape(100, 9)
    ours_s = cpu_s(lambda: [search(hmms, moments_of(frames), loop).best_path() for _ in range(20)])
    peer_s = cpu_s(lambda: [peer.decode(frames) for _ in range(20)], 2)
    return race_row("best path, 10 minutes of frames", ours_s, "hmmlearn", peer_s)


def _mfcc(bench: Bench) -> list[Row]:
    train, cut = bench.corpus / "train", bench.work / "wav.ark"
    wav, rate = f"scp:{train / 'wav.scp'}", "--sample-frequency=8000"
    bench.command_cpu_s("extract-segments", wav, train / "segments", f"ark:{cut}")
    segments, output = f"--segments={train / 'segments'}", f"ark:{bench.work / 'mfcc.ark'}"
    ours_s = bench.command_cpu_s("pylid", "compute-mfcc", segments, wav, output)
    rows = [
        race_row(
            "`pylid compute-mfcc` on `train`",
            ours_s,
            f"`compute-mfcc-feats {dither}`",
            bench.command_cpu_s("compute-mfcc-feats", rate, dither, f"ark:{cut}", output),
        )
        for dither in ("--dither=1", "--dither=0")
    ]
    cut.unlink()
    return rows
