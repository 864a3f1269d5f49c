"""The patterns that several comparisons share."""

import random
from pathlib import Path

from programs import WORK

GOLLY = Path("/usr/share/golly/Patterns")
ACORN = "bo$3bo$2o2b3o!"  # Charles Corderman
GLIDER = "bo$2bo$3o!"  # Richard Guy
R_PENTOMINO = "b2o$2o$bo!"  # John Conway
LIDKA = "10b3o$10bo$10bo3bo$11bo2bo$12b3o2$bo$obo$bo!"  # Andrzej Okrasinski
GUN = (  # Bill Gosper
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
)


def soup(width: int, height: int) -> list[str]:
    bits = random.Random(width)
    return [f"{bits.getrandbits(width):0{width}b}" for _ in range(height)]


def soup_cells(width: int, height: int) -> str:
    """As the body of an RLE file."""
    return "$\n".join(soup(width, height)).translate(str.maketrans("01", "bo")) + "!"


def soup_json(width: int, height: int, comma: str = ",") -> bytes:
    rows = comma.join(f"[{comma.join(row)}]" for row in soup(width, height))
    return f'{{"board":[{rows}]}}'.encode()


def save_rle(name: str, body: str, rule: str = "B3/S23", x: int = 0, y: int = 0) -> Path:
    (WORK / name).write_text(f"#CXRLE Pos={x},{y}\nx = 0, y = 0, rule = {rule}\n{body}\n")
    return WORK / name


def soup_rle(width: int, height: int, rule: str = "B3/S23") -> Path:
    return save_rle("soup.rle", soup_cells(width, height), rule, -(width // 2), -(height // 2))
