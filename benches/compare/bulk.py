"""Many boards, and the cheap ways to get them in and out, against numpy and against JSON."""

import base64
import json
from functools import partial

import numpy as np
from numpy.typing import NDArray
from programs import Server, Timer, race, timed
from report import ms, row, table

Boards = NDArray[np.uint8]


def step(boards: Boards) -> Boards:
    """One generation of a whole stack of tori. It sums rows and then columns, to roll less."""
    rows = boards + np.roll(boards, 1, -1) + np.roll(boards, -1, -1)
    block = rows + np.roll(rows, 1, -2) + np.roll(rows, -1, -2)
    return np.asarray((block == 3) | ((block == 4) & (boards == 1))).view(np.uint8)


def step_by_neighbours(boards: Boards) -> Boards:
    """The same, as it is usually written: one roll for each of the eight neighbours."""
    shifts = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y]
    neighbours = sum(np.roll(boards, shift, (-2, -1)) for shift in shifts)
    return np.asarray((neighbours == 3) | ((neighbours == 2) & (boards == 1))).view(np.uint8)


def bits(board: Boards) -> str:
    return base64.b64encode(np.packbits(board, axis=1).tobytes()).decode()


def bulk(lifed: Server) -> None:
    table("Job", "lifed, ms", "Against", "Ratio")

    def exchange(path: str, body: bytes = b"") -> Timer:
        return Timer(partial(timed, lambda: lifed.exchange(path, body)))

    def report(job: str, own: float, peer: str, seconds: float) -> None:
        row(job, ms(own), f"{peer}, {ms(seconds)} ms", f"{seconds / own:.2f}×")

    random = np.random.default_rng(0)
    stack = random.integers(0, 2, (100_000, 25, 25), np.uint8)
    path = "/batch/simulate?generations=5&topology=torus&width=25&height=25"
    lines = "".join(f'{{"bits":"{bits(board)}"}}\n' for board in stack).encode()
    steps = {"numpy, 8 rolls": step_by_neighbours, "numpy, 4 rolls": step}
    found = [json.loads(line)["bits"] for line in lifed.exchange(path, lines).splitlines()]
    timers = [exchange(path, lines)]
    for one in steps.values():
        five_steps = partial(lambda step: step(step(step(step(step(stack))))), one)
        assert found == [bits(board) for board in five_steps()]
        timers.append(Timer(partial(timed, five_steps)))
    own, *peers = race(*timers)
    for peer, seconds in zip(steps, peers, strict=True):
        report("100,000 tori of 25×25, 5 generations", own, peer, seconds)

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
