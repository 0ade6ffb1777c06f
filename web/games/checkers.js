// The checkers board. A layout has squares 1 to 32: 1 for a black man, 2 for a king, and -1 and -2 for White's.
import { Rules as AnyRules } from "../line.js";
import { MovingBoard } from "../moving.js";

const SQUARES = 32;
const SIZE = 8;
const ASIDES = /\[[^[\]]*\]|\{[^{}]*\}|\([^()]*\)|^[ \t]*[#%].*/gm;
const RESULT = /(?<![\w-])(?:[012]-0|0-[12]|1-1|1\/2-1\/2)(?![\w-])/;

export class Rules extends AnyRules {
  count({ layout }, player) {
    return layout.slice(0, SQUARES).filter((piece) => piece * (player ? -1 : 1) > 0).length;
  }

  // The first game in PDN or a transcript.
  split(text) {
    if (/\[\s*FEN\b|^\s*[BW]:[BW]/i.test(text)) return null;
    const [first] = text.replace(ASIDES, " ").split(RESULT);
    return first.match(/(?<!\d)\d+(?:[-x:]\d+)+/gi) ?? [];
  }
}

export class Board extends MovingBoard {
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
