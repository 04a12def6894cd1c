import os
import pickle
import struct
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from support import pylid, run

from pylid import PylidError
from pylid.kaldi.archives import read_archive, read_together, write_archive

RNG = np.random.default_rng(0)
MATRICES = {
    "a": RNG.normal(size=(40, 3)).astype(np.float32),
    "b": np.array([[0, 0.5, 1e-20]], np.float32),
    "c": np.zeros((0, 0), np.float32),
    "é": RNG.normal(size=(5, 1)).astype(np.float32),
}
VECTORS = {"a": np.array([1, 2.5], np.float32), "b": np.zeros(0, np.float32)}
INT_VECTORS = {"a": np.array([7, -1, 0], np.int32), "b": np.zeros(0, np.int32), "c": np.int32([3])}


def write(wspecifier, entries, **options):
    with write_archive(wspecifier, **options) as add:
        for key, array in entries.items():
            add(key, array)


def assert_holds(rspecifier, entries, rtol=0.0, atol=0.0):
    found = dict(read_archive(rspecifier))
    assert list(found) == list(entries)
    for key, array in entries.items():
        assert found[key].size == array.size
        if array.size:
            np.testing.assert_allclose(found[key], array, rtol=rtol, atol=atol, strict=True)


@pytest.mark.parametrize("ours", ["", ",t"])
@pytest.mark.parametrize("theirs", ["", ",t"])
@pytest.mark.parametrize(
    ("program", "entries"),
    [("copy-feats", MATRICES), ("copy-vector", VECTORS), ("copy-int-vector", INT_VECTORS)],
)
def test_kaldi_reads_ours_and_we_read_kaldis(kaldi, tmp_path, ours, theirs, program, entries):
    write(f"ark,scp{ours}:{tmp_path}/a.ark,{tmp_path}/a.scp", entries)
    for source in ("ark:a.ark", "scp:a.scp"):
        run(program, source, f"ark,scp{theirs}:{tmp_path}/b.ark,b.scp", cwd=tmp_path)
        assert_holds(f"ark:{tmp_path}/b.ark", entries, rtol=1e-6)
        assert_holds(f"scp:{tmp_path}/b.scp", entries, rtol=1e-6)


@pytest.mark.parametrize("method", [1, 2, 3, 5])
def test_we_decompress_as_kaldi_does(kaldi, tmp_path, method):
    # Kaldi itself cannot read back an empty matrix that it has compressed.
    write(f"ark:{tmp_path}/a.ark", {key: MATRICES[key] for key in "abé"})
    options = ("--compress=true", f"--compression-method={method}")
    run("copy-feats", *options, "ark:a.ark", "ark:b.ark", cwd=tmp_path)
    by_kaldi = dict(read_archive(f"ark:copy-feats ark:{tmp_path}/b.ark ark:- |"))
    assert_holds(f"ark:{tmp_path}/b.ark", by_kaldi, atol=1e-6)


def test_kaldi_reads_our_compressed_matrices(kaldi, tmp_path):
    entries = MATRICES | {"flat": np.ones((20, 2), np.float32)}
    write(f"ark:{tmp_path}/a.ark", entries, compress=True)
    assert b"CM " in (tmp_path / "a.ark").read_bytes()
    assert_holds(f"ark:copy-feats ark:{tmp_path}/a.ark ark:- |", entries, atol=0.03)


@given(
    st.one_of(
        arrays(
            np.float32,
            array_shapes(max_dims=2),
            elements=st.floats(allow_nan=False, allow_infinity=False, width=32),
        ),
        arrays(np.int32, st.integers(0, 5)),
    ),
    st.sampled_from(["", ",t"]),
)
def test_round_trip_is_exact(tmp_path_factory, array, option):
    path = tmp_path_factory.getbasetemp() / "round_trip.ark"
    write(f"ark{option}:{path}", {"a": array, "b": array})
    assert_holds(f"ark:{path}", {"a": array, "b": array})


@given(st.sampled_from(["", ",t"]), st.booleans(), st.integers(0, 120), st.binary(max_size=4))
def test_damage_raises_only_our_error(tmp_path_factory, option, compress, place, junk):
    path = tmp_path_factory.getbasetemp() / "damaged.ark"
    write(f"ark{option}:{path}", {"i": INT_VECTORS["a"], "m": MATRICES["a"][:9]}, compress=compress)
    content = path.read_bytes()
    path.write_bytes(content[:place] + junk + content[place + 2 :])
    try:
        entries = dict(read_archive(f"ark:{path}"))
    except PylidError:
        return
    assert all(np.isfinite(array).all() for array in entries.values())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"k \0BFM \4" + struct.pack("<ibi", 2_000_000_000, 4, 93), "the header claims"),
        (b"k \0BFV \4" + struct.pack("<i", 3) + bytes(8), "ends inside"),
        (b"k  [\n 1 2\n 3 ]\n", "damaged"),
        (b"k  [ 1 nan ]\n", "NaN"),
    ],
)
def test_bad_entries_are_named(tmp_path, content, message):
    (tmp_path / "a.ark").write_bytes(content)
    with pytest.raises(PylidError, match=f"a.ark: k: .*{message}"):
        list(read_archive(f"ark:{tmp_path}/a.ark"))


