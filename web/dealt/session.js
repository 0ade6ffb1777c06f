// The page's side of a game that the server keeps. It knows only the frames that it is sent.
import { YOU } from "../session.js";

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const hasEnded = (game) => Boolean(game?.returns || game?.names); // or was loaded
const newKey = () => [...crypto.getRandomValues(new Uint32Array(4))].join("-");

export class Session {
  game = null; // as Dealer._view() gives it
  frames = []; // those of the game, with `clicks` and `advice` added in time
  cursor = 0; // the frame on show
  problem = null;
  hints = false;
  hasNetwork = true;
  key = null; // by which the server knows the game
  settings = null; // as the menus give them
  scores = []; // of this tab's finished games: each has its `key`, `against`, `score` and perhaps `record`
  #storage;
  #epoch = 0; // moves on with each request that changes the game, so that late answers are dropped
  #advising = false;

  // What it keeps under the name `storage` outlasts a reload. If it `keepsRecords`, a file can hold all its games.
  constructor(rules, storage, keepsRecords, onChange) {
    Object.assign(this, { rules, keepsRecords, onChange });
    this.#storage = storage;
    try {
      const { key, settings, scores, hints } = JSON.parse(sessionStorage.getItem(storage));
      Object.assign(this, { key, settings, scores: [...scores], hints });
    } catch {
      // It is a new tab, or the browser keeps nothing.
    }
  }

  get shown() {
    return this.frames[this.cursor];
  }

  get atEnd() {
    return this.cursor >= this.frames.length - 1;
  }

  get reviewing() {
    return hasEnded(this.game);
  }

  get names() {
    const { seat, names } = this.game;
    const { sides } = this.rules;
    const nameAt = (place) => (place ? this.rules.opponentName(this.settings.name, place) : YOU);
    return sides.map((side, player) => (names ? (names[player] ?? side) : nameAt((player - seat + sides.length) % sides.length)));
  }

  get canUndo() {
    return this.#undoneFrame() >= 0;
  }

  // The scores against the opponent that is chosen now.
  get run() {
    return this.scores.filter(({ against }) => against === this.#against()).map(({ score }) => score);
  }

  // Of all this tab's finished games, as one file.
  get records() {
    return this.scores.map(({ record }) => record ?? "").join("");
  }

  // The frames whose moves are judged once the game has ended: one's own, or in a loaded game everyone's.
  get reviewed() {
    const { seat, names } = this.game;
    const isJudged = (frame) => frame.legal.length > 1 && this.#isOpen(frame) && (names || frame.mover === seat);
    return this.reviewing ? this.frames.slice(0, -1).filter(isJudged) : [];
  }

  deal(settings, seat) {
    this.settings = settings;
    return this.#run("deal", { key: newKey(), seat, ...this.#opponent() });
  }

  // These two fail, and leave all as it was, if the server has no such game.
  async reopen(settings) {
    this.settings = settings;
    if (!this.key) throw new Error("this tab has no game yet");
    await this.rules.ask("look", { key: this.key });
    await this.carryOn();
  }

  async load(text) {
    const key = newKey();
    await this.rules.ask("read", { key, text });
    await this.#run("look", { key });
  }

  play(action) {
    return this.#run("play", { frame: this.cursor, action, ...this.#opponent() });
  }

  undo() {
    if (this.canUndo) this.rewind(this.#undoneFrame(), this.game.seat);
  }

  rewind(frame, seat, settings = this.settings) {
    this.settings = settings;
    return this.#run("rewind", { frame, seat });
  }

  carryOn(settings = this.settings) {
    this.settings = settings;
    return this.#run("look", {});
  }

  written(number = null) {
    return this.rules.ask("write", { key: this.key, names: this.names, number });
  }

  look(frame) {
    this.cursor = Math.max(0, Math.min(frame, this.frames.length - 1));
    this.#show();
  }

  toggleHints() {
    this.hints = !this.hints;
    this.#show();
  }

  // Whether a player is to move there, whose view the person may have.
  #isOpen({ mover }) {
    return mover !== null && !this.game.closed_seats.includes(mover);
  }

  #opponent() {
    return { opponent: this.settings.opponent, level: this.settings.level };
  }

