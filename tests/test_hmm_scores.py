"""Trigrams, text lattices and the pairwise discriminants."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from support import pylid, write_files

from pylid.errors import PylidError
from pylid.hmm.discriminants import Discriminants, decide, out_of_fold_margins, speaker_folds
from pylid.hmm.study import grouped_accuracy
from pylid.hmm.trigrams import Trigrams
from pylid.kaldi.data_dir import Segment
from pylid.kaldi.lattices import read_best_paths

sequences = st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=12), min_size=1, max_size=4)


@given(sequences, sequences)
def test_trigrams_sum_to_one_and_match_direct_counts(first, second):
    trigrams = Trigrams.train(4, [list(map(np.array, own)) for own in (first, second)])
    triples = np.array(list(itertools.product(range(5), range(5), range(1, 5))))
    probabilities = trigrams.probabilities(triples)
    assert (probabilities > 0).all()
    np.testing.assert_allclose(probabilities.reshape(25, 4, 2).sum(axis=1), 1, atol=1e-6)

    seen = [(0, 0, *own)[i : i + 3] for own in first for i in range(len(own))]
    events = Counter(triple[cut:] for triple in seen for cut in range(3))
    histories = Counter(triple[cut:2] for triple in seen for cut in range(3))
    for triple, found in zip(map(tuple, triples), probabilities[:, 0], strict=True):
        orders = [1 / 4]
        for cut in (2, 1, 0):
            total = histories[triple[cut:2]]
            orders.append(events[triple[cut:]] / total if total else orders[-1])
        assert found == pytest.approx(trigrams.weights[0] @ orders, rel=1e-5)


def test_interpolation_trusts_the_trigram_only_where_it_predicts():
    random = np.random.default_rng(0).integers(1, 9, 600)
    weights = Trigrams.train(8, [[np.tile([1, 1, 2, 2], 150)], [random]]).weights
    assert weights[0, 3] > 0.9
    assert weights[1, 3] < 0.1


COMPACT = "a \n0 1 1 1,5,7_7\n0 1 2 2,1,7_7\n1 2 0 0,0,\n2 3 3 0,0,\n3 0,0,\n\n"
PLAIN = "b \n0\t1\t9\t2\t0.5,1\n0\t2\t9\t1\t0.25,1\n1\n2\t3,0\n\n"


def test_both_text_forms_of_lattice_are_read(tmp_path):
    write_files(tmp_path, lattices=COMPACT + PLAIN)
    for scale, expected in ((1, [2, 3]), (0.1, [1, 3])):
        paths = dict(read_best_paths(f"ark:{tmp_path}/lattices", scale))
        assert (paths["a"].tolist(), paths["b"].tolist()) == (expected, [2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (COMPACT[:-1], "ends inside"),
        ("a \n0 1 1 0,0,\n1 0 1 0,0,\n1\n\n", "cycle"),
        ("a \n0 x\n\n", "not an arc"),
        ("a \0B\4\n", "lattice-copy"),
    ],
)
def test_a_bad_lattice_gets_a_message(tmp_path, text, message):
    with pytest.raises(PylidError, match=message):
        list(read_best_paths(f"ark:{write_files(tmp_path, lattices=text)}/lattices"))


def test_the_trigram_programs_take_lattices_and_tokens(tmp_path):
    symbols = "<eps> 0\np 1\nq 2\nr 3\n"
    write_files(tmp_path, lat=COMPACT + PLAIN, symbols=symbols, utt2lang="a x\nb y\n")
    pylid("train-trigrams", "--lattices", "symbols", "ark:lat", "utt2lang", "model", cwd=tmp_path)
    score = ("score-trigrams", "model", "ark:-", "ark,t:-")
    from_tokens = pylid(*score, stdin=b"a 2 3\nb 2\n", cwd=tmp_path).text
    from_lattices = pylid(*score, "--lattices", stdin=(COMPACT + PLAIN).encode(), cwd=tmp_path).text
    assert from_tokens == from_lattices
    x, y = map(float, from_tokens.split()[2:4])
    assert x > y
    assert "outside 0 to 3" in pylid(*score, stdin=b"a 9\n", cwd=tmp_path, ok=False).errors


def made_up_parts(count, languages):
    labels = np.arange(count) % languages
    parts = np.random.default_rng(0).normal(size=(count, 2, 2, languages))
    return parts + np.eye(languages)[labels][:, None, None], labels


@pytest.mark.parametrize("languages", [2, 5])
def test_a_margin_is_the_sum_of_fishers_discriminants(languages):
    parts, labels = made_up_parts(600, languages)
    margins = Discriminants.fit(parts, labels, tied=False).margins(parts)
    pair, expected = labels < 2, 0
    for domain in range(2):
        scores = parts[:, domain, :, :2].reshape(len(parts), 4)
        peer = LinearDiscriminantAnalysis(solver="lsqr").fit(scores[pair], labels[pair])
        expected -= peer.decision_function(scores)
    np.testing.assert_allclose(margins[:, 0, 1], expected, atol=0.01)
    np.testing.assert_allclose(margins, -margins.transpose(0, 2, 1), atol=1e-9)


def test_tied_discriminants_agree_with_free_ones_where_all_pairs_are_alike():
    parts, labels = made_up_parts(30_000, 4)
    tied, free = (Discriminants.fit(parts, labels, own).coefficients for own in (True, False))
    np.testing.assert_allclose(tied, free, atol=0.15)
    assert len(np.unique(tied[0, :, :, 0])) == 2  # One weight, and the 0 of the diagonal.


def test_the_largest_winning_score_breaks_a_cycle():
    cycle = np.array([[0, 1, -2], [-1, 0, 3], [2, -3, 0]])
    clear = np.array([[0, 1, 1], [-1, 0, 9], [-1, -9, 0]])
    assert decide(np.array([cycle, clear, 0 * clear])).tolist() == [1, 0, -1]


@pytest.mark.parametrize("tied", [True, False])
def test_out_of_fold_margins_have_not_met_their_speaker(tied):
    parts, labels = made_up_parts(90, 3)
    speakers = [f"s{row % 18}" for row in range(90)]
    folds = speaker_folds(speakers, labels)
    assert len(set(zip(speakers, folds, strict=True))) == 18
    relabelled = np.where(folds == 0, (labels + 1) % 3, labels)
    before, after = (
        out_of_fold_margins(parts, own, folds, tied, parts) for own in (labels, relabelled)
    )
    np.testing.assert_array_equal(before[folds == 0], after[folds == 0])
    assert not np.allclose(before, after)


def test_successive_windows_are_summed_by_length_without_overlap():
    times_s = [(4, 5), (0, 1), (1, 4), (5, 6), (6, 7)]
    segments = [Segment("r", *span) for span in times_s]
    margins = np.multiply.outer([1, -2, 1, -3, 9], [[0, 1], [-1, 0]])
    assert grouped_accuracy(margins, np.zeros(5, int), segments, 1) == (60, 5)
    assert grouped_accuracy(margins, np.zeros(5, int), segments, 2) == (50, 2)
