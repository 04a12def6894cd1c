"""`pylid <program>`: finds the program's module, parses its options, and reports its errors."""

import gc
import logging
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

from pylid.cli.common.options import Parser
from pylid.errors import PylidError

# Each is the module of that name in this package, imported only when it runs.
PROGRAMS = {
    "identify": "name the language of audio files, with a trained model",
    "inspect": "one utterance as a picture, a Praat TextGrid or a table of syllables",
    "init": "make a runnable recipe in a folder",
    "prepare-demo": "stage 0: data directories from the unpacked demo packages",
    "prepare-corpus": "stage 0: data directories from LRE, OGI-TS, Common Voice and others",
    "import-data": "stage 0: a checked data directory from a user's corpus",
    "hold-out": "stage 0: the training or the development part of a corpus",
    "make-folds": "speaker-disjoint folds for cross-validation",
    "data-dir": "validate, fix, subset, combine or split data directories",
    "decode-audio": "any audio as the WAV that Kaldi reads",
    "compute-pitch": "stage 1: pitch and energy from audio",
    "check-skipped": "stage 1: list the skipped utterances, and fail if there are too many",
    "find-syllables": "stage 2: pseudosyllable alignments, nuclei and phrases",
    "compute-attributes": "stage 3: the 93 attributes of each syllable",
    "train-quantiser": "stage 3: equal-population bins",
    "compute-tokens": "stage 3: attribute tokens",
    "analyze-attributes": "stage 4: the mutual information of attributes and languages",
    "select-attributes": "stage 4: an attribute set of a chosen size",
    "train-attributes": "stage 5: a linear SVM per language",
    "score-attributes": "stage 5: raw score vectors",
    "compute-term-vectors": "stage 5's terms as vectors, in place of i-vectors",
    "compute-cepstral-f0": "stage 6: the paper's F0, from the cepstral peak",
    "compute-mfcc": "stage 7: MFCCs that agree with Kaldi's",
    "check-features": "stage 7: check features that were made elsewhere",
    "prepare-phones": "stage 7: phone transcripts without the held-out speakers",
    "split-languages": "stages 6, 7: divide tables among one job a language",
    "train-hmms": "stages 6, 7: one language's HMMs, from phones or self-taught",
    "decode-hmms": "stages 6, 7: best paths, timed tokens and lattices",
    "train-hmm-system": "stages 6, 7: trigrams and an SVM on the decoder's output",
    "score-hmms": "stages 6, 7: raw score vectors",
    "train-trigrams": "a trigram per language, from anybody's tokens or lattices",
    "score-trigrams": "trigram scores of anybody's tokens or lattices",
    "train-discriminants": "stage 8: a discriminant per language pair and domain",
    "score-discriminants": "stage 8: raw score vectors and the paper's decisions",
    "compute-net-inputs": "stage 9: contours and mel bands, clean or perturbed",
    "train-net": "stage 9: train a network",
    "score-net": "stage 9: raw score vectors and embeddings",
    "add-noise": "a noisy copy of a data directory",
    "study-hmms": "accuracy against length and noise (Obuchi and Sato, Figs. 2-5)",
    "time-hmms": "CPU time per second of speech (Obuchi and Sato, Table 1)",
    "collect-scores": "score vectors as a score file",
    "import-scores": "an outside system's scores or Kaldi posteriors as score files",
    "export-posteriors": "scores as the posteriors and output of Kaldi's lre07",
    "export-trials": "scores for Kaldi's compute-eer",
    "fuse": "stage 10: calibrate or fuse anybody's scores",
    "build-model": "stage 10: the folder that identification needs",
    "score-audio": "score files for new audio, from a model alone",
    "evaluate": "stage 11: accuracy, EER, Cavg, Cllr and confusions",
    "make-report": "stage 11: the results as one web page",
    "study-z": "how well z foretells accuracy, as in section 5 of Ng et al.",
    "copy-archive": "copy an archive, to see it as text or to compress it",
    "split-jobs": "divide a data directory or an scp file among jobs",
    "run-jobs": "run jobs here or on a grid, as Kaldi's run.pl and queue.pl do",
    "step": "stamp, lock and publish the output of a step",
}


def main() -> None:
    name, *words = sys.argv[1:] or [""]
    if name not in PROGRAMS:
        _explain(name)
    # A job has one core. The libraries read these when they are first imported.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    logging.basicConfig(format=f"pylid {name}: %(message)s", level=logging.INFO)
    # Leaving by an exception lets half-written outputs be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Importing numba or torch makes many objects that never die; collecting among them is waste.
    gc.set_threshold(200_000)
    try:
        run_program(name, words)
        gc.freeze()
    except PylidError as error:
        sys.exit(f"pylid {name}: error: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"pylid {name}: error: {place}{error.strerror or error}")
    except KeyboardInterrupt:
        # Dying of the signal itself tells the calling script to stop too.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)


def run_program(name: str, words: list[str]) -> None:
    program = import_module(f"pylid.cli.{name.replace('-', '_')}")
    parser = Parser(f"pylid {name}", program.__doc__)
    program.add_arguments(parser)
    program.run(parser.parse(words))


def _explain(name: str) -> NoReturn:
    if name and name not in ("-h", "--help"):
        sys.exit(f"pylid: error: there is no program '{name}'; pylid --help lists them")
    lines = [f"  {program:<22}{summary}" for program, summary in PROGRAMS.items()]
    usage = "usage: pylid <program> [--name=value] [--config=FILE] <args>"
    print(usage, "", *lines, "", "pylid <program> --help shows an example.", sep="\n")
    sys.exit(0 if name else 1)