  #against() {
    return this.rules.sides.length > 1 ? JSON.stringify(this.#opponent()) : "";
  }

  #undoneFrame() {
    if (!this.game || this.game.names || this.rules.game.hides) return -1;
    return this.frames.slice(0, -1).findLastIndex(({ mover }) => mover === this.game.seat);
  }

  // Asks, and then has the others play on until it is the person's turn.
  async #run(method, { key = this.key, ...request }) {
    const epoch = ++this.#epoch;
    try {
      let game = await this.rules.ask(method, { key, ...request });
      for (let follows = true; epoch === this.#epoch; follows = this.atEnd) {
        this.#take(key, game, follows);
        if (!game.is_waiting) break;
        await pause(this.rules.beat);
        if (epoch === this.#epoch) game = await this.rules.ask("advance", { key, ...this.#opponent() });
      }
    } catch (error) {
      if (epoch === this.#epoch) this.#fail(error);
    }
  }

  #take(key, game, follows) {
    // Advice is asked for again once the game has ended, since it then comes with a verdict.
    const kept = key === this.key && hasEnded(game) === this.reviewing ? this.frames : [];
    let isSame = true;
    this.frames = game.frames.map((each, frame) => {
      const sent = JSON.stringify(each);
      isSame &&= kept[frame]?.sent === sent;
      return isSame ? kept[frame] : { ...each, sent, key, frame, clicks: this.#clicks(each) };
    });
    Object.assign(this, { key, game, problem: null, hasNetwork: true });
    if (follows) this.cursor = Math.max(0, this.frames.length - 1);
    // A game counts as it first ended, whatever is then taken back.
    if (game.returns && !game.names && !this.scores.some((each) => each.key === key)) {
      this.scores.push({ key, against: this.#against(), score: game.returns[game.seat] });
      if (this.keepsRecords) this.#record(this.scores.at(-1)).catch((error) => this.#fail(error));
    }
    this.#show();
  }

  // At once, since the server does not keep a game for ever.
  async #record(finished) {
    finished.record = await this.written(this.scores.length);
    this.#show();
  }

  // Where nothing is hidden, the game's view finds them from the board after each move.
  #clicks({ legal, mover }) {
    const { cells } = this.rules.game;
    if (mover === null) return [];
    return cells && legal.map((action) => (action in cells ? [cells[action]] : []));
  }

  #show() {
    const fail = (error) => this.#fail(error);
    const { key, settings, scores, hints } = this;
    try {
      sessionStorage.setItem(this.#storage, JSON.stringify({ key, settings, scores, hints }));
    } catch {
      // The game goes on without being kept.
    }
    this.onChange();
    if (!this.shown) return;
    this.rules.complete(this.shown).then((added) => added && this.onChange(), fail);
    this.#advise().catch(fail);
  }

  // Until nothing is left to ask. With no network it stops, and the next move asks again.
  async #advise() {
    if (this.#advising) return;
    this.#advising = true;
    try {
      for (let due; this.hasNetwork && (due = this.#due()); ) {
        const [{ key, frame }, { opponent }] = [due, this.settings];
        const advice = await this.rules.ask("advise", { key, frame, opponent }).catch((error) => {
          if (this.frames.includes(due)) throw error; // or else it has been taken back
        });
        if (advice) Object.assign(due, { advice, adviser: opponent });
        this.hasNetwork = advice !== null;
        this.onChange();
      }
    } finally {
      this.#advising = false;
    }
  }

  #due() {
    const { shown, game } = this;
    const isAsked = shown && this.#isOpen(shown) && (this.reviewing || (this.hints && shown.mover === game.seat));
    return [...(isAsked ? [shown] : []), ...this.reviewed].find(({ adviser }) => adviser !== this.settings.opponent);
  }

  #fail(error) {
    this.problem = error.message;
    this.onChange();
  }
}
