"""Floods a server that has 256 MiB, and watches its size and a small request's latency.

It begins with latency.py, which measures short jobs among long ones.

Usage: python3 tests/load/flood.py [BINARY]
"""

import time
from concurrent.futures import ProcessPoolExecutor

import latency
from harness import Request, Server, Verdict, after, crowd, lifed, send, wait_until
from workloads import EXAMPLE, large_bodies, small_bodies

CLIENTS = 200
SECONDS = 15
REFUSALS = {"overloaded", "time_limit", "too_large", "body_too_large"}
ORDERLY = REFUSALS | {"ok", "malformed", "invalid_cell", "invalid_request"}


def probe(port: int) -> list[float]:
    """The example's latencies in milliseconds, in order of size."""
    latencies = []
    done = after(SECONDS)
    while not done():
        began = time.monotonic()
        is_good = send(port, EXAMPLE).status == 200
        latencies.append(1000 * (time.monotonic() - began) if is_good else float("inf"))
        time.sleep(0.02)
    return sorted(latencies)


def one_at_a_time(server: Server, requests: dict[str, Request], verdict: Verdict) -> None:
    """In a flood most requests are refused, so each also gets the whole server once."""
    for name, request in requests.items():
        began = time.monotonic()
        outcome = send(server.port, request).outcome
        figures = f"{time.monotonic() - began:.1f} s, peak so far {server.peak_mib():.0f} MiB"
        verdict.check(outcome in ORDERLY - {"overloaded"}, f"{name}: {outcome}, {figures}")


def flood(server: Server, requests: dict[str, Request], verdict: Verdict) -> list[float]:
    """Returns the example's latencies meanwhile."""
    choices = list(requests.values())
    # In a process of its own, the probe does not wait for this one's interpreter lock.
    with ProcessPoolExecutor(1) as process:
        latencies = process.submit(probe, server.port)
        outcomes = crowd(
            CLIENTS,
            latencies.done,
            lambda chance: send(server.port, chance.choice(choices)).outcome,
        )
    verdict.check(set(outcomes) <= ORDERLY, f"{CLIENTS} clients: {dict(outcomes)}")
    wait_until(server.is_idle)
    return latencies.result()


def summary(latencies: list[float]) -> str:
    median, p99 = (latencies[int(len(latencies) * rank)] for rank in (0.5, 0.99))
    return f"the example: median {median:.1f} ms, p99 {p99:.1f} ms, worst {latencies[-1]:.1f} ms"


def main() -> None:
    verdict = Verdict()
    small = small_bodies()
    large = large_bodies()
    for workers in ("1", "2"):
        print(f"--workers {workers}")
        latency.measure(workers, verdict)
        with lifed("--max-memory", "256MiB", "--workers", workers, "--time-limit", "3s") as server:
            if workers == "1":
                one_at_a_time(server, small | large, verdict)
            for requests in (small, small | large):
                latencies = flood(server, requests, verdict)
                verdict.check(latencies[-1] < 50, summary(latencies))
            verdict.check(server.peak_mib() < 300, f"peak {server.peak_mib():.0f} MiB")
    verdict.exit()


if __name__ == "__main__":
    main()