def test_a_pickle_is_never_loaded(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "a.ark").write_bytes(b"k PKL" + pickle.dumps(Payload()))
    pylid("copy-archive", "ark:a.ark", "ark:b.ark", cwd=tmp_path, ok=False)
    assert [path.name for path in tmp_path.iterdir()] == ["a.ark"]


def test_a_failed_command_is_an_error_on_either_side():
    with pytest.raises(PylidError, match="exit status 3"):
        list(read_archive("ark:echo 'k 1 2'; exit 3 |"))
    with pytest.raises(PylidError, match="exit status 4"):
        write("ark:| cat >/dev/null; exit 4", VECTORS)


def test_ranges_are_inclusive_and_may_overshoot_a_little(tmp_path):
    write(f"ark:{tmp_path}/a.ark", MATRICES)
    at = f"{tmp_path}/a.ark:2"
    (tmp_path / "a.scp").write_text(f"r {at}[1:2]\nc {at}[:,1:2]\no {at}[38:42,0:0]\n")
    whole = MATRICES["a"]
    assert_holds(f"scp:{tmp_path}/a.scp", {"r": whole[1:3], "c": whole[:, 1:], "o": whole[38:, :1]})
    (tmp_path / "a.scp").write_text(f"x {at}[0:43]\nr {at}[1:2]\n")
    with pytest.raises(PylidError, match="x: the range"):
        list(read_archive(f"scp:{tmp_path}/a.scp"))
    assert_holds(f"scp,p:{tmp_path}/a.scp", {"r": whole[1:3]})


def test_archives_are_matched_by_key(tmp_path):
    write(f"ark:{tmp_path}/v.ark", VECTORS)
    write(f"ark:{tmp_path}/i.ark", dict(reversed(INT_VECTORS.items())))
    both = dict(read_together(f"ark:{tmp_path}/v.ark", f"ark:{tmp_path}/i.ark"))
    assert both["a"][1].tolist() == [7, -1, 0]
    with pytest.raises(PylidError, match="lacks 'c'"):
        list(read_together(f"ark:{tmp_path}/i.ark", f"ark:{tmp_path}/v.ark"))


@pytest.mark.parametrize("first", ["ark", "scp"])
def test_only_wanted_entries_are_matched(tmp_path, first):
    write(f"ark,scp:{tmp_path}/i.ark,{tmp_path}/i.scp", INT_VECTORS)
    write(f"ark,scp:{tmp_path}/v.ark,{tmp_path}/v.scp", VECTORS)
    rspecifiers = f"{first}:{tmp_path}/i.{first}", f"scp:{tmp_path}/v.scp"
    [(key, found)] = read_together(*rspecifiers, wanted=lambda key: key == "a")
    assert (key, [array.tolist() for array in found]) == ("a", [[7, -1, 0], [1, 2.5]])
    with pytest.raises(PylidError, match="lacks 'c'"):
        list(read_together(*rspecifiers, wanted=lambda key: key != "a"))


def test_a_failure_keeps_the_old_archive(tmp_path):
    write(f"ark:{tmp_path}/a.ark", VECTORS)
    pylid("copy-archive", "ark:echo 'k 1'; false |", "ark:a.ark", cwd=tmp_path, ok=False)
    assert_holds(f"ark:{tmp_path}/a.ark", VECTORS)


def test_links_and_fifos_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to("target")
    write(f"ark:{tmp_path}/link", VECTORS)
    assert_holds(f"ark:{tmp_path}/target", VECTORS)
    os.mkfifo(tmp_path / "fifo")
    threading.Thread(target=write, args=(f"ark:{tmp_path}/fifo", VECTORS), daemon=True).start()
    assert_holds(f"ark:{tmp_path}/fifo", VECTORS)


def test_an_scp_can_list_the_destinations(tmp_path):
    (tmp_path / "to.scp").write_text(f"a {tmp_path}/a.vec\nb {tmp_path}/b.vec\n")
    write(f"scp:{tmp_path}/to.scp", VECTORS)
    assert_holds(f"scp:{tmp_path}/to.scp", VECTORS)


@pytest.mark.parametrize("specifier", ["a.ark", "scp,ark:a,b", "ark,scp:a", "ark,x:a", "ark:"])
def test_bad_specifiers(specifier):
    with pytest.raises(PylidError, match="not a write specifier"):
        write(specifier, {})
    with pytest.raises(PylidError, match="not a read specifier"):
        list(read_archive(specifier))
