"""The speed of `/analyze`."""

import json
import subprocess

from programs import LIFED, ONE_CORE, WORK, Server, Timer, race, timed
from report import ms, row, table
from samples import ACORN, LIDKA, R_PENTOMINO

SOUPS = 20_000


def fate(lifed: Server) -> None:
    table("Pattern", "Settles at", "`/analyze`, ms", "`/simulate`, ms", "Times as long")

    def timer(path: str, pattern: str) -> Timer:
        return Timer(lambda: timed(lambda: lifed.post(path, pattern.encode())))

    for name, pattern, settles in [
        ("R-pentomino", R_PENTOMINO, 1103),
        ("acorn", ACORN, 5206),
        ("Lidka", LIDKA, 29053),
    ]:
        assert lifed.post("/analyze", pattern.encode())["generation"] == settles
        analyze, simulate = race(
            timer("/analyze", pattern), timer(f"/simulate?generations={settles}", pattern)
        )
        row(name, f"{settles:,}", ms(analyze), ms(simulate), f"{analyze / simulate:.1f}×")

    table("A glider and blocks in a", "10,000, ms", "100,000, ms", "Times as long")
    for name, step in {"column": (0, 6), "row": (6, 0), "diagonal": (6, 6)}.items():
        path = "/analyze?output=none"
        few, many = race(*(timer(path, blocks(count, *step)) for count in [10_000, 100_000]))
        row(name, ms(few), ms(many), f"{many / few:.1f}")
    few, many = race(*(timer(path, gliders(count)) for count in [10_000, 100_000]))
    row("row, but gliders and one block", ms(few), ms(many), f"{many / few:.1f}")


def blocks(count: int, dx: int, dy: int) -> str:
    glider = [[x - 20, y - 27] for x, y in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 2)]]
    cells = [[at * dx + x, at * dy + y] for at in range(count) for x in (0, 1) for y in (0, 1)]
    return json.dumps({"cells": glider + cells})


def gliders(count: int) -> str:
    """A row of gliders that fly side by side, and a block behind them."""
    glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
    block = [[x - 20, y] for x in (0, 1) for y in (0, 1)]
    return json.dumps(
        {"cells": block + [[20 * at + x, y] for at in range(count) for x, y in glider]}
    )


def census(_: Server) -> None:
    """The two programs draw different soups, but both are 16×16 with half of the cells alive."""
    table(f"{SOUPS:,} soups", "Workers", "Soups a second", "Ratio to lifelib")
    blocks_found = []

    def own(workers: int) -> Timer:
        command = [LIFED, "census", "--soups", str(SOUPS), "--workers", str(workers)]

        def run() -> None:
            reply = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
            blocks_found.append(reply["objects"][0]["count"])

        return Timer(lambda: timed(run))

    def lifelib() -> float:
        command = [*ONE_CORE, str(WORK / "census"), str(SOUPS)]
        seconds, found = subprocess.run(command, capture_output=True, check=True).stdout.split()
        blocks_found.append(int(found))
        return float(seconds)

    one, two, peer = race(own(1), own(2), Timer(lifelib))
    assert max(blocks_found) < 1.05 * min(blocks_found), blocks_found
    for name, workers, seconds in [("lifelib", 1, peer), ("lifed", 1, one), ("lifed", 2, two)]:
        row(name, str(workers), f"{SOUPS / seconds:,.0f}", f"{peer / seconds:.1f}×")
