"""One Kaldi matrix or vector, to and from bytes. The only importer of kaldiio.

kaldiio codes the binary and compressed floats. We never let it choose a reader, since it would
unpickle an entry that asks for that. Int vectors and text are coded here: kaldiio brackets the
first and guesses the type of the second from its first number.
"""

import io
import struct
from typing import IO, Any

import numpy as np
from kaldiio import compression_header, matio
from numpy.typing import NDArray

from pylid.errors import PylidError

type Object = NDArray[Any]

MAX_OBJECT_BYTES = 1 << 30
_SIZED_INT = np.dtype([("size", "u1"), ("value", "<i4")])
_FLOAT_TYPES = (b"FM ", b"FV ", b"DM ", b"DV ", b"CM ", b"CM2", b"CM3")


class _ExactReader:
    """Replays `head`, then the stream, and refuses a read that is absurd or comes up short."""

    def __init__(self, head: bytes, stream: IO[bytes]) -> None:
        self._head = io.BytesIO(head)
        self._stream = stream

    def read(self, size: int) -> bytes:
        if not 0 <= size <= MAX_OBJECT_BYTES:
            raise PylidError(f"the header claims {size} bytes; the limit is {MAX_OBJECT_BYTES}")
        content = self._head.read(size)
        content += self._stream.read(size - len(content))
        if len(content) < size:
            raise PylidError("the archive ends inside this entry; make it again")
        return content


def read_object(stream: IO[bytes]) -> Object:
    first = stream.read(1)
    try:
        return _read_binary(stream) if first == b"\0" else _read_text(first, stream)
    # kaldiio checks its input with assert.
    except ValueError, OverflowError, AssertionError:
        raise PylidError("not a Kaldi matrix or vector, or a damaged one") from None


def _read_binary(stream: IO[bytes]) -> Object:
    reader = _ExactReader(b"", stream)
    head = reader.read(4)
    if head[:2] == b"B\4":
        (length,) = struct.unpack("<i", head[2:] + reader.read(2))
        items = np.frombuffer(reader.read(length * _SIZED_INT.itemsize), _SIZED_INT)
        if (items["size"] != 4).any():
            raise ValueError
        return items["value"].astype(np.int32)
    if head[1:] not in _FLOAT_TYPES:
        raise ValueError
    with np.errstate(all="ignore"):
        array = matio.read_matrix_or_vector(_ExactReader(b"\0" + head, stream))
        return np.array(array, np.float64 if head[1:2] == b"D" else np.float32, order="C")


def _read_text(first: bytes, stream: IO[bytes]) -> Object:
    if not first:
        raise PylidError("the archive ends before this entry; make it again")
    line = (first if first == b"\n" else first + stream.readline()).strip()
    if not line.startswith(b"["):
        return np.array(line.split(), dtype=bytes).astype(np.int32)
    lines = [line[1:]]
    while not lines[-1].endswith(b"]"):
        if not (line := stream.readline()):
            raise PylidError("the archive ends inside this entry; make it again")
        lines.append(line.strip())
    rows = [row for line in lines if (row := [float(x) for x in line.removesuffix(b"]").split()])]
    with np.errstate(over="ignore"):
        array = np.array(rows, np.float32)
    return array.reshape(-1) if len(lines) == 1 else array


def encode_object(array: Object, *, text: bool = False, compress: bool = False) -> bytes:
    if array.ndim == 2 and array.size == 0:
        array = array.reshape(0, 0)  # Kaldi knows no other empty matrix.
    if text:
        return _encode_text(array).encode()
    if array.dtype.kind in "iu":
        items = np.empty(len(array) + 1, _SIZED_INT)
        items["size"] = 4
        items["value"][0], items["value"][1:] = len(array), array
        return b"\0B" + items.tobytes()
    compressible = compress and array.ndim == 2 and array.size > 0
    method = compression_header.kAutomaticMethod if compressible else None
    buffer = io.BytesIO()
    matio.write_array(buffer, array, compression_method=method)
    return buffer.getvalue()


def _encode_text(array: Object) -> str:
    def words(row: Object) -> str:
        return "".join(f"{value!s} " for value in row)

    if array.dtype.kind in "iu":
        return words(array) + "\n"
    if array.ndim == 1 or array.size == 0:
        return f" [ {words(array.reshape(-1))}]\n"
    return " [" + "".join(f"\n  {words(row)}" for row in array) + "]\n"
