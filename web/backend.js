// Who knows the rules and thinks: the server that sent the page, or workers in this browser.

export async function fetchJson(url, options) {
  const reply = await fetch(url, { cache: "no-cache", ...options }).catch(() => {
    throw new Error("the server does not answer");
  });
  const body = await reply.json().catch(() => ({ error: `${url} could not be loaded` }));
  if (!reply.ok || body?.error) throw new Error(body.error);
  return body;
}

// Returns ask(method, request), for the methods of core.js.
export function connect(catalog) {
  if (catalog.thinks === "server") {
    const headers = { "Content-Type": "application/json" };
    return (method, request) =>
      fetchJson(`api/${method}`, { method: "POST", headers, body: JSON.stringify(request) });
  }
  // A worker for each, so that a move never waits for a hint, nor the board for either.
  const workers = Object.fromEntries(["line", "move", "appraise"].map((name) => [name, startWorker(catalog)]));
  return (method, request) => (workers[method] ?? workers.line)(method, request);
}

// One that fails to start is started anew by the next request.
function startWorker(catalog) {
  const waiting = new Map();
  let [worker, count] = [null, 0];
  const start = () => {
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onerror = () => {
      worker.terminate();
      worker = null;
      waiting.forEach(({ reject }) => reject(new Error("the engine could not be loaded")));
      waiting.clear();
    };
    worker.onmessage = ({ data: { id, answer, error } }) => {
      const { resolve, reject } = waiting.get(id);
      waiting.delete(id);
      if (error) reject(new Error(error));
      else resolve(answer);
    };
    worker.postMessage({ catalog });
  };
  start();
  return (method, request) => {
    if (!worker) start();
    worker.postMessage({ id: ++count, method, request });
    return new Promise((resolve, reject) => waiting.set(count, { resolve, reject }));
  };
}
