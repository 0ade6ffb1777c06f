// Starts the page, and wires its controls to the session.
import { connect, fetchJson } from "./backend.js";
import { byId } from "./board.js";
import { MAX_PASTED, copy, download, note, onClicks, onSubmit, openPage } from "./controls.js";
import { Board, Rules } from "./games/view.js";
import { isChoice } from "./line.js";
import { Menus } from "./menus.js";
import { Recent } from "./recent.js";
import { finalMargin, result } from "./result.js";
import { Session, YOU, resignedBy } from "./session.js";
import { movesMade } from "./turns.js";
import { View } from "./view.js";

const catalog = await fetchJson("catalog.json");
const rules = new Rules(catalog, connect(catalog));
const menus = new Menus(catalog, rules.sides);
const recent = new Recent(`${location.pathname.replace(/index\.html$/, "")} ${catalog.game.id}`);
const session = new Session(rules, menus.read(), catalog.turning_points, changed);
const view = new View(catalog, session, Board);
let seen = [];

function changed() {
  const { id, line, last, paused, settings, record, dice } = session;
  if (last && [line, settings].some((now, i) => now !== seen[i])) {
    seen = [line, settings];
    view.resigning = false;
    if (!session.reviewing) session.settings = seen[1] = menus.show(settings);
    const { start, moves } = last;
    const game = { id, time: Date.now(), start, moves, made: movesMade(line, rules), paused, record, dice, settings, result: result(session) };
    recent.keep(game, paused || session.canUndo);
    view.drawRecent(recent.all().filter((other) => other.id !== id), (other) => note("record-note", () => reopen(other)));
  }
  view.draw();
}

// A change holds at once, in the game on the board. A finished game keeps the players that it had. In a loaded one the
// human has the side to move, so the other colour sets the opponent playing.
function settingsChanged() {
  const settings = menus.read();
  if (session.last && session.finished && !session.paused) return;
  if (session.paused && !session.finished && settings.human !== session.settings.human) {
    session.look(Infinity);
    session.playFromCursor(settings, settings.human);
  } else session.carryOn(settings);
}

async function reopen({ id, start, moves, resigned, record, dice, paused, settings }) {
  const line = await rules.lineOf(moves, start);
  show(line, settings, { paused, id, dice, record: resigned ? resignedBy(line.at(-1).mover) : record });
  return "";
}

// An unfinished game that was loaded goes on with the human in the side to move.
function show(line, settings, game) {
  const waits = game.paused && (game.record?.margin ?? null) === null && isChoice(line.at(-1));
  view.flipped = false;
  session.load(line, menus.show({ ...settings, human: waits ? line.at(-1).mover : settings.human }), game);
  view.board.reveal();
}

async function load() {
  const text = byId("pasted").value;
  if (text.length > MAX_PASTED) return "That is too long to load: paste one game.";
  const { count, problem, moves, start, ...record } = await rules.ask("read", { text });
  if (problem) return `Not loaded: ${problem}.`;
  if (!moves.length && !start) return `There are no moves of ${catalog.game.name} to load.`;
  const [settings, own] = [menus.read(), record.names.indexOf(YOU)];
  show(await rules.lineOf(moves, start), own < 0 ? settings : { ...settings, human: own }, { paused: true, record });
  return count > 1 ? `Loaded the first of ${count} games.` : "Loaded.";
}

const names = () => [0, 1].map((player) => session.nameOf(player));

// The game as a file in its usual format.
function written() {
  const [{ moves, start }, { ending, opening }] = [session.last, session.record];
  return rules.ask("write", { moves, start, names: names(), margin: finalMargin(session), ending, opening });
}

function toggle(name, value = !view[name]) {
  view[name] = value;
  view.draw();
}

onClicks({
  undo: () => session.undo(),
  back: () => session.look(session.cursor - 1),
  forward: () => session.look(session.cursor + 1),
  retry: () => session.carryOn(),
  copy: () => note("moves-note", async () => copy(await written())),
  download: () => note("moves-note", async () => download(await written(), names(), catalog.suffix)),
  hints: () => toggle("hints"),
  flip: () => view.board.flips && toggle("flipped"),
  resign() {
    if (view.resigning) session.resign();
    toggle("resigning", !view.resigning && !session.reviewing);
  },
  resume() {
    view.board.focus(); // this button is about to go
    session.playFromCursor(menus.read());
  },
});
byId("setup").addEventListener("change", settingsChanged);
byId("resign").addEventListener("blur", () => toggle("resigning", false));
onSubmit("setup", () => {
  view.flipped = false;
  session.restart(menus.read());
  note("record-note", async () => "");
  view.board.reveal();
});
onSubmit("record", () => note("record-note", load));

openPage(catalog, menus);
reopen(recent.current()).catch(() => session.restart(menus.read()));
