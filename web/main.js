// Starts the page, and wires its controls to the session.
import { connect, fetchJson } from "./backend.js";
import { byId } from "./board.js";
import { Board, Rules } from "./games/view.js";
import { asRecorded, givenUp, movesMade } from "./line.js";
import { Menus } from "./menus.js";
import { Recent } from "./recent.js";
import { Session } from "./session.js";
import { View } from "./view.js";

const REFRESH = 5000; // ms between looks for a training run's new checkpoints
const MAX_PASTED = 100_000; // characters

const catalog = await fetchJson("catalog.json");
const rules = new Rules(catalog, connect(catalog));
const menus = new Menus(catalog, rules.sides);
const recent = new Recent(`${location.pathname.replace(/index\.html$/, "")} ${catalog.game.id}`);
const session = new Session(rules, menus.read(), changed);
const view = new View(catalog, session, Board);
let seen = [];

function changed() {
  const { id, line, last, paused, settings } = session;
  if (last && [line, settings].some((now, i) => now !== seen[i])) {
    seen = [line, settings];
    if (!session.reviewing) session.settings = seen[1] = menus.show(settings);
    const { start, moves, resigned, recorded } = last;
    const made = movesMade(line, line.length - 1);
    const game = { id, time: Date.now(), start, moves, made, resigned, recorded, paused, settings, result: view.result(last) };
    recent.keep(game, paused || session.canUndo);
    view.drawRecent(recent.all().filter((other) => other.id !== id), (other) => note(() => reopen(other)));
  }
  view.draw();
}

// A change holds at once, in the game on the board. A finished game keeps the players that it had.
function settingsChanged() {
  const settings = menus.read();
  if (session.paused) session.settings = settings;
  else if (!session.last || !session.reviewing) session.carryOn(settings);
}

async function reopen({ id, start, moves, resigned, recorded, paused, settings }) {
  const line = await rules.lineOf(moves, start);
  line.push(resigned ? givenUp(line.pop()) : asRecorded(line.pop(), recorded));
  view.editing = false;
  session.load(line, menus.show(settings), { paused, id });
  view.board.reveal();
  return "";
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
  const text = byId("transcript").value;
  if (text.length > MAX_PASTED) return "That is too long to load: paste one game.";
  const records = await rules.read(text);
  if (!records.length) return `There are no moves of ${catalog.game.name} to load.`;
  const { line, problem } = records[0].problem ? records[0] : await rules.follow(records[0].moves, records[0].start);
  if (problem) return `Not loaded: ${problem}.`;
  if (line.length === 1 && !line[0].start) return "There are no moves to load.";
  view.editing = false;
  await session.load(line.with(-1, asRecorded(line.at(-1), records[0].recorded)), menus.read());
  return records.length > 1 ? `Loaded the first of ${records.length} games.` : "Loaded.";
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
    view.board.focus(); // this button is about to go
    session.playFromCursor(menus.read());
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
onSubmit("setup", () => {
  view.editing = false;
  session.restart(menus.read());
  byId("record-note").textContent = "";
  view.board.reveal();
});
onSubmit("record", () => note(load));

if (catalog.thinks === "server") {
  // A failure here is let go: the next move reports it.
  setInterval(() => fetchJson("catalog.json").then((fresh) => menus.offer(fresh.opponents), () => {}), REFRESH);
}
byId("loading").hidden = true;
document.querySelector("main").hidden = false;
reopen(recent.current()).catch(() => session.restart(menus.read()));
