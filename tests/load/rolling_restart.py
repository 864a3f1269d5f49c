"""Restarts three replicas behind nginx, one at a time, under load.

As in Kubernetes, a replica gets SIGTERM first and leaves the balancer a moment later. nginx
has the manual's block and retries nothing, so every lost request shows.

Usage: python3 tests/load/rolling_restart.py [BINARY]
"""

import json
import random
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import proxy
from harness import (
    Request,
    Server,
    Verdict,
    argument,
    crowd,
    free_port,
    running,
    send,
    wait_until,
)

CLIENTS = 16
ROUNDS = 3
GLIDER = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]


def fly_glider(port: int, chance: random.Random) -> str:
    """A glider moves one cell diagonally in four generations, so each reply can be checked."""
    side = chance.choice([16, 64, 512])
    cells = chance.randrange(2000)
    state = {"cells": GLIDER, "topology": "torus", "width": side, "height": side}
    request = Request(f"/simulate?generations={4 * cells}", json.dumps(state).encode())
    reply = send(port, proxy.prefixed(request))
    if reply.status != 200:
        return reply.outcome
    expected = sorted([(x + cells) % side, (y + cells) % side] for x, y in GLIDER)
    return "right" if sorted(json.loads(reply.body)["cells"]) == expected else "wrong"


def main() -> None:
    verdict = Verdict()
    front = free_port()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as processes:
        replicas: dict[int, subprocess.Popen[bytes]] = {}

        def start_replica(port: int) -> None:
            flags = ("--port", str(port), "--workers", "1", "--drain-delay", "2s")
            binary = argument(1, "target/release/lifed")
            replicas[port] = processes.enter_context(running(binary, *flags))
            wait_until(Server(port, replicas[port].pid).is_ready)

        def list_ready_replicas() -> None:
            ready = (port for port in replicas if Server(port, replicas[port].pid).is_ready())
            proxy.configure(folder, front, ready)

        def rebalance() -> None:
            time.sleep(0.5)
            list_ready_replicas()
            nginx.send_signal(signal.SIGHUP)

        def restart(port: int) -> int:
            time.sleep(1)
            replicas[port].terminate()
            rebalance()
            status = replicas[port].wait(60)
            start_replica(port)
            rebalance()
            return status

        for _ in range(3):
            start_replica(free_port())
        list_ready_replicas()
        nginx = processes.enter_context(proxy.nginx(folder, front))
        with ThreadPoolExecutor(1) as thread:
            statuses = thread.submit(lambda: [restart(port) for port in list(replicas) * ROUNDS])
            outcomes = crowd(CLIENTS, statuses.done, lambda chance: fly_glider(front, chance))
    verdict.check(set(statuses.result()) == {0}, f"exit statuses {statuses.result()}")
    verdict.check(set(outcomes) == {"right"}, f"replies {dict(outcomes)}")
    verdict.exit()


if __name__ == "__main__":
    main()
