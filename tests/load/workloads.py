"""Requests that are costly in every way that we know of."""

import gzip
import random

from harness import MIB, Request

EXAMPLE = Request("/next", b'{"board": [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]}')
FOREVER = 10**18


def board(side: int) -> bytes:
    """A random square, as compact JSON."""
    chance = random.Random(side)
    rows = (",".join(f"{chance.getrandbits(side):0{side}b}") for _ in range(side))
    return ('{"board":[[' + "],[".join(rows) + "]]}").encode()


def macrocell(level: int) -> bytes:
    """A square of 2^level cells a side, filled with blinkers, in one line for each level."""
    nodes = (f"{n} {n - 3} {n - 3} {n - 3} {n - 3}\n" for n in range(4, level + 1))
    return ("[M2]\n$$..***$\n" + "".join(nodes)).encode()


def on_torus(side: int) -> Request:
    """A few bytes that fill a torus with chaos for good."""
    query = f"rule=B2/S&topology=torus&width={side}&height={side}&output=none"
    return Request(f"/simulate?generations={FOREVER}&{query}", board(32))


def explosion(route: str) -> Request:
    return Request(f"{route}&rule=B2/S&topology=unbounded", board(8))


def small_bodies() -> dict[str, Request]:
    return {
        "chaos on a torus": on_torus(2000),
        "chaos on a 93 MiB torus": on_torus(28000),
        "a grid that can never fit": on_torus(10**6),
        "explosion": explosion(f"/simulate?generations={FOREVER}"),
        "explosion, analysed": explosion("/analyze?max_generations=1000000000"),
        "explosion, streamed": explosion("/frames?generations=1000000&every=1000&output=none"),
        "explosion, animated": explosion("/render?format=gif&generations=9000&size=4096"),
        "vast macrocell to RLE": Request("/next?output=rle", macrocell(60)),
        "vast macrocell to cells": Request("/next?output=cells", macrocell(16)),
        "vast macrocell, analysed": Request("/analyze", macrocell(40)),
        "vast macrocell, drawn": Request("/render?size=4096", macrocell(60)),
        "vast RLE": Request("/next", b"2000000000o$2000000000o!"),
        "a 60 MiB reply": Request("/next?width=5600&height=5600&output=board", b"3o!"),
        "small gzip bomb": Request("/next", gzip.compress(b"[[" + b"0," * 31 * MIB)),
        "shallow nesting": Request("/next", b"[" * 60_000),
    }


def large_bodies() -> dict[str, Request]:
    cells = ",".join(f"[{n * 7919},{n * n}]" for n in range(500_000))
    return {
        "a 2 MiB board": Request(f"/simulate?generations={FOREVER}&rule=B34/S34", board(1024)),
        "a 2 MiB board, analysed": Request("/analyze?topology=unbounded", board(1024)),
        "a 32 MiB board": Request("/next", board(4096)),
        "8 million one-cell rows": Request("/next", b"[" + b"[1]," * 7_999_999 + b"[1]]"),
        "scattered cells": Request("/next", f'{{"cells":[{cells}]}}'.encode()),
        "gzip bomb": Request("/next", gzip.compress(bytes(16 * MIB)) * 64),
        "empty gzip members": Request("/next", gzip.compress(b"") * 400_000),
        "deep nesting": Request("/next", b'{"rule":' + b"[" * 16 * MIB),
        "a body over the limit": Request("/next", bytes(65 * MIB)),
    }
