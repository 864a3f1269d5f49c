"""Random mixes of pattern, rule, topology and route beside bgolly, in search of a slow kind."""

import os
import random
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from programs import ONE_CORE, Server, timed
from report import ms, row, table
from samples import ACORN, GLIDER, GUN, R_PENTOMINO, save_rle, soup_cells

# Each with a side that holds it.
PATTERNS = {
    "glider": (GLIDER, 3),
    "R-pentomino": (R_PENTOMINO, 3),
    "acorn": (ACORN, 7),
    "gun": (GUN, 36),
    "line": ("500o!", 500),
    "blinkers": ("3ob" * 50 + ("4$" + "3ob" * 50) * 49 + "!", 200),
    **{f"{side}² soup": (soup_cells(side, side), side) for side in (16, 60, 250, 600)},
}
RULES = [
    *["B3/S23"] * 4,
    *["B36/S23", "B2/S", "B34/S34", "B3678/S34678", "B3/S012345678", "B3/S12345"],
    *["B35678/S5678", "B1357/S1357", "B368/S245", "B3/S2-i34q", "B2-a/S12", "B3-cnqy/S23-k4r"],
]
SIDES = [64, 100, 300, 1000, 2047, 5000, 30_000, 1_000_000]
ROUTES = ["simulate", "simulate", "32 frames", "every frame", "render"]
# A mix is left out if bgolly takes longer than this, in seconds.
PATIENCE = 0.5


@dataclass
class Mix:
    pattern: str
    rule: str
    route: str
    generations: int

    @staticmethod
    def draw(dice: random.Random) -> "Mix":
        pattern = dice.choice(list(PATTERNS))
        route = dice.choice(ROUTES)
        width, height = dice.choices([side for side in SIDES if side >= PATTERNS[pattern][1]], k=2)
        grid = dice.choice(["", f":P{width},{height}", f":T{width},{height}"])
        counts = [128, 1024] if route == "every frame" else [128, 1024, 8192, 131_072]
        return Mix(pattern, dice.choice(RULES) + grid, route, dice.choice(counts))

    def file(self) -> Path:
        cells, side = PATTERNS[self.pattern]
        return save_rle("hunt.rle", cells, self.rule, -(side // 2), -(side // 2))

    def every(self) -> int:
        return {"32 frames": self.generations // 32, "every frame": 1}.get(
            self.route, self.generations
        )

    def path(self) -> str:
        if self.route == "render":
            return f"/render?generations={self.generations}"
        route = "simulate?" if self.route == "simulate" else f"frames?every={self.every()}&"
        return f"/{route}generations={self.generations}&output=none"


def bgolly(mix: Mix, algorithm: str) -> tuple[float, int] | None:
    """Its seconds and last population, if it ends in time."""
    command = [*ONE_CORE, "bgolly", "-a", algorithm, "-M", "4096", "-i", str(mix.every())]
    command += ["-m", str(mix.generations), str(mix.file())]
    start = time.perf_counter()
    try:
        output = subprocess.run(command, capture_output=True, check=True, timeout=PATIENCE).stdout
    except subprocess.TimeoutExpired:
        return None
    seconds = time.perf_counter() - start
    return seconds, int(output.split()[-1].replace(b",", b""))


def hunt(lifed: Server) -> None:
    """SEED chooses other mixes. The times include loading, and starting bgolly."""
    dice = random.Random(os.environ.get("SEED", "1"))
    results = []
    for _ in range(int(os.environ.get("MIXES", "400"))):
        mix = Mix.draw(dice)
        peers = [peer for name in ("QuickLife", "HashLife") if (peer := bgolly(mix, name))]
        if peers:
            golly, population = min(peers)
            body = mix.file().read_bytes()
            assert lifed.simulate(body, mix.generations)["population"] == population, mix
            own = timed(lambda: lifed.exchange(mix.path(), body))  # noqa: B023
            results.append((golly / own, own, golly, mix))
    table("The slowest mixes", "Rule", "Route", "Generations", "lifed, ms", "bgolly, ms", "Ratio")
    for ratio, own, golly, mix in sorted(results, key=lambda result: result[0])[:20]:
        times = ms(own), ms(golly), f"{ratio:.2f}×"
        row(mix.pattern, mix.rule, mix.route, f"{mix.generations:,}", *times)
    ratios = [result[0] for result in results]
    slower = sum(ratio < 1 for ratio in ratios)
    print(f"\nOf {len(ratios)} mixes, {slower} are slower. The median is {median(ratios):.1f}×.")
