#!/usr/bin/env python3
"""Holds a running lifed to bgolly on folders of pattern files.

    tests/corpus/compare.py http://localhost:8080 /usr/share/golly/Patterns

Each file must be refused as `unsupported_rule`, or have bgolly's population and bounding box as
read and 100 generations later. bgolly must then find the same state in lifed's RLE and macrocell.
"""

import json
import re
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

GENERATIONS = 100
RULE_TABLES = "/usr/share/golly/Rules/"
NOT_PATTERNS = {".lua", ".py", ".zip"}


class Shape(NamedTuple):
    """Live cells, by their number and the edges of their bounding box."""

    population: int = 0
    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0


def union(parts: list[tuple[Shape, int, int]]) -> Shape:
    """All of the shapes, each moved by its x and y."""
    moved = [(s[0], s[1] + x, s[2] + y, s[3] + x, s[4] + y) for s, x, y in parts if s.population]
    if not moved:
        return Shape()
    populations, lefts, tops, rights, bottoms = zip(*moved, strict=True)
    return Shape(sum(populations), min(lefts), min(tops), max(rights), max(bottoms))


CELL = Shape(1, 0, 0, 1, 1)


def measure(macrocell: str) -> Shape:
    """The live cells of a file that bgolly wrote. Odd states are live, as in LifeHistory."""
    nodes = [Shape()]
    level = 3
    for line in macrocell.splitlines():
        if line[0].isdigit():
            level, *numbers = map(int, line.split())
            children = [nodes[n] if level > 1 else (Shape(), CELL)[n % 2] for n in numbers]
            half = 2 ** (level - 1)
            parts = [(child, at % 2 * half, at // 2 * half) for at, child in enumerate(children)]
            nodes.append(union(parts))
        elif line[0] in ".*$":
            rows = enumerate(line.split("$"))
            marks = [(mark, x, y) for y, row in rows for x, mark in enumerate(row)]
            nodes.append(union([(CELL, x, y) for mark, x, y in marks if mark == "*"]))
    return union([(nodes[-1], -(2 ** (level - 1)), 1 - 2 ** (level - 1))])


def settings(macrocell: str) -> list[str]:
    """The lines with the rule, grid and generation. bgolly keeps the names of Life's tables."""
    lines = macrocell.replace("LifeHistory", "Life").replace("Life", "B3/S23").splitlines()
    return [line for line in lines if line.startswith(("#R", "#G"))]


def bgolly(file: bytes, generation: int) -> str:
    """The macrocell of a file at an absolute generation."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in")
        result = Path(folder, "out.mc")
        # bgolly takes an indented file for a picture.
        source.write_bytes(re.sub(rb"(?m)^ +", b"", file) if file.startswith(b" ") else file)
        for algorithm in ("HashLife", "RuleLoader"):
            options = ["-q", "-q", "-a", algorithm, "-s", RULE_TABLES, "-m", str(generation)]
            command = ["bgolly", *options, "-o", str(result), str(source)]
            subprocess.run(command, capture_output=True, check=False)
            if result.exists():
                return result.read_text()
    raise ValueError("bgolly cannot open it")


def simulate(url: str, file: bytes, generations: int, output: str) -> Any:
    query = f"{url}/simulate?generations={generations}&output={output}"
    request = urllib.request.Request(query, file, {"Content-Type": "text/plain"})
    try:
        with urllib.request.urlopen(request) as reply:
            return json.load(reply)
    except urllib.error.HTTPError as refusal:
        return json.load(refusal)


def shape_of(url: str, file: bytes, generations: int, state: Any) -> Shape:
    """lifed's live cells, in Golly's coordinates."""
    width = state["width"]
    height = state["height"]
    if "x" in state:
        return union([(Shape(state["population"], 0, 0, width, height), state["x"], state["y"])])
    cells = simulate(url, file, generations, "cells")["cells"]
    return union([(CELL, x - width // 2, y - height // 2) for x, y in cells])


def compare(url: str, file: bytes) -> str:
    """The outcome for one file. Raises ValueError where the two programs differ."""
    for generations in (0, GENERATIONS):
        state = simulate(url, file, generations, "none")
        if state.get("code") == "unsupported_rule":
            return "refused for its rule"
        if "code" in state:
            raise ValueError(state["detail"])
        if state["rule"].startswith("B0"):
            return "opened; B0, for which bgolly is no oracle"
        # bgolly knows no rule by this name.
        spelt = file.replace(b"rule = tlife", b"rule = B3/S2-i34q")
        expected = bgolly(spelt, state["generation"])
        ours = shape_of(url, file, generations, state)
        theirs = measure(expected)
        if ours != theirs:
            raise ValueError(f"after {generations}, lifed has {ours} and bgolly {theirs}")
    for output in ("macrocell", "rle"):
        written = simulate(url, file, GENERATIONS, output)
        if written.get("code") == "too_large":
            return f"agreed; too large for {output}"
        opened = bgolly(written["pattern"].encode(), 0)
        if (measure(opened), settings(opened)) != (theirs, settings(expected)):
            raise ValueError(f"bgolly finds another state in lifed's {output}")
    return "agreed"


def main(url: str, *folders: str) -> int:
    outcomes = Counter[str]()
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*")):
        if path.is_file() and path.suffix not in NOT_PATTERNS:
            try:
                outcomes[compare(url, path.read_bytes())] += 1
            except ValueError as difference:
                outcomes["DIFFERED"] += 1
                print(f"{path}: {difference}", flush=True)
    for outcome, count in outcomes.most_common():
        print(f"{count:6} {outcome}")
    return int("DIFFERED" in outcomes or not outcomes)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
