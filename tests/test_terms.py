"""Tokens, terms, attribute sets and the SVM."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import LinearSVC
from support import RECIPE

from pylid import ATTRIBUTE_NAMES, AttributeSystem, PylidError
from pylid.attributes.sets import (
    PLACES,
    Entry,
    Factor,
    Table,
    read_attribute_set,
    write_attribute_set,
)
from pylid.attributes.terms import Terms, terms_of
from pylid.attributes.tokens import (
    RESOLUTIONS,
    Quantiser,
    Tokens,
    from_ids,
    join,
    to_ids,
    token_symbols,
)
from pylid.backend.svm import train_svms

FACTORS = st.builds(Factor, st.integers(0, 2), st.integers(0, 2), st.sampled_from(RESOLUTIONS))
TABLES = st.builds(
    Table, st.lists(FACTORS, min_size=1, max_size=3).map(tuple), st.sampled_from(PLACES)
)


def random_tokens(rng, count):
    breaks = rng.random(count) < 0.25
    breaks[:1] = False
    return Tokens(rng.integers(0, 18, (count, 3), np.uint8), np.cumsum(breaks))


def count_slowly(table, tokens, syllables):
    counts = np.zeros([factor.bins for factor in table.factors])
    reach = max(factor.lag for factor in table.factors)
    for n in syllables:
        phrase = np.flatnonzero(tokens.phrases == tokens.phrases[n])
        in_place = {"any": True, "start": n - reach == phrase[0], "end": n == phrase[-1]}
        if n - reach in phrase and in_place[table.place]:
            counts[
                tuple(tokens.levels[n - lag, a] // (18 // bins) for a, lag, bins in table.factors)
            ] += 1
    return counts.ravel()


@given(st.lists(TABLES, min_size=1, max_size=4), st.integers(0, 30), st.integers(0, 99))
def test_counts_equal_a_plain_loop(tables, count, seed):
    rng = np.random.default_rng(seed)
    tokens = random_tokens(rng, count)
    starts, ends = np.sort(rng.integers(0, count + 1, (2, 3)), axis=0)
    for row, start, end in zip(
        Terms(tables).count(tokens, starts, ends), starts, ends, strict=True
    ):
        expected = [count_slowly(table, tokens, range(start, end)) for table in tables]
        np.testing.assert_array_equal(row, np.concatenate(expected))


def test_no_term_spans_two_joined_utterances():
    one = Tokens(np.zeros((3, 1), np.uint8), np.zeros(3, int))
    tokens, bounds = join([one, one])
    terms = terms_of([Entry("trigram", ("a",), 6)], ["a"])
    assert terms.count(tokens, bounds[:1], bounds[-1:])[0, [0, 36, 72]].tolist() == [4, 2, 2]


@pytest.mark.parametrize("bins", [3, 6, 9])
def test_bins_are_equally_populated(bins):
    values = np.random.default_rng(0).lognormal(size=(1800, 2)).astype(np.float32)
    levels = Quantiser.fit("ab", values).quantise(values)
    assert np.bincount(levels[:, 1] // (18 // bins)).tolist() == [1800 // bins] * bins
    assert (np.diff(levels[np.argsort(values[:, 0]), 0].astype(int)) >= 0).all()


@given(st.integers(0, 12))
def test_token_ids_round_trip_and_match_their_symbols(count):
    tokens = random_tokens(np.random.default_rng(count), count)
    ids = to_ids(tokens)
    for found, expected in zip(from_ids(ids, 3), tokens, strict=True):
        np.testing.assert_array_equal(found, expected)
    words = [token_symbols("abc")[number] for number in ids]
    assert words.count("<break>") == tokens.phrases.max(initial=0)
    assert words[1:2] == [f"b={level}" for level in tokens.levels[:1, 1]]


@pytest.mark.parametrize(
    ("name", "terms"),
    [("itu-1", 1449), ("opt-1", 1449), ("opt-1en", 1449), ("itu-2", 1953), ("opt-2", 1953)],
)
def test_the_papers_sets_have_its_numbers_of_terms(name, terms):
    entries = read_attribute_set(RECIPE / f"conf/attribute_sets/{name}.txt", ATTRIBUTE_NAMES)
    assert len(terms_of(entries, ATTRIBUTE_NAMES)) == sum(entry.size for entry in entries) == terms


def test_a_set_as_people_type_it(tmp_path):
    (tmp_path / "set").write_bytes(
        b"\xef\xbb\xbfunigram\ta # why\r\n\r\n  bigram b a at=end bins=3"
    )
    expected = [Entry("unigram", ("a",), 9), Entry("bigram", ("b", "a"), 3, "end")]
    assert read_attribute_set(tmp_path / "set", "ab") == expected
    write_attribute_set(tmp_path / "copy", expected)
    assert read_attribute_set(tmp_path / "copy", "ab") == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("unigram f0_span.ub_utterance", "the nearest is 'f0_span.ub_"),
        ("fourgram f0_span.raw", "starts with one of"),
        ("pair f0_span.raw", "takes 2"),
        ("unigram f0_span.raw bins=5", "'bins=5' is not one of"),
        ("unigram f0_max.raw bins=9", "repeats line 1"),
    ],
)
def test_bad_lines_are_named(tmp_path, line, message):
    (tmp_path / "set").write_text(f"unigram f0_max.raw\n{line}\n")
    with pytest.raises(PylidError, match=f"set:2: .*{re.escape(message)}"):
        read_attribute_set(tmp_path / "set", ATTRIBUTE_NAMES)


def test_the_svms_agree_with_liblinear():
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1, 2], [20, 50, 130])
    vectors = (rng.normal(size=(200, 8)) + 2 * np.eye(8)[labels] + 5).astype(np.float32)
    weights, biases = train_svms(vectors.copy(), labels, cost=30)
    shares = 1 / (3 * np.bincount(labels)[labels])
    unit = vectors - shares @ vectors
    unit /= np.sqrt(shares @ (unit**2).sum(axis=1))
    reference = LinearSVC(C=30, dual=False, intercept_scaling=100, tol=1e-8).fit(
        unit, labels, shares
    )
    np.testing.assert_allclose(
        vectors @ weights + biases, reference.decision_function(unit), atol=0.02
    )


def test_scores_do_not_drift_with_duration_and_survive_saving(tmp_path):
    rng = np.random.default_rng(0)
    quantiser = Quantiser.fit("abc", rng.normal(size=(99, 3)))
    utterances = [random_tokens(rng, 50) for _ in range(8)]
    entries = [Entry("trigram", ("a",), 6), Entry("pair", ("b", "c"), 3, "start")]
    system = AttributeSystem.train(quantiser, entries, utterances, list("xyxyxyxy"))
    system.save(tmp_path)
    once = system.score(utterances[0])
    assert once[0] > once[1]
    thrice, _ = join(utterances[:1] * 3)
    np.testing.assert_allclose(AttributeSystem.load(tmp_path).score(thrice), once, atol=1e-5)
