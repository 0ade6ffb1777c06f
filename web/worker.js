// Thinks away from the page, so that the page never freezes. The first message is the catalog.
import { loadCore } from "./core.js";

let core;
onmessage = async ({ data: { catalog, id, method, request } }) => {
  if (catalog) {
    core = loadCore(catalog);
    return;
  }
  try {
    postMessage({ id, answer: (await core)[method](request) });
  } catch (error) {
    postMessage({ id, error: error.message });
  }
};
