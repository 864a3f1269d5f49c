"""Posts arrays that numpy writes to the URL in its argument, and loads the replies with numpy."""

import io
import sys
import urllib.request
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
TYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "g"]


def post(path: str, array: Array, version: tuple[int, int] = (1, 0)) -> Array:
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    with urllib.request.urlopen(f"{sys.argv[1]}{path}&topology=torus", file.getvalue()) as reply:
        body = reply.read()
    result: Array = np.load(io.BytesIO(body))
    saved = io.BytesIO()
    np.save(saved, result)
    assert body == saved.getvalue(), "numpy would have written other bytes"
    assert result.dtype == np.uint8 and result.flags.c_contiguous
    return result


def step(boards: Array) -> Array:
    total = sum(np.roll(boards, (y, x), (-2, -1)) for y in (-1, 0, 1) for x in (-1, 0, 1))
    return np.asarray((total == 3) | (total == 4) & (boards == 1), np.uint8)


random = np.random.default_rng(1)
for shape in [(7, 70), (9, 1), (100, 5, 6), (3, 1, 2, 4, 65), (0, 3, 3)]:
    boards = random.integers(0, 2, shape, np.uint8)
    frames = np.stack([boards, step(boards), step(step(boards))], -3)
    assert np.array_equal(post("/frames?generations=2", boards), frames), shape
    for kind, ends, order, major in product(TYPES, "<>", "CF", (1, 2, 3)):
        array = boards.astype(np.dtype(kind).newbyteorder("<" if ends == "<" else ">"))
        array = np.asfortranarray(array) if order == "F" else array
        after = post("/simulate?generations=1", array, (major, 0))
        assert np.array_equal(after, step(boards)), (shape, kind, ends, order, major)

for shape in [(1, 5, 6, 1), (3, 4, 1, 1), (2, 3, 4, 65, 1), (0, 3, 3, 1), (1,) * 20 + (3, 4, 1)]:
    channelled = random.integers(0, 2, shape, np.uint8)
    boards = channelled[..., 0]
    frames = np.stack([boards, step(boards)], -3)[..., None]
    for array in [channelled, np.asfortranarray(channelled.astype(">f4"))]:
        assert np.array_equal(post("/frames?generations=1", array), frames), shape

# Pillow's booleans are 0 and 255.
boards = random.integers(0, 2, (5, 6), np.uint8)
assert np.array_equal(post("/next?", (boards * 255).view(bool)), step(boards))

assert not post("/next?", np.full((2, 2), -0.0)).any()
print("Arrays of every type go in from numpy, and load again.")
