"""Work that one engine alone would be slow at."""

import json
import subprocess
from functools import partial
from pathlib import Path

import programs
from programs import LIFED, ONE_CORE, WORK, Server, Timer, race, serving, timed
from report import ms, row, table
from samples import ACORN, GLIDER, GOLLY, GUN, LIDKA, R_PENTOMINO, save_rle, soup_cells, soup_rle

ASYMMETRIC = (
    "MAPRXx2nznYZEGZwOW9vPvIWzfOkcveH8Gw6mtE8TBDbdcp/mm9nozrpqB9HewlsbCH7+JsB/8NIdfbCzN3dzilxg"
)


def beside_quicklife(lifed: Server, name: str, file: Path, generations: int) -> None:
    population = lifed.simulate(file.read_bytes(), generations)["population"]
    assert population == programs.bgolly_population("QuickLife", file, generations), name
    own, golly = race(
        lifed.timer(file.read_bytes(), generations),
        programs.bgolly_timer("QuickLife", file, generations),
    )
    row(name, f"{generations:,}", ms(own), ms(golly), f"{golly / own:.1f}×")


def sparse(lifed: Server) -> None:
    table("On a large grid", "Generations", "lifed, ms", "QuickLife, ms", "Ratio")
    # The runs are short where live cells lie along the edge, since bgolly then crawls.
    corner = soup_cells(256, 256)
    for name, cells, grid, at, generations in [
        ("R-pentomino, 4096² bounded", R_PENTOMINO, "P4096,4096", 0, 10_000),
        ("R-pentomino, 4096² torus", R_PENTOMINO, "T4096,4096", 0, 5000),
        ("glider, 2000×1999 torus", GLIDER, "T2000,1999", 0, 100_000),
        ("gun, 100,000² bounded", GUN, "P100000,100000", 0, 10_000),
        ("gun firing at a wall, 2000²", GUN, "P2000,2000", 0, 20_000),
        ("gun whose stream wraps, 1000×700", GUN, "T1000,700", 0, 3000),
        ("256² soup in a corner, 8192² bounded", corner, "P8192,8192", -4096, 2000),
        ("256² soup in a corner, 2048² torus", corner, "T2048,2048", -1024, 200),
    ]:
        file = save_rle("sparse.rle", cells, f"B3/S23:{grid}", at, at)
        beside_quicklife(lifed, name, file, generations)
    ash = WORK / "ash.rle"
    settling = "/simulate?soup=1&width=2048&height=2048&generations=30000&output=rle&raw=true"
    ash.write_bytes(lifed.exchange(settling, b"").replace(b"Gen=30000", b"Gen=0"))
    beside_quicklife(lifed, "a settled soup, 2048² bounded", ash, 500)

    table("Peak memory of the process", "MiB")
    for name, body, query in [
        ("gun, 100,000² bounded", GUN, "generations=1e9&width=100000&height=100000"),
        ("soup, 70,000,000×1", "", "generations=10&soup=1&width=70000000&height=1"),
    ]:
        with serving(LIFED, "--max-memory", "256MiB", "--port") as fresh:
            fresh.post(f"/simulate?output=none&{query}", body.encode())
            row(name, f"{fresh.peak_bytes() / 2**20:.1f}")


def rules(lifed: Server) -> None:
    table("512² soup on the plane", "Generations", "lifed, ms", "QuickLife, ms", "Ratio")
    for rule in [
        "B3/S2-i34q",
        "B2-a/S12",
        "B3-cnqy/S23-k4r",
        "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
        "B2e3-anq4cik5ajr6en/S1c2-ak3-jq4aeiw5cky7c",
        "B34/S34",
    ]:
        beside_quicklife(lifed, rule, soup_rle(512, 512, rule), 2000)


def surfaces(lifed: Server) -> None:
    table("512² soup", "Generations", "lifed, ms", "QuickLife, ms", "Ratio")
    grids = ["K512*,512", "K512,512*+1", "C512,512", "S512", "T512+5,512", "T0,512", "P512,0"]
    named = {"B245/S3H": "B245/S3H", "B13/S012V": "B13/S012V", "a `MAP`": ASYMMETRIC}
    cases = [("B3/S23", "B3/S23", f":{grid}") for grid in grids]
    for grid in ["", ":P512,512", ":T512,512", ":K512*,512", ":S512", ":T0,512"]:
        cases += [(name, rule, grid) for name, rule in named.items()]
    for name, rule, grid in cases:
        file = save_rle("surface.rle", soup_cells(512, 512), rule + grid, -256, -256)
        beside_quicklife(lifed, f"{name} on {grid or 'the plane'}".replace("*", "\\*"), file, 200)


def streams(lifed: Server) -> None:
    table("32 frames", "`/frames`, ms", "`/simulate`, ms", "Times as long")

    def timer(path: str, body: bytes) -> Timer:
        return Timer(lambda: timed(lambda: lifed.exchange(path, body)))

    for name, power in [("wedge-grow", 24), ("metacatacryst", 28)]:
        body = (GOLLY / f"HashLife/{name}.mc").read_bytes()
        query = f"output=none&generations={2**power}"
        frames, whole = race(
            timer(f"/frames?{query}&every={2**power // 32}", body),
            timer(f"/simulate?{query}", body),
        )
        row(f"{name} to 2^{power}", ms(frames), ms(whole), f"{frames / whole:.1f}")


def curves(lifed: Server) -> None:
    table("The population of 10,000 generations", "lifed, ms", "`bgolly -i 1`, ms", "Ratio")
    path = "/frames?generations=10000&output=none"
    patterns = {"Gosper gun": GUN, "R-pentomino": R_PENTOMINO, "acorn": ACORN, "Lidka": LIDKA}
    for name, cells in patterns.items():
        file = save_rle("curve.rle", cells)
        ask = partial(lifed.exchange, path, cells.encode())
        run = partial(programs.bgolly, "QuickLife", file, 10_000, "-i", "1")
        expected = [int(line.split()[-1].replace(",", "")) for line in run().splitlines()[-10_000:]]
        assert [json.loads(line)["population"] for line in ask().splitlines()[1:]] == expected
        load = partial(timed, partial(programs.bgolly, "QuickLife", file, 0))
        own, golly = race(Timer(partial(timed, ask)), Timer(partial(timed, run), load))
        row(name, ms(own), ms(golly), f"{golly / own:.1f}×")


def kernel(lifed: Server) -> None:
    table("Dense kernel", "10⁹ cells/s", "Gate limit", "Share")
    cells = 2048**2 * 1000

    def at_the_limit() -> float:
        return cells / float(subprocess.check_output([*ONE_CORE, WORK / "gates"]))

    own, limit = race(lifed.timer(b"", 1000, "soup=1&width=2048&height=2048"), Timer(at_the_limit))
    row("2048²", f"{cells / own / 1e9:.0f}", f"{cells / limit / 1e9:.0f}", f"{limit / own:.0%}")
