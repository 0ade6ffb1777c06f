// A game is an array of positions. Each has the `moves` that led to it, passes included, from the board `start` if
// that is not the usual one, and the keys that native/session/session.hpp lists. judge.js adds more later.

export const CHANCE = -1;

export const isOver = (position) => position.legal.length === 0;
export const isRoll = (position) => position.mover === CHANCE && !isOver(position);
export const isChoice = (position) => !isOver(position) && !isRoll(position);
export const mustPass = (position) => isChoice(position) && `${position.names}` === "pass";
export const lastAction = (position) => position.moves.at(-1);

// Whether the last position has stood three times, by the first `size` numbers of its layout.
export function isThirdRepetition(line, size) {
  const keys = line.filter(({ midTurn }) => !midTurn).map(({ layout }) => `${layout.slice(0, size)}`);
  return keys.filter((key) => key === keys.at(-1)).length >= 3;
}

// A game's view, games/NAME.js, exports a `Board` and its own subclass of this.
export class Rules {
  keepsDice = false; // whether taking back a move brings the same dice
  pairsTurns = false; // whether a turn and its reply share a number
  beat = 350; // ms before a reply shows in a game that is no duel, so that each move can be seen to land

  constructor({ game }, ask) {
    Object.assign(this, { game, ask });
    this.sides = game.sides.map((side) => side.charAt(0).toUpperCase() + side.slice(1));
  }

  name(action, position) {
    return position.names[position.legal.indexOf(action)];
  }

  // In a game that is no duel: the person's seat in the next game, and who sits so many places after the person.
  seatAfter(seat) {
    return (seat + 1) % this.sides.length;
  }

  opponentName(name, place) {
    return name;
  }

  firstNumber(start) {
    return 1;
  }

  // What stands beside a player's name, after a move's name, and after "won" or "a draw". That is the `ending` of a
  // game that was played out, and otherwise the lead in its record. Each may be empty.
  count(position, player) {}
  remark(before, after) {}
  ending(position, line) {}
  recordedLead(margin, position) {}

  // A finished game's last position, where the count is a guess that its record may know better.
  recounted(position, record) {
    return position;
  }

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
}
