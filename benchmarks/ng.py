"""The experiments of Ng et al. on the Common Voice benchmark, and the speed of the analysis."""

from pathlib import Path

import numpy as np
from sklearn.metrics import mutual_info_score

from benchmarks.bench import Bench, Row, Tables, cpu_s, read_tsv
from pylid.attributes.information import Guessing
from pylid.attributes.names import ATTRIBUTE_NAMES
from pylid.cli.common.inputs import read_tokens
from pylid.kaldi.data_dir import read_languages

SAMPLED_CALLS = 100


def tables(bench: Bench) -> Tables:
    exp, _ = bench.recipe("attributes", "--systems", "attributes")
    options = ("--systems", "attributes", "--stage", "11", "--experiments", "true")
    experiments_s = bench.run_recipe(exp.parent, *options).cpu_s
    sets: dict[str, Row] = {}
    for line in read_tsv(exp / "experiments/table11/results.tsv"):
        row = sets.setdefault(line["system"], {"set": line["system"]})
        row[line["test"]] = f"{float(line['eer']):.1f} / {float(line['pairwise']):.1f}"
    title = (
        f"Tables 11 and 12: EER / pairwise accuracy in % ({experiments_s:.0f} CPU s with Table 10)"
    )
    yield title, list(sets.values())
    yield (
        "Table 10: z against accuracy",
        list(map(dict, read_tsv(exp / "experiments/table10/correlations.tsv"))),
    )
    yield "z of unigrams with 9 bins", _unigrams(exp)
    yield "The whole analysis", [_analysis_speed(bench, exp)]


def _unigrams(exp: Path) -> list[Row]:
    lines = [line for line in read_tsv(exp / "analysis/unigrams.tsv") if line["bins"] == "9"]
    z = {line["attribute"]: line for line in lines}
    columns = [column for column in lines[0] if column.partition(":")[0] == "z"]
    groups = {name: [name] for name in ATTRIBUTE_NAMES if name.startswith("f0_nucleus")}
    groups["all of F0, mean"] = [name for name in ATTRIBUTE_NAMES if name.startswith("f0_")]
    return [
        {"attribute": label}
        | {c: f"{np.mean([float(z[name][c]) for name in names]):.1f}" for c in columns}
        for label, names in groups.items()
    ]


def _analysis_speed(bench: Bench, exp: Path) -> Row:
    data = exp.parent / "data/train"
    inputs = [exp / "measures/train/names.txt", f"scp:{exp}/measures/train/attributes.scp", data]
    phrases = f"--phrases=scp:{exp}/syllables/train/phrases.scp"
    output = bench.work / "analysis"
    ours_s, _, peak_mb = bench.measure("pylid", "analyze-attributes", phrases, *inputs, output)

    truth = read_languages(data / "utt2lang")
    tokens = dict(read_tokens(f"scp:{exp}/tokens/train/tokens.scp", len(ATTRIBUTE_NAMES)))
    sixths = np.concatenate([own.levels for own in tokens.values()]) // 3
    is_target = np.concatenate(
        [[truth[key] == "english"] * len(tokens[key].levels) for key in tokens]
    )
    pairs = np.random.default_rng(0).integers(len(ATTRIBUTE_NAMES), size=(SAMPLED_CALLS, 2))
    terms = [6 * sixths[:, first] + sixths[:, second] for first, second in pairs]
    call_s = cpu_s(lambda: [mutual_info_score(is_target, own) for own in terms], 1) / SAMPLED_CALLS
    # The loop is charged only for the paper's tables: not for selection, pictures or reading.
    count = len(ATTRIBUTE_NAMES)
    calls = (6 * count + count * (count + 1) // 2) * len(set(truth.values())) * Guessing().guesses
    return {
        "ours, CPU s": ours_s,
        "peak MB": f"{peak_mb:.0f}",
        "`mutual_info_score` calls": calls,
        "their CPU s, from a sample": f"{calls * call_s:.0f}",
        "times faster": f"{calls * call_s / ours_s:.0f}",
    }
