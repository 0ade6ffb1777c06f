// A game in progress: whose turn it is, the opponent's replies, and the judge working alongside.
import { Judge } from "./judge.js";
import { isChoice, isOver, isRoll, lastAction, mustPass } from "./line.js";

const BEAT = 350; // ms before a reply shows, so that one's own move can be seen to land
const PASS_BEAT = 1100;
const RESIGN = -2; // an outside engine may send it in place of an action
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const newId = () => `${Date.now()} ${Math.random()}`;

// What the moves do not say of a game. The first four are as Session::read() in native/session/session.hpp gives them.
// A game's board may add corrections to the final count.
const BLANK = { names: ["", ""], margin: null, ending: "", opening: 0 };
export const YOU = "You";
export const resignedBy = (player) => ({ margin: player ? 1 : -1, ending: "resignation" });

export class Session {
  line = [];
  cursor = 0; // the position on show
  paused = false; // a loaded game waits to be played on
  problem = null;
  record = BLANK;
  dice = []; // every roll of this game, even those that were taken back, so that they come again
  id = null; // of this game among the recent ones
  #epoch = 0; // moves on whenever the line is changed, so that late answers are dropped

  // `settings` has the `human`'s colour, the `opponent` with its `name`, and the `level`.
  constructor(rules, settings, turningPoints, onChange) {
    Object.assign(this, { rules, settings, onChange, judge: new Judge(this, turningPoints) });
  }

  get last() {
    return this.line.at(-1);
  }

  get atEnd() {
    return this.cursor === this.line.length - 1;
  }

  get finished() {
    return this.record.margin !== null || isOver(this.last);
  }

  get humansTurn() {
    return !this.finished && (this.paused ? isChoice(this.last) : this.#humanChooses(this.last));
  }

  get canUndo() {
    return !this.paused && this.#undonePly() >= 0;
  }

  get reviewing() {
    return this.paused || this.finished;
  }

  nameOf(player) {
    if (this.paused) return this.record.names[player] || this.rules.sides[player];
    return player === this.settings.human ? YOU : this.settings.name;
  }

  restart(settings = this.settings) {
    return this.#run(async () => [await this.rules.at([])], { settings, id: newId(), paused: false, record: BLANK, dice: [] });
  }

  load(line, settings, { paused = true, id = newId(), record, dice = [] }) {
    const rolled = line.slice(1).filter((_, ply) => isRoll(line[ply])).map(lastAction);
    return this.#run(() => line, { settings, paused, id, record: { ...BLANK, ...record }, dice: [...rolled, ...dice.slice(rolled.length)] });
  }

  play(action) {
    const settings = { ...this.settings, human: this.last.mover };
    return this.#run(async () => [...this.line, await this.rules.after(this.last, action)], { settings, ...this.#goingOn(this.cursor) });
  }

  undo() {
    const ply = this.#undonePly();
    if (this.canUndo) this.#run(() => this.line.slice(0, ply + 1), this.#goingOn(ply));
  }

  resign() {
    if (!this.reviewing) this.amend(resignedBy(this.settings.human));
  }

  amend(changes) {
    return this.#run(() => [...this.line], { record: { ...this.record, ...changes } });
  }

  // Unless told otherwise, the human takes the side that is to move there, or that moved after the dice.
  playFromCursor(chosen, human = this.line.slice(this.cursor).find(isChoice)?.mover ?? chosen.human) {
    const line = this.line.slice(0, this.cursor + 1);
    const dice = this.dice.slice(0, line.slice(0, -1).filter(isRoll).length);
    return this.#run(() => line, { settings: { ...chosen, human }, ...this.#goingOn(this.cursor), id: newId(), dice });
  }

  carryOn(settings = this.settings) {
    return this.line.length ? this.#run(() => this.line, { settings }) : this.restart(settings);
  }

  look(ply) {
    this.cursor = Math.max(0, Math.min(ply, this.line.length - 1));
    this.#show();
  }

  #humanChooses(position) {
    return position.mover === this.settings.human && !isOver(position) && !mustPass(position);
  }

  // Where Undo leads: to before the human's resignation, or else to its last choice.
  #undonePly() {
    if (this.record.margin === resignedBy(this.settings.human).margin) return this.line.length - 1;
    return this.line.slice(0, -1).findLastIndex((position) => this.#humanChooses(position));
  }

  // A finished or loaded game stays as it is among the recent ones, and whatever is played from it is a new game.
  #goingOn(ply) {
    const record = { ...BLANK, opening: Math.min(this.record.opening, ply) };
    return { paused: false, record, id: this.reviewing ? newId() : this.id };
  }

  // Takes up a new line with these `changes` to the session, and plays on until the human has to choose.
  async #run(makeLine, changes) {
    const epoch = ++this.#epoch;
    try {
      const line = await makeLine();
      if (epoch !== this.#epoch) return;
      Object.assign(this, changes, { line, cursor: line.length - 1, problem: null });
      line[this.cursor] = this.rules.recounted(this.last, this.record);
      this.#show();
      while (!this.reviewing && !this.humansTurn) {
        const [next] = await Promise.all([this.#reply(this.last), pause(mustPass(this.last) ? PASS_BEAT : BEAT)]);
        if (epoch !== this.#epoch) return;
        if (!next) return this.amend(resignedBy(this.last.mover));
        if (isRoll(this.last)) this.dice[this.line.filter(isRoll).length - 1] = lastAction(next);
        if (this.atEnd) this.cursor += 1;
        this.line = [...this.line, next];
        this.#show();
      }
    } catch (error) {
      if (epoch === this.#epoch) this.#fail(error);
    }
  }

  // The position after it, or null if the opponent resigns.
  async #reply(position) {
    const { legal, moves, start } = position;
    const { opponent, level } = this.settings;
    const [method, request] = isRoll(position) ? ["roll", { moves, start }] : ["move", { moves, start, opponent, level }];
    const kept = isRoll(position) && this.rules.keepsDice ? this.dice[this.line.filter(isRoll).length - 1] : undefined;
    const action = legal.length === 1 ? legal[0] : (kept ?? (await this.rules.ask(method, request)));
    return action === RESIGN ? null : this.rules.after(position, action);
  }

  #show() {
    const fail = (error) => this.#fail(error);
    this.onChange();
    this.rules.complete(this.line[this.cursor]).then((added) => added && this.onChange(), fail);
    this.judge.work().catch(fail);
  }

  #fail(error) {
    this.problem = error.message;
    this.onChange();
  }
}
