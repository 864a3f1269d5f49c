"""Measures the memory of /next on a large board, and how soon a very large job stops.

Usage: python3 tests/load/large_board.py [BINARY]
"""

import time

from harness import Request, Server, Verdict, lifed, send, start_sending, wait_until
from workloads import board, on_torus


def ms_to_cancel(server: Server, request: Request, head_start: float) -> float:
    """From the client's leaving until the worker is free."""
    with start_sending(server.port, request):
        wait_until(lambda: server.metric("lifed_running_jobs") == 1)
        time.sleep(head_start)
    began = time.monotonic()
    wait_until(lambda: server.metric("lifed_running_jobs") == 0)
    return 1000 * (time.monotonic() - began)


def main() -> None:
    verdict = Verdict()
    request = Request("/next", board(4096))
    with lifed() as server:
        outcomes = {send(server.port, request).outcome for _ in range(5)}
        peak = server.peak_mib()
        verdict.check(outcomes == {"ok"} and peak <= 48, f"4096x4096 /next: peak {peak:.1f} MiB")
    with lifed("--max-memory", "2GiB") as server:
        for side in (16384, 32768, 65536):
            worst = max(ms_to_cancel(server, on_torus(side), wait) for wait in (0.05, 0.3, 1, 3))
            verdict.check(worst < 100, f"{side}x{side}: cancelled within {worst:.0f} ms")
    verdict.exit()


if __name__ == "__main__":
    main()
