// The checkers board. A layout has squares 1 to 32: 1 for a black man, 2 for a king, and -1 and -2 for White's.
import { Rules as AnyRules, isThirdRepetition } from "../line.js";
import { MovingBoard } from "../moving.js";

const SQUARES = 32;
const SIZE = 8;

export class Rules extends AnyRules {
  pairsTurns = true;

  count({ layout }, player) {
    return layout.slice(0, SQUARES).filter((piece) => piece * (player ? -1 : 1) > 0).length;
  }

  ending({ margin }, line) {
    if (margin) return "";
    return isThirdRepetition(line, SQUARES + 1) ? " by repetition" : ", after 40 moves each with no capture and no man moved";
  }
}

export class Board extends MovingBoard {
  keepsHold = true;

  places(side) {
    const name = (row, column) => ((row + column) % 2 ? `${4 * row + (column >> 1) + 1}` : null);
    const lines = [...Array(SIZE).keys()];
    if (side === 0) lines.reverse();
    return lines.map((row) => lines.map((column) => name(row, column)));
  }

  path(name) {
    const [from, to] = name.split(/[-x]/);
    return { from, to };
  }

  contents({ layout }, square) {
    const piece = layout[square - 1];
    return piece ? `${piece > 0 ? "black" : "white"} ${Math.abs(piece) > 1 ? "king" : "man"}` : "empty";
  }

  paint(button, position, square) {
    button.classList.add(...this.contents(position, square).split(" "));
  }
}
