"""Runs the image locked down in 256 MiB and one CPU, floods it, and stops it in mid-job.

It shares the host's network, and listens on loopback only. The image's own address is tried in
containers that have no network. Linux only.

Usage: python3 tests/load/container.py [IMAGE [ENGINE [RUN_FLAGS]]], by default lifed and docker
"""

import errno
import json
import shlex
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from flood import flood, one_at_a_time, summary
from harness import HOST, Request, Server, Verdict, argument, free_port, send, wait_until
from workloads import board, large_bodies, small_bodies

IMAGE = argument(1, "lifed")
LOCKED_DOWN = "--read-only --cap-drop ALL --security-opt no-new-privileges --memory 256m --cpus 1"
#: Some seconds of work, which is less than the time limit.
JOB = Request("/simulate?generations=100000&rule=B34/S34&topology=torus", board(512))
#: A seccomp profile that answers as a kernel without IPv6 does.
NO_IPV6 = {
    "defaultAction": "SCMP_ACT_ALLOW",
    "syscalls": [
        {
            "names": ["socket"],
            "args": [{"index": 0, "op": "SCMP_CMP_EQ", "value": socket.AF_INET6}],
            "action": "SCMP_ACT_ERRNO",
            "errnoRet": errno.EAFNOSUPPORT,
        }
    ],
}


def engine(*arguments: str) -> str:
    command = [*shlex.split(argument(2, "docker")), *arguments]
    return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True).strip()


@contextmanager
def started(flags: str) -> Iterator[str]:
    container = engine("run", "--detach", *shlex.split(f"{flags} {argument(3, '')}"), IMAGE)
    container = container.split()[-1]
    try:
        wait_until(lambda: engine("logs", container) != "")
        yield container
    finally:
        engine("rm", "--force", container)


def is_healthy(container: str, *flags: str) -> bool:
    try:
        engine("exec", container, "/lifed", "healthcheck", *flags)
    except subprocess.CalledProcessError:
        return False
    return True


def examine_defaults(verdict: Verdict) -> None:
    with started("--network none --cpus 1.9") as container:
        verdict.check(" workers=1 " in engine("logs", container), "1.9 CPUs give one worker")
        for host in ("127.0.0.1", "[::1]"):
            verdict.check(is_healthy(container, "--host", host), f"it answers on {host}")
    with tempfile.NamedTemporaryFile("w") as profile:
        print(json.dumps(NO_IPV6), file=profile, flush=True)
        with started(f"--network none --security-opt seccomp={profile.name}") as container:
            is_on_ipv4 = "http://0.0.0.0:8080" in engine("logs", container)
            verdict.check(is_on_ipv4 and is_healthy(container), "without IPv6, it answers on IPv4")


def examine(container: str, port: int, verdict: Verdict) -> None:
    server = Server(port, int(engine("inspect", "--format", "{{.State.Pid}}", container)))
    wait_until(server.is_ready)
    verdict.check(server.status("Uid") != 0, f"user {server.status('Uid')}")
    start = engine("logs", container).splitlines()[0]
    verdict.check('workers=1 max_memory="128.0 MiB"' in start, start)
    health = engine("inspect", "--format", '{{join .Config.Healthcheck.Test " "}}', container)
    engine("exec", container, *health.split()[1:])
    verdict.check(health.endswith("healthcheck"), f"{health} passes")

    requests = small_bodies() | large_bodies()
    one_at_a_time(server, requests, verdict)
    print("    ", summary(flood(server, requests, verdict)))
    verdict.check(server.peak_mib() < 256, f"alive, peak {server.peak_mib():.0f} MiB")

    with ThreadPoolExecutor(1) as thread:
        reply = thread.submit(send, port, JOB)
        wait_until(lambda: server.metric("lifed_running_jobs") == 1)
        began = time.monotonic()
        engine("stop", container)
    state = engine("inspect", "--format", "{{.State.ExitCode}} {{.State.OOMKilled}}", container)
    verdict.check(
        (state, reply.result().outcome) == ("0 false", "ok"),
        f"stopped in {time.monotonic() - began:.1f} s: job in flight {reply.result().outcome}, "
        f"exit status and OOM kill {state}",
    )


def main() -> None:
    verdict = Verdict()
    port = free_port()
    size = int(engine("image", "inspect", "--format", "{{.Size}}", IMAGE)) / 1e6
    verdict.check(size < 15, f"image {size:.1f} MB")
    examine_defaults(verdict)
    settings = f"-e LIFED_HOST={HOST} -e PORT={port} -e LIFED_TIME_LIMIT=5s"
    with started(f"--network host {LOCKED_DOWN} {settings}") as container:
        examine(container, port, verdict)
    verdict.exit()


if __name__ == "__main__":
    main()
