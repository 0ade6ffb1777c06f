// What the controls do on every page.
import { fetchJson } from "./backend.js";
import { byId, element } from "./board.js";

const REFRESH = 5000; // ms between looks for a training run's new checkpoints
const DOWNLOAD_TIME = 60_000; // ms for which a file stays on offer
export const MAX_PASTED = 100_000; // characters

export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

// `clicks` has an action for each button's id.
export function onClicks(clicks) {
  const keys = { u: clicks.undo, h: clicks.hints, f: clicks.flip, ",": clicks.back, ".": clicks.forward, n: clicks.again };
  for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("textarea, select");
    if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key.toLowerCase()]?.();
  });
}

export async function note(id, work) {
  for (const each of document.querySelectorAll(".note")) each.textContent = "";
  byId(id).textContent = await work().catch((error) => error.message);
}

export async function copy(text) {
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    // There is no clipboard object on a site served over plain HTTP.
    byId("pasted").value = text;
    byId("pasted").select();
    document.execCommand("copy");
  }
  return "Copied.";
}

// The file is named after the players and the day.
export function download(text, names, suffix) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  const words = `${names.join(" ")} ${new Date().toLocaleDateString("sv")}`.match(/[\p{L}\p{N}]+/gu);
  element("a", { href, download: words.join("-") + suffix }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
  return "";
}

export function openPage(catalog, menus) {
  if (catalog.thinks === "server") {
    // A failure here is let go: the next move reports it.
    setInterval(() => fetchJson("catalog.json").then((fresh) => menus.offer(fresh.opponents), () => {}), REFRESH);
  }
  byId("loading").hidden = true;
  document.querySelector("main").hidden = false;
}
