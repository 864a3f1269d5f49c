"""The largest patterns, which run entirely in HashLife. LARGE names the folder that has them."""

import gzip
import os
from pathlib import Path
from statistics import geometric_mean

import programs
from programs import LIFED, ONE_CORE, WORK, Server, race, serving
from report import ms, row, table
from samples import GOLLY


def unpacked(source: Path) -> Path:
    data = source.read_bytes()
    (WORK / "large.mc").write_bytes(gzip.decompress(data) if source.suffix == ".gz" else data)
    return WORK / "large.mc"


def large(lifed: Server) -> None:
    if "LARGE" not in os.environ:
        print("\nThe largest patterns are left out, since no folder was given.")
        return
    table("Pattern", "lifed, ms", "bgolly", "lifelib", "vs best", "Two workers, ms", "vs one")
    ratios = []
    with serving(LIFED, "--workers", "2", "--port") as two:
        for name, power in [("gemini", 15), ("caterpillar", 6), ("pi", 28), ("waterbear", 12)]:
            file = unpacked(Path(os.environ["LARGE"], f"{name}.mc.gz"))
            generations = 2**power
            body = file.read_bytes()
            population = programs.bgolly_population("HashLife", file, generations)
            assert two.simulate(body, generations)["population"] == population, name
            own, both, golly, lifelib = race(
                lifed.timer(body, generations),
                two.timer(body, generations),
                programs.bgolly_timer("HashLife", file, generations),
                programs.lifelib_timer("hash", file, generations, population),
            )
            ratios.append((min(golly, lifelib) / own, own / both))
            lead, gain = (f"{ratio:.2f}×" for ratio in ratios[-1])
            row(f"{name} to 2^{power}", ms(own), ms(golly), ms(lifelib), lead, ms(both), gain)
    lead, gain = (f"**{geometric_mean(column):.2f}×**" for column in zip(*ratios, strict=True))
    row("geometric mean", "", "", "", lead, "", gain)


def machines(lifed: Server) -> None:
    """Machines made of glider streams, which are what lifelib's StreamLife is for."""
    if "LARGE" not in os.environ:
        print("\nThe machines are left out, since no folder was given.")
        return
    table("Pattern", "lifed, ms", "StreamLife, ms", "Ratio")
    for name, power in [("demonoid", 16), ("gemini", 15)]:
        file = unpacked(Path(os.environ["LARGE"], f"{name}.mc.gz"))
        body = file.read_bytes()
        generations = 2**power
        population = lifed.simulate(body, generations)["population"]
        own, streamlife = race(
            lifed.timer(body, generations),
            programs.lifelib_timer("stream", file, generations, population),
        )
        row(f"{name} to 2^{power}", ms(own), ms(streamlife), f"{streamlife / own:.2f}×")


def cramped(_: Server) -> None:
    table("In 128 MiB", "lifed, ms", "`bgolly -M 128`", "Ratio", "Peak MiB")
    for name, power in [
        ("metacatacryst.mc", 31),
        ("loafer-gun-p8388608-linear.mc.gz", 20),
        ("hexadecimal.mc.gz", 19),
    ]:
        file = unpacked(GOLLY / "HashLife" / name)
        generations = 2**power
        body = file.read_bytes()
        flags = ["--workers", "1", "--max-memory", "128MiB"]
        with serving(*ONE_CORE, LIFED, *flags, "--port") as lifed:
            population = programs.bgolly_population("HashLife", file, generations)
            assert lifed.simulate(body, generations)["population"] == population, name
            own, golly = race(
                lifed.timer(body, generations),
                programs.bgolly_timer("HashLife", file, generations, "-M", "128"),
            )
            title = f"{name.split('.')[0]} to 2^{power}"
            peak = lifed.peak_bytes() / 2**20
            row(title, ms(own), ms(golly), f"{golly / own:.2f}×", f"{peak:.0f}")
