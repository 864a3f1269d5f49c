"""What the load scripts share: a server on loopback, a plain client, and a verdict."""

import http.client
import json
import os
import random
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

HOST = "127.0.0.1"
MIB = 1 << 20
GAUGES = ("lifed_queue_depth", "lifed_running_jobs", "lifed_memory_reserved_bytes")


@dataclass(frozen=True)
class Request:
    path: str
    body: bytes | None = None
    accepts_gzip: bool = False


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes

    @property
    def outcome(self) -> str:
        """`ok`, an error's code, or what became of the connection."""
        if self.status == 200:
            return "ok"
        is_problem = self.body.startswith(b"{")
        return str(json.loads(self.body)["code"]) if is_problem else f"{self.status} {self.body!r}"


def send(port: int, request: Request) -> Reply:
    """Sends the whole body before it reads, as most clients do. Status 0 means no reply."""
    method = "GET" if request.body is None else "POST"
    with closing(http.client.HTTPConnection(HOST, port, timeout=90)) as connection:
        try:
            headers = {"Accept-Encoding": "gzip"} if request.accepts_gzip else {}
            connection.request(method, request.path, request.body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.read())
        except (OSError, http.client.HTTPException) as error:
            return Reply(0, type(error).__name__.encode())


def milliseconds(port: int, request: Request) -> float:
    """The time that a request takes. It must succeed."""
    began = time.monotonic()
    reply = send(port, request)
    took = 1000 * (time.monotonic() - began)
    if reply.status != 200 or b'{"error"' in reply.body[-1000:]:
        raise RuntimeError(f"{request.path}: {reply.body[-1000:]!r}")
    return took


def start_sending(port: int, request: Request, fraction: float = 1) -> socket.socket:
    """Sends the first part of a request, and reads nothing."""
    body = request.body or b""
    head = f"POST {request.path} HTTP/1.1\r\nHost: lifed\r\nContent-Length: {len(body)}\r\n\r\n"
    connection = socket.create_connection((HOST, port), timeout=60)
    whole = head.encode() + body
    connection.sendall(memoryview(whole)[: int(len(whole) * fraction)])
    return connection


def crowd(
    clients: int, done: Callable[[], bool], act: Callable[[random.Random], str]
) -> Counter[str]:
    """Has each client act over and over, and counts the outcomes."""

    def client(seed: int) -> Counter[str]:
        os.nice(19)  # Clients stand for other machines. On Linux this affects one thread.
        chance = random.Random(seed)
        outcomes = Counter[str]()
        while not done():
            outcome = act(chance)
            outcomes[outcome] += 1
            if outcome == "overloaded":
                time.sleep(1)  # Retry-After
        return outcomes

    with ThreadPoolExecutor(clients) as threads:
        return sum(threads.map(client, range(clients)), Counter[str]())


def after(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


def wait_until(condition: Callable[[], bool], seconds: float = 60) -> None:
    is_late = after(seconds)
    while not condition():
        if is_late():
            raise TimeoutError(f"not within {seconds} s")
        time.sleep(0.002)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    def is_ready(self) -> bool:
        return send(self.port, Request("/readyz")).status == 200

    def metric(self, name: str) -> int:
        lines = send(self.port, Request("/metrics")).body.decode().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(name + " "))

    def is_idle(self) -> bool:
        return not any(map(self.metric, GAUGES))

    def status(self, field: str) -> int:
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field + ":"))

    def peak_mib(self) -> float:
        return self.status("VmHWM") / 1024


@contextmanager
def running(*command: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def lifed(*flags: str) -> Iterator[Server]:
    """Runs the binary that the script's first argument names."""
    port = free_port()
    with running(argument(1, "target/release/lifed"), "--port", str(port), *flags) as process:
        server = Server(port, process.pid)
        wait_until(server.is_ready)
        yield server


def argument(position: int, default: str) -> str:
    return sys.argv[position] if position < len(sys.argv) else default


class Verdict:
    """Prints each finding, and remembers whether all were good."""

    def __init__(self) -> None:
        self.failures = 0

    def check(self, is_good: bool, finding: str) -> None:
        print("ok  " if is_good else "FAIL", finding, flush=True)
        self.failures += not is_good

    def exit(self) -> None:
        sys.exit(1 if self.failures else 0)
