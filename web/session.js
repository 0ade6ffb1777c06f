// A game in progress: whose turn it is, the opponent's replies, and the judge working alongside.
import { givenUp, isChoice, isOver, isRoll, mustPass } from "./line.js";

const BEAT = 350; // ms before a reply shows, so that one's own move can be seen to land
const PASS_BEAT = 1100;
const RESIGN = -2; // an outside engine may send it in place of an action
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const newId = () => `${Date.now()} ${Math.random()}`;

export class Session {
  line = [];
  cursor = 0; // the position on show
  paused = false; // a loaded game waits to be played on
  problem = null;
  hasJudge = true; // false where there is no network to ask
  id = null; // of this game among the recent ones; whatever replaces a line gives it another
  #epoch = 0; // moves on whenever the line is changed, so that late answers are dropped
  #judging = false;
  #rolled = {}; // by game and turn, so that taking back a move brings the same dice

  // `settings` has the `human`'s colour, the `opponent` with its `name`, and the `level`.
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
    return this.paused ? isChoice(this.last) : this.#humanChooses(this.last);
  }

  get canUndo() {
    return !this.paused && this.#lastChoice() >= 0;
  }

  get reviewing() {
    return this.paused || isOver(this.last);
  }

  restart(settings) {
    return this.#run(async () => [await this.rules.at([])], { settings, id: newId() });
  }

  load(line, settings, { paused = true, id = newId() } = {}) {
    return this.#run(() => line, { settings, paused, id });
  }

  play(action) {
    const settings = { ...this.settings, human: this.last.mover };
    return this.#run(async () => [...this.line, await this.rules.after(this.last, action)], { settings });
  }

  undo() {
    if (this.canUndo) this.#run(() => this.line.slice(0, this.#lastChoice() + 1));
  }

  // The human takes the side that is to move there, or that moved after the dice.
  playFromCursor(chosen) {
    const settings = { ...chosen, human: this.line.slice(this.cursor).find(isChoice)?.mover ?? chosen.human };
    return this.#run(() => this.line.slice(0, this.cursor + 1), { settings, id: newId() });
  }

  carryOn(settings) {
    return this.line.length ? this.#run(() => this.line, { settings, paused: this.paused }) : this.restart(settings);
  }

  look(ply) {
    this.cursor = Math.max(0, Math.min(ply, this.line.length - 1));
    this.#show();
  }

  #humanChooses(position) {
    return position.mover === this.settings.human && !isOver(position) && !mustPass(position);
  }

  #lastChoice() {
    return this.line.slice(0, -1).findLastIndex((position) => this.#humanChooses(position));
  }

  // Takes up a new line, and plays on until the human has to choose.
  async #run(makeLine, { settings = this.settings, paused = false, id = this.id } = {}) {
    const epoch = ++this.#epoch;
    try {
      const line = await makeLine();
      if (epoch !== this.#epoch) return;
      Object.assign(this, { line, settings, paused, id, cursor: line.length - 1, problem: null });
      this.#changed();
      while (!paused && !isOver(this.last) && !this.humansTurn) {
        const [next] = await Promise.all([this.#reply(this.last), pause(mustPass(this.last) ? PASS_BEAT : BEAT)]);
        if (epoch !== this.#epoch) return;
        if (this.atEnd && !next.resigned) this.cursor += 1;
        this.line = next.resigned ? this.line.with(-1, next) : [...this.line, next];
        this.#changed();
      }
    } catch (error) {
      if (epoch === this.#epoch) this.#fail(error);
    }
  }

  async #reply(position) {
    const { legal, moves, start } = position;
    const { opponent, level } = this.settings;
    const [method, request] = isRoll(position) ? ["roll", { moves }] : ["move", { moves, start, opponent, level }];
    const turn = `${this.id} ${this.line.filter(isRoll).length}`;
    const kept = isRoll(position) && this.rules.keepsDice ? this.#rolled[turn] : undefined;
    const action = legal.length === 1 ? legal[0] : (kept ?? (await this.rules.ask(method, request)));
    if (isRoll(position)) this.#rolled[turn] = action;
    if (action === RESIGN) return givenUp(position);
    return this.rules.after(position, action);
  }

  #show() {
    this.onChange();
    this.rules.complete(this.line[this.cursor]).then((added) => added && this.onChange(), (error) => this.#fail(error));
  }

  #changed() {
    this.#show();
    if (!this.#judging) this.#judge();
  }

  async #judge() {
    const due = (position) => isChoice(position) && position.judge !== this.settings.opponent;
    this.#judging = true;
    try {
      for (let position; (position = [this.line[this.cursor], ...this.line].find(due)); ) {
        const { opponent } = this.settings;
        const { moves, start } = position;
        const appraisals = await this.rules.ask("appraise", { moves, start, opponent });
        this.hasJudge = appraisals.length > 0;
        if (this.hasJudge) Object.assign(position, { appraisals, judge: opponent });
        this.onChange();
        if (!this.hasJudge) break; // the next move asks again, since a run may have saved a checkpoint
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
