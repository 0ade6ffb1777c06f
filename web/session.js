// A game in progress: whose turn it is, the opponent's replies, and the judge working alongside.
import { isOver } from "./line.js";

const BEAT = 350; // ms before a reply shows, so that one's own move can be seen to land
const PASS_BEAT = 1100;
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Session {
  line = [];
  cursor = 0; // the position on show
  paused = false; // a loaded game waits to be played on
  problem = null;
  #epoch = 0; // moves on whenever the line is changed, so that late answers are dropped
  #judging = false;

  // `settings` has the `human`'s colour, the `opponent` and its `level`.
  constructor(rules, settings, onChange) {
    Object.assign(this, { rules, settings, onChange });
  }

  get last() {
    return this.line.at(-1);
  }

  get atEnd() {
    return this.cursor === this.line.length - 1;
  }

  get humansTurn() {
    return this.#humanChooses(this.last);
  }

  get canUndo() {
    return !this.paused && this.#lastChoice() >= 0;
  }

  get reviewing() {
    return this.paused || isOver(this.last);
  }

  restart() {
    return this.#run(async () => [await this.rules.at([])]);
  }

  load(line, paused = true) {
    return this.#run(() => line, { paused });
  }

  play(action) {
    return this.#run(async () => [...this.line, await this.rules.after(this.last, action)]);
  }

  undo() {
    if (this.canUndo) this.#run(() => this.line.slice(0, this.#lastChoice() + 1));
  }

  playFromCursor() {
    return this.#run(() => this.line.slice(0, this.cursor + 1));
  }

  carryOn() {
    return this.line.length ? this.#run(() => this.line, { paused: this.paused }) : this.restart();
  }

  look(ply) {
    this.cursor = Math.max(0, Math.min(ply, this.line.length - 1));
    this.onChange();
  }

  #humanChooses(position) {
    return position.mover === this.settings.human && !isOver(position) && !this.rules.mustPass(position);
  }

  #lastChoice() {
    return this.line.slice(0, -1).findLastIndex((position) => this.#humanChooses(position));
  }

  // Takes up a new line, and plays on until the human has to choose.
  async #run(makeLine, { paused = false } = {}) {
    const epoch = ++this.#epoch;
    try {
      const line = await makeLine();
      if (epoch !== this.#epoch) return;
      Object.assign(this, { line, paused, cursor: line.length - 1, problem: null });
      this.#changed();
      while (!paused && !isOver(this.last) && !this.humansTurn) {
        const [next] = await Promise.all([this.#reply(this.last), pause(this.rules.mustPass(this.last) ? PASS_BEAT : BEAT)]);
        if (epoch !== this.#epoch) return;
        if (this.atEnd) this.cursor += 1;
        this.line = [...this.line, next];
        this.#changed();
      }
    } catch (error) {
      if (epoch === this.#epoch) this.#fail(error);
    }
  }

  async #reply(position) {
    const { legal, moves } = position;
    const { opponent, level } = this.settings;
    const action = legal.length === 1 ? legal[0] : await this.rules.ask("move", { moves, opponent, level });
    return this.rules.after(position, action);
  }

  #changed() {
    this.onChange();
    if (!this.#judging) this.#judge();
  }

  async #judge() {
    const due = (position) => !isOver(position) && position.judge !== this.settings.opponent;
    this.#judging = true;
    try {
      for (let position; (position = [this.line[this.cursor], ...this.line].find(due)); ) {
        const { opponent } = this.settings;
        position.appraisals = await this.rules.ask("appraise", { moves: position.moves, opponent });
        position.judge = opponent;
        this.onChange();
      }
    } catch (error) {
      this.#fail(error);
    }
    this.#judging = false;
  }

  #fail(error) {
    this.problem = error.message;
    this.onChange();
  }
}
