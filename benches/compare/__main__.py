"""The comparisons of docs/performance.md. Run them with benches/compare.sh."""

import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import geometric_mean

import programs
from bulk import bulk
from cliffs import curves, kernel, rules, sparse, streams, surfaces
from fate import census, fate
from files import files
from hunt import hunt
from large import cramped, large, machines
from programs import LIFED, OBVIOUS, ONE_CORE, Server, race, serving
from report import ms, row, table
from samples import ACORN, GOLLY, GUN, LIDKA, save_rle, soup_json, soup_rle


def grids(lifed: Server) -> None:
    table("50% soup, 1,000 generations", "lifed, ms", "10⁹ cells/s", "Against", "Ratio")

    def report(name: str, cells: int, seconds: float, against: str, ratio: str) -> None:
        row(name, ms(seconds), f"{cells * 1000 / seconds / 1e9:.0f}", against, ratio)

    for width, height, topology, suffix in [(256, 200, "bounded", "P"), (1500, 1000, "torus", "T")]:
        expected = programs.bgolly_population(
            "QuickLife", soup_rle(width, height, f"B3/S23:{suffix}{width},{height}"), 1000
        )
        assert (
            lifed.simulate(soup_json(width, height), 1000, f"topology={topology}")["population"]
            == expected
        )

    for side in [1024, 4096]:
        file = soup_rle(side, side)
        board = soup_json(side, side)
        population = lifed.simulate(board, 1000, "topology=unbounded")["population"]
        tree = programs.bgolly_save("HashLife", file, 0, "soup.mc")
        # lifed runs the bounded grid. The peers run the plane, which is their fast case.
        own, golly, lifelib = race(
            lifed.timer(board, 1000),
            programs.bgolly_timer("QuickLife", file, 1000),
            programs.lifelib_timer("tiles", tree, 1000, population),
        )
        for peer, seconds in [("bgolly's QuickLife", golly), ("lifelib's tiles", lifelib)]:
            report(f"{side}²", side**2, own, f"{peer}, {ms(seconds)} ms", f"{seconds / own:.1f}×")

    square = soup_json(1024, 1024)
    vast = "soup=1&width=16384&height=16384"
    for name, cells, body, query in [
        ("16384²", 16384**2, b"", vast),
        ("1500×1000 torus", 1500 * 1000, soup_json(1500, 1000), "topology=torus"),
        ("1024², B34/S34", 1024**2, square, "rule=B34/S34"),
        ("1024², B2-a/S12", 1024**2, square, "rule=B2-a/S12"),
    ]:
        own, usual = race(lifed.timer(body, 1000, query), lifed.timer(square, 1000))
        report(name, cells, own, "our own 1024²", f"{cells / own / (1024**2 / usual):.0%}")

    board = soup_json(4096, 4096)
    with serving(LIFED, "--workers", "2", "--port") as two:
        both, one = race(two.timer(board, 1000), lifed.timer(board, 1000))
        report("4096², two workers", 4096**2, both, "one worker", f"{one / both:.2f}×")

    table("Peak memory", "MiB")
    with serving(LIFED, "--port") as fresh:
        fresh.post("/next", soup_json(4096, 4096))
        row(
            "the whole process, for `/next` on 4096² (a 32 MiB body)",
            f"{fresh.peak_bytes() / 2**20:.1f}",
        )
    with serving(LIFED, "--port") as fresh:
        idle = fresh.peak_bytes()
        fresh.simulate(b"", 100, vast)
        row(
            "beyond the 32 MiB of a packed 16384² board",
            f"{(fresh.peak_bytes() - idle) / 2**20 - 32:.1f}",
        )


def compare(lifed: Server, cases: list[tuple[str, Path, int, str]]) -> None:
    """Each case has a name, a file, the generations, and how the table writes those."""
    table("Pattern", "Generations", "lifed, ms", "bgolly", "lifelib", "vs bgolly", "vs best")
    vs_bgolly = []
    vs_best = []
    for name, source, generations, label in cases:
        file = programs.bgolly_save("HashLife", source, 0, "start.mc")
        population = lifed.simulate(file.read_bytes(), generations)["population"]
        assert population == programs.bgolly_population("HashLife", file, generations), name
        timers = [lifed.timer(file.read_bytes(), generations)]
        engines = [("HashLife", "hash")]
        # In a longer run, only the HashLifes stand a chance.
        if generations <= 50_000:
            engines.append(("QuickLife", "tiles"))
        for algorithm, engine in engines:
            timers.append(programs.bgolly_timer(algorithm, source, generations))
            timers.append(programs.lifelib_timer(engine, file, generations, population))
        own, *peers = race(*timers)
        golly = min(peers[0::2])
        lifelib = min(peers[1::2])
        vs_bgolly.append(golly / own)
        vs_best.append(min(golly, lifelib) / own)
        times = [ms(own), ms(golly), ms(lifelib)]
        row(name, label, *times, f"{vs_bgolly[-1]:.1f}×", f"{vs_best[-1]:.1f}×")
    means = [f"**{geometric_mean(ratios):.1f}×**" for ratios in (vs_bgolly, vs_best)]
    row("geometric mean", "", "", "", "", *means)


