"""lifed and its peers, each behind a function that runs a pattern and times only the running."""

import http.client
import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WORK = Path("target/compare")
LIFED = "target/release/lifed"
OBVIOUS = "target/release/examples/obvious"
LIFELIB_MODULUS = 2**30 + 3
ONE_CORE = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]


@dataclass
class Timer:
    """Times a run, and the loading to subtract from it."""

    run: Callable[[], float]
    load: Callable[[], float] = lambda: 0.0


def race(*timers: Timer, fewest_rounds: int = 2) -> list[float]:
    """Each one's best seconds. They take turns, so that a noisy spell hits all of them."""
    start = time.perf_counter()
    rounds = list[list[tuple[float, float]]]()
    while len(rounds) < fewest_rounds or (len(rounds) < 40 and time.perf_counter() - start < 6):
        rounds.append([(timer.run(), timer.load()) for timer in timers])
    return [
        min(run for run, _ in times) - min(load for _, load in times)
        for times in zip(*rounds, strict=True)
    ]


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


@dataclass
class Server:
    port: int
    pid: int

    def exchange(self, path: str, body: bytes) -> bytes:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request("POST", path, body, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        result = reply.read()
        assert reply.status == 200, result
        return result

    def post(self, path: str, body: bytes) -> Any:
        return json.loads(self.exchange(path, body))

    def simulate(self, body: bytes, generations: int, query: str = "") -> Any:
        return self.post(f"/simulate?generations={generations}&output=none&{query}", body)

    def timer(self, body: bytes, generations: int, query: str = "") -> Timer:
        return Timer(
            lambda: timed(lambda: self.simulate(body, generations, query)),
            lambda: timed(lambda: self.simulate(body, 0, query)),
        )

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0])


@contextmanager
def serving(*command: str) -> Iterator[Server]:
    """Starts a command whose last argument is to be a port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    limits = {"RUST_LOG": "warn", "LIFED_TIME_LIMIT": "10m", "LIFED_MAX_BODY": "1GiB"}
    with subprocess.Popen([*command, str(port)], env=os.environ | limits) as process:
        try:
            time.sleep(0.5)
            yield Server(port, process.pid)
        finally:
            process.kill()


def bgolly(algorithm: str, file: Path, generations: int, *flags: str) -> str:
    command = ["bgolly", "-a", algorithm, "-M", "4096", "-m", str(generations), *flags, str(file)]
    return subprocess.run(ONE_CORE + command, capture_output=True, check=True).stdout.decode()


def bgolly_timer(algorithm: str, file: Path, generations: int, *flags: str) -> Timer:
    return Timer(
        lambda: timed(lambda: bgolly(algorithm, file, generations, "-q", "-q", *flags)),
        lambda: timed(lambda: bgolly(algorithm, file, 0, "-q", "-q", *flags)),
    )


def bgolly_save(algorithm: str, file: Path, generations: int, name: str) -> Path:
    bgolly(algorithm, file, generations, "-q", "-q", "-o", str(WORK / name))
    return WORK / name


def bgolly_population(algorithm: str, file: Path, generations: int) -> int:
    end = bgolly_save(
        algorithm, file, generations, "end.mc" if algorithm == "HashLife" else "end.rle"
    )
    return int(bgolly(algorithm, end, 0).split()[-1].replace(",", ""))


def lifelib_timer(engine: str, file: Path, generations: int, population: int) -> Timer:
    """Also checks that it ends with this population."""

    def run() -> float:
        command = [*ONE_CORE, str(WORK / "lifelib"), engine, str(file), str(generations)]
        seconds, found = subprocess.run(command, capture_output=True, check=True).stdout.split()
        assert int(found) == population % LIFELIB_MODULUS, f"lifelib disagrees on {file}"
        return float(seconds)

    return Timer(run)


def requests_per_second(server: Server, body: bytes) -> float:
    (WORK / "body.json").write_bytes(body)
    (WORK / "post.lua").write_text(
        'wrk.method = "POST"\nwrk.headers["Content-Type"] = "application/json"\n'
        f'wrk.body = io.open("{WORK}/body.json"):read("*a")\n'
    )
    url = f"http://127.0.0.1:{server.port}/next"
    command = ["wrk", "-t1", "-c8", "-d2s", "-s", str(WORK / "post.lua"), url]
    report = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    assert "Non-2xx" not in report, report
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0])
