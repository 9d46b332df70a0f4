// Serves page/ on this computer alone. Any static server will do as well.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";

const TYPES = new Map([
  [".css", "text/css"],
  [".html", "text/html"],
  [".js", "text/javascript"],
  [".svg", "image/svg+xml"],
  [".wasm", "application/wasm"],
  [".woff2", "font/woff2"],
]);

/**
 * @param {number} port 0 takes any free one.
 * @returns {Promise<{ address: string, server: import("node:http").Server }>}
 */
export async function serve(port) {
  const server = createServer(async (request, response) => {
    const [, file = "index.html"] = /^\/((?:pkg\/)?[\w-]+\.\w+)$/.exec(request.url ?? "") ?? [];
    const content = await readFile(new URL(`page/${file}`, import.meta.url)).catch(() => null);
    response.writeHead(content ? 200 : 404, { "Content-Type": TYPES.get(extname(file)) ?? "text/plain" }).end(content);
  });
  await new Promise((resolve) => server.listen(port, "127.0.0.1", () => resolve(null)));
  const bound = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${bound.port}/`, server };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log((await serve(8000)).address);
