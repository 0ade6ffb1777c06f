// Thinks away from the page, so that the page never freezes. The first message is the catalog.
import { loadCore } from "./core.js";

let catalog, core, loadedFor;
onmessage = async ({ data: { id, method, request, ...first } }) => {
  catalog ??= first.catalog;
  // A model of people is a network of its own, which is fetched only when someone plays it.
  const sampled = method === "move" ? catalog.sampled[request.opponent] : undefined;
  if (sampled !== loadedFor) [core, loadedFor] = [null, sampled];
  try {
    const loaded = await (core ??= loadCore(catalog, sampled));
    if (method) postMessage({ id, answer: loaded[method](request) });
  } catch (error) {
    core = null; // the next request downloads it again
    if (method) postMessage({ id, error: error.message });
  }
};
