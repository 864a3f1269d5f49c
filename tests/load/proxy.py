"""Uses the service through nginx, set up with the very block that docs/operations.md gives.

Usage: python3 tests/load/proxy.py [BINARY]
"""

import http.client
import json
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urljoin

from harness import HOST, Request, Server, Verdict, free_port, lifed, running, send, wait_until
from workloads import EXAMPLE, board, on_torus

MANUAL = Path(__file__).resolve().parents[2] / "docs/operations.md"
PREFIX = "/life"
#: nginx retries nothing, so every lost request shows.
AROUND_THE_BLOCK = """
daemon off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    proxy_next_upstream off;
    {block}
}}
"""
#: What a page links to, and what one of its own scripts imports.
LINK = re.compile(r'(?:(?:src|href)="|(?:from|import) "(?=\./))([^"#]+)"')


def configure(folder: str, front: int, replicas: Iterable[int]) -> None:
    """Changes only the block's addresses."""
    [block] = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    servers = " ".join(f"server {HOST}:{port};" for port in replicas)
    for shown, ours in (
        ("server 127.0.0.1:8080;", servers),
        ("listen 80;", f"listen {HOST}:{front};"),
    ):
        before, after = block.split(shown)
        block = before + ours + after
    Path(folder, "nginx.conf").write_text(AROUND_THE_BLOCK.format(block=block))


@contextmanager
def nginx(folder: str, front: int) -> Iterator[subprocess.Popen[bytes]]:
    with running("nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf") as process:
        wait_until(lambda: send(front, Request(f"{PREFIX}/readyz")).status == 200)
        yield process


def prefixed(request: Request) -> Request:
    return Request(PREFIX + request.path, request.body)


def is_passed_on(server: Server, front: int, request: Request) -> bool:
    reply = send(front, prefixed(request))
    return reply.status == 200 and reply == send(server.port, request)


def first_line_comes_early(front: int) -> bool:
    """The second line would take years, so a proxy that waits for more sends nothing."""
    endless = on_torus(2000)
    path = endless.path.replace("/simulate?", f"{PREFIX}/frames?every=1e18&")
    with closing(http.client.HTTPConnection(HOST, front, timeout=20)) as connection:
        connection.request("POST", path, endless.body)
        try:
            return "generation" in json.loads(connection.getresponse().readline())
        except TimeoutError:
            return False


def linked_files(front: int, page: str) -> dict[str, int]:
    """The status of a page and of all that it leads to, by path."""
    statuses = dict[str, int]()
    paths = [page]
    while paths:
        if (path := paths.pop()) not in statuses:
            reply = send(front, Request(path))
            statuses[path] = reply.status
            links = [] if "swagger-ui" in path else LINK.findall(reply.body.decode())
            # A link to another host is not ours to follow.
            paths += (urljoin(path, link) for link in links if ":" not in link)
    return statuses


def main() -> None:
    verdict = Verdict()
    front = free_port()
    with lifed("--time-limit", "1h") as server, tempfile.TemporaryDirectory() as folder:
        configure(folder, front, [server.port])
        with nginx(folder, front):
            verdict.check(is_passed_on(server, front, EXAMPLE), "/next")
            largest = Request("/next", board(5790))
            verdict.check(is_passed_on(server, front, largest), "a body and a reply of 64 MiB")
            long_url = Request(f"/render?pattern={'ob' * 10_000}!")
            verdict.check(is_passed_on(server, front, long_url), "a URL of 20 KB")
            verdict.check(first_line_comes_early(front), "a stream's first line, before its second")
            wait_until(server.is_idle)
            files = linked_files(front, f"{PREFIX}/")
            deepest = ("docs", "openapi.yaml", "assets/swagger-ui-bundle.js", "assets/api.js")
            missing = [path for path, status in files.items() if status != 200]
            missing += [name for name in deepest if f"{PREFIX}/{name}" not in files]
            verdict.check(not missing, f"both pages: {len(files)} files, missing {missing}")
    verdict.exit()


if __name__ == "__main__":
    main()
