"""Many boards, and the cheap ways to get them in and out, against numpy and against JSON."""

import base64
import io
import json
from collections.abc import Callable
from functools import partial

import numpy as np
import requests
from numpy.typing import NDArray
from programs import Server, Timer, race, timed
from report import ms, row, table

Boards = NDArray[np.uint8]
#: Shapes, and the generations to run.
STACKS = [
    ((100_000, 25, 25), 5),
    ((20_000, 25, 25), 100),
    ((200_000, 8, 8), 100),
    ((3_000, 64, 65), 100),
    ((300, 200, 200), 100),
    ((50, 500, 500), 100),
]


def step(boards: Boards) -> Boards:
    """One generation of a whole stack of tori. It sums rows and then columns, to roll less."""
    rows = boards + np.roll(boards, 1, -1) + np.roll(boards, -1, -1)
    block = rows + np.roll(rows, 1, -2) + np.roll(rows, -1, -2)
    return np.asarray((block == 3) | ((block == 4) & (boards == 1))).view(np.uint8)


def in_numpy(boards: Boards, generations: int) -> Boards:
    for _ in range(generations):
        boards = step(boards)
    return boards


def through_lifed(lifed: Server, boards: Boards, generations: int) -> Boards:
    """From an array to an array, as the recipes do it."""
    file = io.BytesIO()
    np.save(file, boards)
    url = f"http://127.0.0.1:{lifed.port}/simulate?generations={generations}&topology=torus"
    after: Boards = np.load(io.BytesIO(requests.post(url, file.getvalue(), timeout=60).content))
    return after


def bits(board: Boards) -> str:
    return base64.b64encode(np.packbits(board, axis=1).tobytes()).decode()


def bulk(lifed: Server) -> None:
    table("Job", "lifed, ms", "Against", "Ratio")

    def exchange(path: str, body: bytes = b"") -> Timer:
        return Timer(partial(timed, lambda: lifed.exchange(path, body)))

    def report(job: str, own: float, peer: str, seconds: float) -> None:
        row(job, ms(own), f"{peer}, {ms(seconds)} ms", f"{seconds / own:.2f}×")

    random = np.random.default_rng(0)
    for shape, generations in STACKS:
        stack = random.integers(0, 2, shape, np.uint8)
        ways: list[Callable[[Boards, int], Boards]] = [partial(through_lifed, lifed), in_numpy]
        assert np.array_equal(ways[0](stack, generations), ways[1](stack, generations))
        timers = (Timer(partial(timed, partial(way, stack, generations))) for way in ways)
        own, peer = race(*timers, fewest_rounds=7)
        job = f"{shape[0]:,} tori of {shape[2]}×{shape[1]}, {generations} generations"
        report(job, own, "numpy", peer)

    stack = random.integers(0, 2, STACKS[0][0], np.uint8)
    path = "/batch/simulate?generations=5&topology=torus&width=25&height=25"
    lines = "".join(f'{{"bits":"{bits(board)}"}}\n' for board in stack).encode()
    found = [json.loads(line)["bits"] for line in lifed.exchange(path, lines).splitlines()]
    assert found == [bits(board) for board in in_numpy(stack, 5)]
    own, peer = race(exchange(path, lines), Timer(partial(timed, partial(in_numpy, stack, 5))))
    report("the first, as a batch of `bits` lines", own, "numpy", peer)

    size = "width=2048&height=2048"
    torus = f"soup=1&{size}&topology=torus&output=none&generations=5000"
    frames, once = race(exchange(f"/frames?{torus}"), exchange(f"/simulate?{torus}"))
    report("the population of 5,000 generations of 2048²", frames, "one `/simulate`", once)

    board = random.integers(0, 2, (2048, 2048), np.uint8)
    as_json = json.dumps({"board": board.tolist()}, separators=(",", ":")).encode()
    as_bits = json.dumps({"bits": bits(board)}).encode()
    convert = f"/simulate?generations=0&{size}&output="
    soup, read_bits, read_json = race(
        exchange(convert + "none&soup=1"),
        exchange(convert + "none", as_bits),
        exchange(convert + "none", as_json),
    )
    report("making a soup of 2048²", soup, "reading it as `board`", read_json)
    report("reading it as `bits`", read_bits, "as `board`", read_json)
    write_bits, write_json = race(
        exchange(convert + "bits", as_bits), exchange(convert + "board", as_bits)
    )
    report("reading that and writing `bits`", write_bits, "writing `board`", write_json)
