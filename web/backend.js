// Who knows the rules and thinks: the server that sent the page, or workers in this browser.

export async function fetchJson(url, options) {
  const reply = await fetch(url, { cache: "no-cache", ...options }).catch(() => {
    throw new Error("the server does not answer");
  });
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.error);
  return body;
}

// Returns ask(method, request), for the methods position, move and appraise.
export function connect(catalog) {
  if (catalog.thinks === "server") {
    const headers = { "Content-Type": "application/json" };
    return (method, request) =>
      fetchJson(`api/${method}`, { method: "POST", headers, body: JSON.stringify(request) });
  }
  // A worker for each, so that a move never waits for a hint, nor the board for either.
  const workers = Object.fromEntries(["position", "move", "appraise"].map((name) => [name, startWorker(catalog)]));
  return (method, request) => workers[method](method, request);
}

function startWorker(catalog) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const waiting = new Map();
  const broken = new Promise((_, reject) => {
    worker.onerror = () => reject(new Error("this browser could not start the engine"));
  });
  worker.onmessage = ({ data: { id, answer, error } }) => {
    const { resolve, reject } = waiting.get(id);
    waiting.delete(id);
    if (error) reject(new Error(error));
    else resolve(answer);
  };
  worker.postMessage({ catalog });
  let count = 0;
  return (method, request) => {
    const answered = new Promise((resolve, reject) => waiting.set(++count, { resolve, reject }));
    worker.postMessage({ id: count, method, request });
    return Promise.race([answered, broken]);
  };
}
