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


def best_of(run: Callable[[], float]) -> float:
    """The least of up to 15 timings, or of as many as fit in about three seconds."""
    times = [run()]
    while len(times) < 15 and sum(times) < 3:
        times.append(run())
    return min(times)


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


@dataclass
class Server:
    port: int
    pid: int

    def post(self, path: str, body: bytes) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request("POST", path, body, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        result = json.load(reply)
        assert reply.status == 200, result
        return result

    def simulate(self, body: bytes, generations: int, query: str = "") -> Any:
        return self.post(f"/simulate?generations={generations}&output=none&{query}", body)

    def seconds(self, body: bytes, generations: int, query: str = "") -> float:
        """The time of a run, less that of the same request for no generations."""

        def request(count: int) -> float:
            return best_of(lambda: timed(lambda: self.simulate(body, count, query)))

        return request(generations) - request(0)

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


def bgolly(algorithm: str, file: Path, generations: int, *flags: str, patience: float = 600) -> str:
    command = ["bgolly", "-a", algorithm, "-M", "4096", "-m", str(generations), *flags, str(file)]
    run = subprocess.run(ONE_CORE + command, capture_output=True, check=True, timeout=patience)
    return run.stdout.decode()


def bgolly_seconds(algorithm: str, file: Path, generations: int, patience: float = 600) -> float:
    """Infinite if it takes longer than `patience`."""

    def run(count: int) -> float:
        quietly = ("-q", "-q")
        return best_of(
            lambda: timed(lambda: bgolly(algorithm, file, count, *quietly, patience=patience))
        )

    try:
        return run(generations) - run(0)
    except subprocess.TimeoutExpired:
        return float("inf")


def bgolly_save(algorithm: str, file: Path, generations: int, name: str) -> Path:
    bgolly(algorithm, file, generations, "-q", "-q", "-o", str(WORK / name))
    return WORK / name


def bgolly_population(algorithm: str, file: Path, generations: int) -> int:
    end = bgolly_save(
        algorithm, file, generations, "end.mc" if algorithm == "HashLife" else "end.rle"
    )
    return int(bgolly(algorithm, end, 0).split()[-1].replace(",", ""))


def lifelib_seconds(engine: str, file: Path, generations: int, population: int) -> float:
    """Also checks that it ends with this population."""

    def run() -> float:
        command = [*ONE_CORE, str(WORK / "lifelib"), engine, str(file), str(generations)]
        seconds, found = subprocess.run(command, capture_output=True, check=True).stdout.split()
        assert int(found) == population % LIFELIB_MODULUS, f"lifelib disagrees on {file}"
        return float(seconds)

    return best_of(run)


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
