// A game is an array of positions. Each has the `moves` that led to it, passes included, from the board `start` if
// that is not the usual one, and the keys that native/session/session.hpp lists. The judge adds `appraisals` later,
// best first.

const CHANCE = -1;

export const isOver = (position) => position.legal.length === 0;
export const isRoll = (position) => position.mover === CHANCE && !isOver(position);
export const isChoice = (position) => !isOver(position) && !isRoll(position);
export const mustPass = (position) => isChoice(position) && `${position.names}` === "pass";
export const lastAction = (position) => position.moves.at(-1);
const wonBy = (sign) => ({ margin: sign, returns: sign, result: sign });
export const givenUp = (position) => ({ ...position, ...wonBy(position.mover ? 1 : -1), legal: [], resigned: true });
// The `recorded` lead of a finished game stands in place of the count.
export function asRecorded(position, recorded) {
  if (recorded === undefined || !isOver(position)) return position;
  return { ...position, ...wonBy(Math.sign(recorded)), recorded, lead: recorded };
}

// How many moves lead to line[ply]. Passes and rolls are none.
export const movesMade = (line, ply) =>
  line.slice(0, ply).filter((position) => !isRoll(position) && !mustPass(position) && !position.midTurn).length;

// A game's view, games/NAME.js, exports a `Board` and its own subclass of this.
export class Rules {
  keepsDice = false; // whether taking back a move brings the same dice
  startTag = "FEN";

  constructor({ game, grammar, thinks }, ask) {
    Object.assign(this, { game, grammar, ask, served: thinks === "server" });
    this.sides = game.sides.map((side) => side.charAt(0).toUpperCase() + side.slice(1));
  }

  name(action, position) {
    return position.names[position.legal.indexOf(action)];
  }

  // What stands beside a player's name, after "won" or "a draw", and after a move's name. Each may be empty.
  count(position, player) {}
  ending(position) {}
  remark(before, after) {}

  // Adds to a position whatever is too slow to work out for a whole line, and says whether there was anything.
  async complete(position) {
    return false;
  }

  // The positions on the way, from that after `first` moves.
  async lineOf(moves, start = null, first = 0) {
    const line = await this.ask("line", { moves, start, first });
    return line.map((position, i) => ({ moves: moves.slice(0, first + i), start, ...position }));
  }

  async at(moves, start = null) {
    return (await this.lineOf(moves, start, moves.length))[0];
  }

  after(position, action) {
    return this.at([...position.moves, action], position.start);
  }

  transcript(line) {
    const ends = line.filter((position, ply) => ply && (!position.midTurn || ply === line.length - 1));
    return [line[0].start && `[${this.startTag} "${line[0].start}"]`, ...ends.map(({ said }) => said)].filter(Boolean).join(" ");
  }

  // The records in a text, as records.js describes them. Where split() gives no moves, only the server can read it.
  async read(text) {
    const moves = this.split(text);
    if (moves) return [{ moves }];
    return [this.served ? await this.ask("read", { text }) : { problem: "only `sparring play` can read that; paste the moves alone" }];
  }

  async follow(names, start = null) {
    const { moves, problem } = await this.ask("follow", { names, start });
    return problem ? { problem } : { line: await this.lineOf(moves, start) };
  }
}
