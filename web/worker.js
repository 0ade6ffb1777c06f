// Thinks away from the page, so that the page never freezes. The first message is the catalog.
import { loadCore } from "./core.js";

let catalog, core;
onmessage = async ({ data: { id, method, request, ...first } }) => {
  catalog ??= first.catalog;
  try {
    const loaded = await (core ??= loadCore(catalog));
    if (method) postMessage({ id, answer: loaded[method](request) });
  } catch (error) {
    core = null; // the next request downloads it again
    if (method) postMessage({ id, error: error.message });
  }
};
