"""The speed of `/analyze`."""

import json
import subprocess
from functools import partial

from programs import ONE_CORE, WORK, Server, Timer, race, timed
from report import ms, row, table
from samples import ACORN, LIDKA, R_PENTOMINO

SOUPS = 1000


def fate(lifed: Server) -> None:
    table("Pattern", "Settles at", "`/analyze`, ms", "`/simulate`, ms", "Ratio")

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


def blocks(count: int, dx: int, dy: int) -> str:
    glider = [[x - 20, y - 27] for x, y in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 2)]]
    cells = [[at * dx + x, at * dy + y] for at in range(count) for x in (0, 1) for y in (0, 1)]
    return json.dumps({"cells": glider + cells})


def census(lifed: Server) -> None:
    table(f"{SOUPS:,} soups of 16×16", "lifed, ms", "lifelib, ms", "Ratio")
    path = "/batch/analyze?width=16&height=16&topology=unbounded&output=none"
    body = json.dumps([{"soup": seed} for seed in range(SOUPS)]).encode()
    objects = [found for end in lifed.post(path, body) for found in end["objects"]]
    count = sum(found["count"] for found in objects if found["apgcode"] == "xs4_33")

    def lifelib() -> float:
        command = [*ONE_CORE, str(WORK / "census"), str(SOUPS)]
        seconds, found = subprocess.run(command, capture_output=True, check=True).stdout.split()
        # It proves nothing, so it may stop before a glider hits something.
        assert abs(int(found) - count) < count / 500, f"{int(found)} blocks, and not {count}"
        return float(seconds)

    own, peer = race(Timer(partial(timed, partial(lifed.exchange, path, body))), Timer(lifelib))
    row("their fates and objects", ms(own), ms(peer), f"{peer / own:.2f}×")