def from_golly(path: str, generations: int, label: str = "") -> tuple[str, Path, int, str]:
    return Path(path).name.split(".")[0], GOLLY / path, generations, label or f"{generations:,}"


def plane(lifed: Server) -> None:
    cases = [
        ("acorn", save_rle("acorn.rle", ACORN), 5206, "5,206"),
        ("Lidka", save_rle("lidka.rle", LIDKA), 30_000, "30,000"),
        ("Gosper gun", save_rle("gun.rle", GUN), 10**18, "10¹⁸"),
        from_golly("Life/Breeders/breeder.lif", 10**9, "10⁹"),
        from_golly("HashLife/metapixel-galaxy.mc.gz", 2**20, "2²⁰"),
        from_golly("HashLife/metacatacryst.mc", 2**30, "2³⁰"),
    ]
    compare(lifed, cases)


def patterns(lifed: Server) -> None:
    """A wider sample of Golly's collection."""
    cases = [
        from_golly("Life/Methuselahs/rabbits-relation-17465.rle", 17_466),
        from_golly("Life/Methuselahs/natural-LWSS.rle", 10_000),
        from_golly("Life/Methuselahs/temp-pulsars-big-s.rle", 10**6, "10⁶"),
        from_golly("Life/Methuselahs/ark2.rle", 10**6, "10⁶"),
        from_golly("Life/Breeders/LWSS-breeder.rle", 10_000),
        from_golly("Life/Breeders/c4-diag-switch-engines.rle", 10**6, "10⁶"),
        from_golly("Life/Breeders/p90-rake-factory.rle", 10**5, "10⁵"),
        from_golly("Life/Breeders/p100-H-channel-breeder.rle", 10**9, "10⁹"),
        from_golly("HashLife/broken-lines.mc", 2**18, "2¹⁸"),
        from_golly("HashLife/metapixel-p216-gun.mc.gz", 2**16, "2¹⁶"),
        from_golly("HashLife/nick-gotts-2.mc", 2**18, "2¹⁸"),
        from_golly("HashLife/wedge-grow.mc", 2**24, "2²⁴"),
    ]
    compare(lifed, cases)


def http(_: Server) -> None:
    """PREVIOUS may name the binary of an earlier release, as a second peer."""
    with ExitStack() as stack:
        lifed = stack.enter_context(serving(LIFED, "--port"))
        peers = {"The obvious service": stack.enter_context(serving(OBVIOUS))}
        if previous := os.environ.get("PREVIOUS"):
            peers["The previous release"] = stack.enter_context(serving(previous, "--port"))
        table("`/next`", "lifed, requests/s", *(cell for name in peers for cell in (name, "Ratio")))
        servers = [lifed, *peers.values()]
        for name, body in [
            ("4×3", json.dumps({"board": [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]}).encode()),
            ("64²", soup_json(64, 64)),
            ("1024²", soup_json(1024, 1024)),
            ("1024², spaced as by `json.dumps`", soup_json(1024, 1024, ", ")),
        ]:
            assert len({str(one.post("/next", body)["board"]) for one in servers}) == 1
            rounds = [
                [programs.requests_per_second(one, body) for one in servers] for _ in range(3)
            ]
            own, *others = map(max, zip(*rounds, strict=True))
            cells = (cell for peer in others for cell in (f"{peer:,.0f}", f"{own / peer:.2f}×"))
            row(name, f"{own:,.0f}", *cells)


def main() -> None:
    engines = (grids, kernel, sparse, rules, surfaces, plane, patterns, large, machines, cramped)
    others = (streams, curves, files, http, fate, census, bulk, hunt)
    sections = {one.__name__: one for one in (*engines, *others)}
    with serving(*ONE_CORE, LIFED, "--workers", "1", "--port") as lifed:
        for name in sys.argv[1:] or sections:
            sections[name](lifed)


main()
