// Starts the page of a game that is no duel. The server keeps such a game: see sparring/play/browser/dealer.py.
import { connect, fetchJson } from "../backend.js";
import { byId } from "../board.js";
import { MAX_PASTED, copy, download, note, onClicks, onSubmit, openPage } from "../controls.js";
import * as own from "../games/view.js";
import { Menus } from "../menus.js";
import { Session } from "./session.js";
import { View } from "./view.js";
import { Wording } from "./wording.js";

class Rules extends own.Rules {
  following({ key, frame }) {
    return this.ask("following", { key, frame });
  }
}

const catalog = await fetchJson("catalog.json");
const rules = new Rules(catalog, connect(catalog));
const players = rules.sides.length;
// The choice after the last seat takes each in turn, which a running total needs if it is to be fair.
const menus = new Menus(catalog, players > 1 ? [...rules.sides, "Each in turn"] : rules.sides);
const storage = `${location.pathname.replace(/index\.html$/, "")} ${catalog.game.id} dealt`;
const session = new Session(rules, storage, Boolean(catalog.suffix_of_many), () => view.draw());
const view = new View(catalog, session, own.Board, own.Wording ?? Wording);

function deal() {
  const settings = menus.read();
  note("record-note", async () => "");
  return session.deal(settings, settings.human < players ? settings.human : session.game ? rules.seatAfter(session.game.seat) : 0);
}

// Another seat shows what that player holds, so where something is hidden it comes with a new deal.
function settingsChanged({ target }) {
  const settings = menus.read();
  const moves = target.id === "colour" && settings.human < players && settings.human !== session.game?.seat;
  if (!moves || session.reviewing) session.carryOn(settings);
  else if (catalog.game.hides || !session.game) deal();
  else session.rewind(session.frames.length - 1, settings.human, settings);
}

async function load() {
  const text = byId("pasted").value;
  if (text.length > MAX_PASTED) return "That is too long to load: paste one game.";
  return session.load(text).then(() => "Loaded.", (error) => `Not loaded: ${error.message}.`);
}

function toggleFlip() {
  view.flipped = view.board.flips && !view.flipped;
  view.draw();
}

onClicks({
  undo: () => session.undo(),
  back: () => session.look(session.cursor - 1),
  forward: () => session.look(session.cursor + 1),
  retry: () => (session.game ? session.carryOn() : deal()),
  copy: () => note("moves-note", async () => copy(await session.written())),
  download: () => note("moves-note", async () => download(await session.written(), [...new Set(session.names)], catalog.suffix)),
  "download-all": () => note("moves-note", async () => download(session.records, [catalog.game.name], catalog.suffix_of_many)),
  hints: () => session.toggleHints(),
  flip: toggleFlip,
  again: () => session.game?.returns && deal().then(() => view.board.focus()),
  resume() {
    view.board.focus(); // this button is about to go
    session.rewind(session.cursor, session.shown.mover ?? session.game.seat);
  },
});
byId("setup").addEventListener("change", settingsChanged);
onSubmit("setup", () => deal().then(() => view.board.reveal()));
onSubmit("record", () => note("record-note", load));

openPage(catalog, menus);
const settings = menus.show(session.settings ?? { human: catalog.game.hides ? players : 0 });
session.reopen(settings).catch(deal);
