"""Puts several kinds of load on a server at once, and checks what the pool promises.

Usage: python3 tests/load/mixed.py [BINARY]
"""

import http.client
import json
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial

from harness import (
    HOST,
    MIB,
    Reply,
    Request,
    Verdict,
    after,
    lifed,
    milliseconds,
    send,
    start_sending,
    wait_until,
)
from workloads import FOREVER, on_torus

SHORT = Request("/simulate?soup=1&width=1024&height=1024&generations=500&output=none", b"")
ENDLESS = on_torus(2000)
#: 10,000 frames of a 300 by 300 soup are 1.8 GB.
STREAM = "/frames?soup=1&width=300&height=300&generations=10000"
CHAOS = "soup=1&rule=B2/S&topology=torus&width=509&height=503&output=none"


def slowest(port: int, request: Request, done: Callable[[], bool]) -> float:
    """Sends a request over and over, and gives its worst time in milliseconds."""
    worst = 0.0
    while not done():
        worst = max(worst, milliseconds(port, request))
        time.sleep(0.02)
    return worst


def read_stream(port: int, megabytes_a_second: float, seconds: float) -> bytes:
    """Reads STREAM at a steady rate for at most so many seconds, and gives its last bytes."""
    with closing(http.client.HTTPConnection(HOST, port, timeout=90)) as connection:
        connection.request("POST", STREAM)
        response = connection.getresponse()
        began = time.monotonic()
        total = 0
        tail = b""
        while (piece := response.read(64 << 10)) and time.monotonic() < began + seconds:
            total += len(piece)
            tail = (tail + piece[-500:])[-500:]
            time.sleep(max(0, began + total / (megabytes_a_second * 1e6) - time.monotonic()))
        return tail


def trickle_of_endless_jobs(verdict: Verdict, workers: str) -> None:
    with lifed("--workers", workers) as server, ThreadPoolExecutor(1) as probe:
        with ExitStack() as clients:
            worst = probe.submit(slowest, server.port, SHORT, after(6))
            for _ in range(100):
                clients.enter_context(start_sending(server.port, ENDLESS))
                time.sleep(0.05)
            took = worst.result()
        load = f"20 endless jobs a second, --workers {workers}"
        verdict.check(took < 1000, f"{load}: a short job took at most {took:.0f} ms")


def stream_beside_an_endless_job(verdict: Verdict, is_stream_first: bool) -> None:
    with lifed("--workers", "1", "--time-limit", "5s") as server, ProcessPoolExecutor(1) as reader:
        if is_stream_first:
            reader.submit(read_stream, server.port, 100, 4)
            time.sleep(0.5)
        with start_sending(server.port, ENDLESS):
            if not is_stream_first:
                reader.submit(read_stream, server.port, 100, 4)
            took = slowest(server.port, SHORT, after(3))
        load = "a stream, then an endless job" if is_stream_first else "the reverse"
        verdict.check(took < 300, f"{load}: a short job took at most {took:.0f} ms")


def fast_and_slow_readers(verdict: Verdict) -> None:
    with lifed("--workers", "1") as server, ProcessPoolExecutor(2) as readers:
        readers.submit(read_stream, server.port, 1, 46)
        tail = readers.submit(read_stream, server.port, 40, 90).result()
        finding = "a stream read at 40 MB/s, beside one read at 1 MB/s, finishes"
        verdict.check(b'"generation":10000,' in tail and b"error" not in tail, finding)


def fetch_large_boards(port: int, request: Request) -> None:
    for _ in range(6):
        milliseconds(port, request)


def health_beside_large_replies(verdict: Verdict, path: str, body: bytes) -> None:
    worst = {}
    for accepts_gzip in (False, True):
        request = Request(f"{path}?soup=1&width=5000&height=5000", body, accepts_gzip)
        with lifed() as server, ProcessPoolExecutor(2) as clients:
            fetches = [clients.submit(fetch_large_boards, server.port, request) for _ in range(2)]
            worst[accepts_gzip] = slowest(server.port, Request("/healthz"), fetches[0].done)
            for fetch in fetches:
                fetch.result()
    verdict.check(
        worst[True] < worst[False] + 20,
        f"5000x5000 boards from {path}: /healthz took at most {worst[True]:.0f} ms with gzip, "
        f"and {worst[False]:.0f} ms without",
    )


def long_streams_in_a_short_queue(verdict: Verdict, request: Request) -> None:
    refused = 'lifed_refusals_total{code="overloaded"}'
    with lifed("--workers", "2", "--queue", "2") as server, ExitStack() as stack:
        clients = [stack.enter_context(start_sending(server.port, request)) for _ in range(30)]
        wait_until(lambda: server.metric(refused) == 26)
        depth = server.metric("lifed_queue_depth")
        statuses = Counter[str]()
        for client in clients:
            client.settimeout(0.2)
            try:
                statuses[client.recv(12)[9:].decode()] += 1
            except TimeoutError:
                statuses["waiting"] += 1
        verdict.check(
            depth == 2 and statuses == {"200": 2, "waiting": 2, "429": 26},
            f"30 long requests to {request.path.split('?')[0]}, --queue 2: {dict(statuses)}",
        )


def outcome_of_a_batch(reply: Reply) -> str:
    if reply.status != 200:
        return reply.outcome
    return "whole" if reply.body.count(b'{"board"') == 300 else "cut"


def crowd_of_batches(verdict: Verdict, *flags: str) -> None:
    request = Request("/batch/simulate?generations=100&width=16&height=16", b'{"soup":1}\n' * 300)
    with lifed(*flags) as server, ThreadPoolExecutor(500) as clients:
        replies = clients.map(partial(send, server.port), [request] * 500)
        outcomes = Counter(map(outcome_of_a_batch, replies))
        finding = f"500 batches of 300 lines, {' '.join(flags)}: {dict(outcomes)}"
        verdict.check(set(outcomes) <= {"whole", "overloaded"}, finding)


def batch_that_fills_the_memory(verdict: Verdict) -> None:
    body = b'{"soup":1,"width":2000,"height":2000}' + b"\n" * 9 * MIB
    with lifed("--max-memory", "16MiB") as server:
        code = json.loads(send(server.port, Request("/batch/next", body)).body)["error"]["code"]
        verdict.check(code == "too_large", f"a batch that leaves no room for its line: {code}")


def main() -> None:
    verdict = Verdict()
    for workers in ("1", "2"):
        trickle_of_endless_jobs(verdict, workers)
    for is_stream_first in (True, False):
        stream_beside_an_endless_job(verdict, is_stream_first)
    fast_and_slow_readers(verdict)
    health_beside_large_replies(verdict, "/next", b"")
    health_beside_large_replies(verdict, "/batch/next", b"{}")
    frames = Request(f"/frames?generations=1000000&every=100&{CHAOS}", b"")
    batch = Request(f"/batch/simulate?{CHAOS}", b'{"generations":1}\n{"generations":%d}' % FOREVER)
    for request in (frames, batch):
        long_streams_in_a_short_queue(verdict, request)
    crowd_of_batches(verdict, "--workers", "2")
    crowd_of_batches(verdict, "--workers", "1", "--queue", "16", "--max-memory", "16MiB")
    batch_that_fills_the_memory(verdict)
    verdict.exit()


if __name__ == "__main__":
    main()
