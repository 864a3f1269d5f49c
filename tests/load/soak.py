"""Runs a mixed load with rude clients, and checks that the server ends as it began.

Usage: python3 tests/load/soak.py [BINARY [SECONDS]]
"""

import random
import time
from pathlib import Path

from flood import ORDERLY
from harness import Request, Server, Verdict, after, argument, crowd, lifed, send, start_sending
from workloads import EXAMPLE, board, large_bodies, small_bodies

CLIENTS = 8
#: Idle threads end after ten seconds, and freed pages go back within five more.
REST = 17
#: What may stay for good: up to 8 MiB at the top of glibc's second arena, which a trim leaves
#: alone, and 4 for the rest of the arenas and the metrics of each route and status.
SLACK_MIB = 12

ORDINARY = [
    EXAMPLE,
    Request("/simulate?generations=1000", board(256)),
    Request("/analyze", b"b2o$2o$bo!"),
    Request("/frames?generations=200", board(64)),
    Request("/render?format=gif&generations=20", board(32)),
    Request("/next", b"[[0,2]]"),
]


def footprint(server: Server) -> tuple[float, int, int]:
    """Heap and stacks in MiB, threads, and open files."""
    time.sleep(REST)
    files = len(list(Path(f"/proc/{server.pid}/fd").iterdir()))
    return round(server.status("RssAnon") / 1024, 1), server.status("Threads"), files


def main() -> None:
    verdict = Verdict()
    heavy = list((small_bodies() | large_bodies()).values())
    limits = ("--max-memory", "256MiB", "--time-limit", "1s", "--client-timeout", "2s")
    with lifed("--workers", "1", *limits) as server:

        def act(chance: random.Random) -> str:
            time.sleep(chance.uniform(0, 0.2))
            request = chance.choice(heavy if chance.random() < 0.02 else ORDINARY)
            if chance.random() < 0.9:
                return send(server.port, request).outcome
            # Half a request or all of it, and then gone at once, soon, or after the timeout.
            with start_sending(server.port, request, chance.choice([0.5, 1])):
                time.sleep(chance.choice([0, 0, 0.01, 0.1, 2.5]))
            return "left"

        before = footprint(server)
        outcomes = crowd(CLIENTS, after(float(argument(2, "600"))), act)
        now = footprint(server)
        verdict.check(set(outcomes) <= ORDERLY | {"left"}, str(dict(outcomes)))
        verdict.check(
            now[0] <= before[0] + SLACK_MIB and now[1:] == before[1:],
            f"MiB, threads and files: {before} before, {now} after",
        )
        verdict.check(server.is_idle(), "every gauge is 0")
        verdict.check(server.peak_mib() < 300, f"peak {server.peak_mib():.0f} MiB")
    verdict.exit()


if __name__ == "__main__":
    main()
