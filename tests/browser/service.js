// The real binary, behind a proxy that serves it under a path prefix and nowhere else.

/** @import {AddressInfo} from "node:net" */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const PREFIX = "/tools/life";
const BINARY =
  process.env.LIFED ?? fileURLToPath(new URL("../../target/debug/lifed", import.meta.url));

export async function startService() {
  const lifed = spawn(BINARY, ["--port", "0"], { env: {}, stdio: ["ignore", "ignore", "pipe"] });
  process.on("exit", () => lifed.kill());
  const [greeting] = await once(createInterface(lifed.stderr), "line");
  const direct = /http:\/\/[\d.:]+/.exec(greeting)?.[0];
  if (!direct) throw new Error(`lifed did not start: ${greeting}`);

  const proxy = createServer((incoming, outgoing) => {
    const { url = "", method, headers } = incoming;
    if (!url.startsWith(`${PREFIX}/`)) return outgoing.writeHead(404).end();
    const upstream = request(direct + url.slice(PREFIX.length), { method, headers }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    upstream.on("error", () => outgoing.destroy());
    outgoing.on("close", () => upstream.destroy());
    incoming.pipe(upstream);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {AddressInfo} */ (proxy.address());
  return {
    direct: `${direct}/`,
    prefixed: `http://127.0.0.1:${port}${PREFIX}/`,
    stop() {
      proxy.close().closeAllConnections();
      lifed.kill();
    },
  };
}
