"""Large RLE and plaintext files, against the same cells as a JSON board."""

import json
import random
from functools import partial

from programs import LIFED, Server, Timer, race, serving, timed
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

    table("Peak memory of the whole process", "MiB")
    with serving(LIFED, "--max-memory", "256MiB", "--port") as fresh:
        fresh.simulate(b"999o16$" * 43_000 + b"!", 0)
        row("reading `999o16$` 43,000 times", f"{fresh.peak_bytes() / 2**20:.1f}")
