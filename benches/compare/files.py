"""Large files: RLE and plaintext against the same cells as a JSON board, and each format's cost."""

import json
import random
from collections.abc import Iterator
from functools import partial

from programs import LIFED, ONE_CORE, Server, Timer, race, serving, timed
from report import ms, row, table

SIDE = 2048
CONVERT = "/simulate?generations=0&output="


def files(lifed: Server) -> None:
    table(f"50% soup of {SIDE}²", "lifed, ms", "As a `board`, ms", "Times as long")

    def timer(query: str, body: bytes) -> Timer:
        return Timer(partial(timed, lambda: lifed.exchange(CONVERT + query, body)))

    bits = random.Random(0)
    rows = [f"{bits.getrandbits(SIDE):0{SIDE}b}" for _ in range(SIDE)]
    cells = [list(map(int, digits)) for digits in rows]
    board = json.dumps({"board": cells}, separators=(",", ":")).encode()
    plaintext = "\n".join(rows).translate(str.maketrans("01", ".O")).encode()
    grid = f":P{SIDE},{SIDE}"
    rle = lifed.exchange(CONVERT + "rle&raw=true", board)
    for name, output, body, query in [
        ("RLE", "rle", rle.replace(grid.encode(), b""), ""),
        ("RLE on a grid", "rle", rle, ""),
        ("plaintext", "plaintext", plaintext, ""),
        ("plaintext on a grid", "plaintext", plaintext, f"&rule=B3/S23{grid}"),
    ]:
        assert lifed.post(CONVERT + "board" + query, body)["board"] == cells, name
        for job, own_output, board_output in [
            ("reading", "none", "none"),
            ("reading and writing", output, "board"),
        ]:
            own, usual = race(timer(own_output + query, body), timer(board_output, board))
            row(f"{job} {name}", ms(own), ms(usual), f"{own / usual:.2f}×")

    table(
        "300,000 `cells`", "Scattered over 10⁶ × 10⁶, ms", "Over 1000 × 1000, ms", "Times as long"
    )
    far, near = race(*(timer("none", random_cells(300_000, side)) for side in [10**6, 1000]))
    row("reading", ms(far), ms(near), f"{far / near:.1f}")

    table("Reading", "MB", "ms", "Peak MiB of the process")
    for name, body in every_format(lifed):
        with serving(*ONE_CORE, LIFED, "--port") as fresh:
            read = partial(fresh.simulate, body, 0)
            read()
            peak = fresh.peak_bytes() / 2**20
            row(
                name,
                f"{len(body) / 1e6:.1f}",
                ms(*race(Timer(partial(timed, read)))),
                f"{peak:.0f}",
            )


def random_cells(count: int, side: int) -> bytes:
    places = random.Random(0).sample(range(side * side), count)
    return json.dumps({"cells": [divmod(place, side) for place in places]}).encode()


def every_format(lifed: Server) -> Iterator[tuple[str, bytes]]:
    """A soup of about 10 MB in each format, and then the shapes that cost most."""
    for name, output, width, height in [
        ("`board`", "board", 2236, 2236),
        ("`cells`", "cells", 1400, 1400),
        ("`bits`", "bits", 7750, 7750),
        ("RLE", "rle&raw=true", 3600, 3600),
        ("plaintext", "plaintext&raw=true", 3162, 3162),
        ("macrocell", "macrocell&raw=true", 2900, 2900),
        ("Life 1.06", "cells&raw=true", 1550, 1550),
        ("CSV", "board&raw=true", 2236, 2236),
        ("plaintext of one row", "plaintext&raw=true", 10_000_000, 1),
    ]:
        yield name, lifed.exchange(f"{CONVERT}{output}&soup=1&width={width}&height={height}", b"")
    draw = random.Random(0).randrange
    points = "".join(f"{draw(10**6)} {draw(10**6)}\n" for _ in range(725_000))
    yield "Life 1.06, scattered over 10⁶ × 10⁶", f"#Life 1.06\n{points}".encode()
    yield "RLE of `999o16$` 43,000 times", b"999o16$" * 43_000 + b"!"
