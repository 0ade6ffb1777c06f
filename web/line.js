// A game is an array of positions. Each has the `moves` that led to it, passes included, from the
// board `start` if that is not the usual one, and its `board`, `mover`, `legal` actions and `margin`.
// A won one has its `winning` cells. The judge adds `appraisals` later, best first.
import { compileGrammar } from "./patterns.js";

const PASSES = ["pass", "pa", "ps"];
const MOVES_LISTED = 12;
const CHANCE = -1;
const diagram = (board, mover) => board.map((stone) => "O-X"[stone + 1]).join("") + "XO"[mover];

export const isOver = (position) => position.legal.length === 0;
export const isRoll = (position) => position.mover === CHANCE && !isOver(position);
export const isChoice = (position) => !isOver(position) && !isRoll(position);
export const givenUp = (position) => ({ ...position, legal: [], margin: position.mover ? 1 : -1, resigned: true });
// The `recorded` lead of a finished game of Go stands in place of the count.
export function asRecorded(position, recorded) {
  if (recorded === undefined || !isOver(position)) return position;
  return { ...position, recorded, lead: recorded, margin: Math.sign(recorded), returns: Math.sign(recorded) };
}
export const lastAction = (position) => position.moves.at(-1);

export class Rules {
  #usualStart;

  constructor({ game, grammar }, ask) {
    this.game = game;
    this.grammar = compileGrammar(grammar);
    this.ask = ask;
    this.sides = game.sides.map((side) => side.charAt(0).toUpperCase() + side.slice(1));
  }

  // The cell on which this action puts a stone. Where a column is one action, the stone falls.
  landing(position, action) {
    return this.game.cell_actions.findLastIndex((each, cell) => each === action && !position.board[cell]);
  }

  // Callers also give the position in which it is played, which a plugin's names depend on.
  name(action) {
    return this.game.action_names[action];
  }

  // Or -1.
  actionNamed(written) {
    const name = written.toLowerCase();
    return PASSES.includes(name) ? this.game.pass_action : this.game.action_names.indexOf(name);
  }

  // Without passes, as in a transcript.
  written(position) {
    return position.moves.filter((action) => action !== this.game.pass_action);
  }

  // How many moves lead to line[ply]. Passes and rolls are none.
  movesMade(line, ply) {
    return line.slice(0, ply).filter((position) => !isRoll(position) && !this.mustPass(position) && !position.midTurn).length;
  }

  mustPass(position) {
    return position.legal.includes(this.game.pass_action);
  }

  async start() {
    return (this.#usualStart ??= await this.at([]));
  }

  async at(moves, start = null) {
    const position = { moves, start, ...(await this.ask("position", { moves, start })) };
    const isWon = isOver(position) && position.margin && !this.game.counted;
    return isWon ? { ...position, winning: await this.#winning(position) } : position;
  }

  // Takes away each of the winner's stones that the win can do without.
  async #winning({ board, mover, margin }) {
    let kept = board.map((stone) => (stone === Math.sign(margin) ? stone : 0));
    for (const cell of [...kept.keys()].filter((each) => kept[each])) {
      const fewer = kept.with(cell, 0);
      if (isOver(await this.ask("position", { moves: [], start: diagram(fewer, mover) }))) kept = fewer;
    }
    return [...kept.keys()].filter((cell) => kept[cell]);
  }

  // Adds to a position whatever lineOf() left out, and says whether there was anything.
  async complete() {
    return false;
  }

  // Every position on the way.
  lineOf(moves, start) {
    return Promise.all(Array.from({ length: moves.length + 1 }, (_, ply) => this.at(moves.slice(0, ply), start)));
  }

  after(position, action) {
    return this.at([...position.moves, action], position.start);
  }

  transcript(line) {
    const last = line.at(-1);
    const board = last.start ? `${last.start.slice(0, -1)} ${last.start.at(-1)};` : "";
    return board + this.written(last).map((action) => this.name(action)).join("");
  }

  // Plays these moves for as long as they are legal, and puts in the passes that are left out.
  async follow(names, start) {
    const usual = await this.start();
    const line = [start && start !== diagram(usual.board, usual.mover) ? await this.at([], start) : { ...usual }];
    const extend = async (action) => line.push(await this.after(line.at(-1), action));
    for (const name of names) {
      const action = this.actionNamed(name);
      const passes = action >= 0 && action === this.game.pass_action;
      if (passes && isOver(line.at(-1))) continue;
      if (!passes && this.mustPass(line.at(-1))) await extend(this.game.pass_action);
      if (!line.at(-1).legal.includes(action)) {
        const why = action < 0 ? `'${name.slice(0, 20)}', is not a move in ${this.game.name}` : `${name.toLowerCase()}, ${this.#whyNot(line.at(-1))}`;
        return { line, problem: `move ${this.written(line.at(-1)).length + 1}, ${why}` };
      }
      await extend(action);
    }
    return { line };
  }

  // In the words of sparring/games/transcripts.py.
  #whyNot({ legal }) {
    if (!legal.length) return "is illegal: the game is over";
    const names = legal.slice(0, MOVES_LISTED).map((action) => this.name(action));
    return `is illegal; the moves there are ${names.join(" ")}${legal.length > MOVES_LISTED ? " and more" : ""}`;
  }

  async isLegal(names, start) {
    return !(await this.follow(names, start)).problem;
  }
}
