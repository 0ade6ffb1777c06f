// Starts the page, and wires its controls to the session.
import { connect, fetchJson } from "./backend.js";
import { element } from "./board.js";
import { Rules } from "./line.js";
import { Session } from "./session.js";
import { View, byId } from "./view.js";

const REFRESH = 5000; // ms between looks for a training run's new checkpoints

const catalog = await fetchJson("catalog.json");
const SAVED = `${location.pathname} ${catalog.game.name}`;
const rules = new Rules(catalog.game, connect(catalog));
const session = new Session(rules, {}, () => view.draw());
const view = new View(catalog, session);
let opponents = [];

function offer(listed) {
  const select = byId("opponent");
  const chosen = opponents.find(({ id }) => id === select.value) ?? listed[0];
  // One that is being played stays, even when the run has thinned it out.
  const all = listed.some(({ id }) => id === chosen.id) ? listed : [chosen, ...listed];
  if (JSON.stringify(all) === JSON.stringify(opponents)) return;
  opponents = all;
  select.replaceChildren();
  for (const { id, name, group, note } of all) {
    if (group && select.lastChild?.label !== group) select.append(element("optgroup", { label: group }));
    (group ? select.lastChild : select).append(new Option(note ? `${name} (${note})` : name, id));
  }
  select.value = chosen.id;
  byId("opponent-field").hidden = all.length === 1;
}

function readSettings(human = +byId("colour").value) {
  const opponent = opponents.find(({ id }) => id === byId("opponent").value);
  view.opponentName = opponent.name;
  session.settings = { opponent: opponent.id, level: +byId("level").value, human };
}

function showWhetherLevelsApply() {
  byId("level").disabled = !opponents.find(({ id }) => id === byId("opponent").value).levels;
}

// The opponent and level change at once. Sides change only before one's first move.
function settingsChanged() {
  showWhetherLevelsApply();
  if (session.last && session.reviewing) return;
  readSettings(session.last && session.canUndo ? session.settings.human : undefined);
  session.carryOn();
}

function save() {
  const { last, paused, settings } = session;
  try {
    sessionStorage.setItem(SAVED, JSON.stringify({ moves: last.moves, paused, settings }));
  } catch {
    // With no storage, a reload starts a new game.
  }
}

async function restore() {
  const { moves, paused, settings } = JSON.parse(sessionStorage.getItem(SAVED));
  const line = await rules.lineOf(moves);
  if (opponents.some(({ id }) => id === settings.opponent)) byId("opponent").value = settings.opponent;
  byId("level").value = settings.level;
  byId("colour").value = settings.human;
  readSettings();
  showWhetherLevelsApply();
  session.load(line, paused);
}

function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

async function note(work) {
  byId("record-note").textContent = await work().catch((error) => error.message);
}

async function load() {
  const line = await rules.read(byId("transcript").value);
  if (line.length === 1) return "There are no moves to load.";
  view.editing = false;
  await session.load(line);
  return "Loaded.";
}

async function copy() {
  const box = byId("transcript");
  view.editing = false;
  view.draw();
  box.select();
  // There is no clipboard object on a site served over plain HTTP.
  if (navigator.clipboard) await navigator.clipboard.writeText(box.value);
  else document.execCommand("copy");
  return "Copied.";
}

const clicks = {
  undo: () => session.undo(),
  back: () => session.look(session.cursor - 1),
  forward: () => session.look(session.cursor + 1),
  retry: () => session.carryOn(),
  copy: () => note(copy),
  resume() {
    document.querySelector('.cell[tabindex="0"]').focus(); // this button is about to go
    readSettings();
    session.playFromCursor();
  },
  hints() {
    view.hints = !view.hints;
    view.draw();
  },
};
const keys = { u: clicks.undo, h: clicks.hints, ",": clicks.back, ".": clicks.forward };

for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select");
  if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key.toLowerCase()]?.();
});
byId("setup").addEventListener("change", settingsChanged);
byId("transcript").addEventListener("input", () => (view.editing = true));
addEventListener("pagehide", save);
onSubmit("setup", () => {
  view.editing = false;
  readSettings();
  session.restart();
  byId("record-note").textContent = "";
  byId("board").scrollIntoView({ block: "nearest" });
});
onSubmit("record", () => note(load));

byId("level").append(...catalog.levels.map(({ name }, i) => new Option(`${i + 1} \u00b7 ${name}`, i)));
byId("level").value = catalog.default_level;
offer(catalog.opponents);
readSettings();
showWhetherLevelsApply();
if (catalog.thinks === "server") {
  // A failure here is let go: the next move reports it.
  setInterval(() => fetchJson("catalog.json").then((fresh) => offer(fresh.opponents), () => {}), REFRESH);
}
byId("loading").hidden = true;
document.querySelector("main").hidden = false;
restore().catch(() => session.restart());
