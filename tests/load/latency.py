"""Times short jobs on an idle server, and again while 20 endless jobs run or wait.

Each must then answer within 50 ms plus three times its idle time. flood.py runs this too.

Usage: python3 tests/load/latency.py [BINARY]
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median

from harness import Request, Server, Verdict, lifed, milliseconds, start_sending, wait_until
from workloads import EXAMPLE, board, on_torus

LONG_JOBS = 20
ROUNDS = 7
#: A job that needs more than this alone is promised nothing.
SHORT_MS = 50
#: Chaos costs the same in every generation, so a run's time follows its length.
CHAOS = "rule=B2/S&topology=torus&width=509&height=503&output=none"


def allowance(idle_ms: float) -> float:
    return 50 + 3 * idle_ms


def times(port: int, request: Request) -> list[float]:
    """The milliseconds that the whole reply took, in every round."""
    return [milliseconds(port, request) for _ in range(ROUNDS)]


def short_jobs(port: int) -> dict[str, Request]:
    """The runs of chaos are sized for this machine."""

    def chaos(route: str, generations: int) -> Request:
        return Request(f"{route}generations={generations}&{CHAOS}", board(32))

    per_ms = 2000 / median(times(port, chaos("/simulate?", 2000)))
    step = round(5 * per_ms)
    return {
        "/healthz": Request("/healthz"),
        "/next, the example": EXAMPLE,
        "/next, 200x200": Request("/next", board(200)),
        "/next, a 2 MiB body": Request("/next", board(1024)),
        "/next, an 8 MiB body": Request("/next?output=none", board(2048)),
        "/simulate, 20 ms": chaos("/simulate?", round(20 * per_ms)),
        "/simulate, 35 ms": chaos("/simulate?", round(35 * per_ms)),
        "/analyze, the R-pentomino": Request("/analyze", b"b2o$2o$bo!"),
        "/render, a PNG": Request("/render?size=512", board(200)),
        "/render, a GIF": Request("/render?format=gif&generations=5", board(32)),
        "/frames, a blinker": Request("/frames?generations=3", b"3o!"),
        "/frames, 25 ms": chaos(f"/frames?every={step}&", 5 * step),
    }


@contextmanager
def long_jobs(server: Server) -> Iterator[None]:
    request = on_torus(2000)
    with ExitStack() as clients:
        for _ in range(LONG_JOBS):
            clients.enter_context(start_sending(server.port, request))
        yield
    wait_until(server.is_idle)


def all_run_or_wait(server: Server) -> bool:
    return server.metric("lifed_running_jobs") + server.metric("lifed_queue_depth") == LONG_JOBS


def measure(workers: str, verdict: Verdict) -> None:
    with lifed("--workers", workers, "--time-limit", "1h") as server:
        jobs = short_jobs(server.port)
        idle = {name: median(times(server.port, job)) for name, job in jobs.items()}
        with long_jobs(server):
            wait_until(lambda: all_run_or_wait(server))
            worst = {name: max(times(server.port, job)) for name, job in jobs.items()}
            verdict.check(
                all_run_or_wait(server), f"{LONG_JOBS} long jobs ran or waited throughout"
            )
        for name, job in jobs.items():
            # Long jobs that have only just come still have their slices. This has no target.
            with long_jobs(server):
                in_burst = milliseconds(server.port, job)
            alone = idle[name]
            loaded = worst[name]
            verdict.check(
                alone < SHORT_MS and loaded <= allowance(alone),
                f"{name}: {alone:.1f} ms alone, at worst {loaded:.1f} of {allowance(alone):.0f} ms"
                f"; {in_burst:.1f} ms as the long jobs arrive",
            )


def main() -> None:
    verdict = Verdict()
    for workers in ("1", "2"):
        print(f"--workers {workers}")
        measure(workers, verdict)
    verdict.exit()


if __name__ == "__main__":
    main()
