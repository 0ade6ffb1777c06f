// The chess board. A layout has the squares from a1 to h8, with 1 to 6 for White's pawn to king and -1 to -6 for
// Black's, and then FEN's other fields.
import { Rules as AnyRules, isThirdRepetition } from "../line.js";
import { MovingBoard } from "../moving.js";

const SVG = "http://www.w3.org/2000/svg";
const FILES = [..."abcdefgh"];
const [MOVER, QUIET, NUMBER] = [64, 67, 68]; // places in a layout
const QUIET_PLIES = 100;
const [KNIGHT, BISHOP, KING] = [2, 3, 6];
const PROMOTIONS = { q: 5, n: 2, r: 4, b: 3 }; // as they are offered
const BASE = "M22 88v-5q0-7 7-7h42q7 0 7 7v5z";
// Each has its worth in pawns, its outline in a square of 100, and any lines on it.
const PIECES = [
  ["pawn", 1, "M32 76q11-10 12-24h-7q-1-7 6-9a12 12 0 1 1 14 0q7 2 6 9h-7q1 14 12 24z"],
  ["knight", 3, "M31 76q1-12 15-22l3-8q-7 4-14 4l-7 7q-9 0-11-9l16-23 3-13 9 8q30 2 29 56z", "M36 33h.1M54 28q13 10 12 38"],
  ["bishop", 3, "M34 76l6-13q-9-5-8-16t15-24a6 6 0 1 1 6 0q14 13 15 24t-8 16l6 13z", "M40 63h20M57 35l-8 13"],
  ["rook", 5, "M31 76l4-9V41l-8-6V18h11v8h7v-8h10v8h7v-8h11v17l-8 6v26l4 9z", "M35 41h30M35 67h30"],
  ["queen", 9, "M30 76l1-10-14-33a4 4 0 1 1 3-1l15 18 1-26a4 4 0 1 1 4-1l10 25 10-25a4 4 0 1 1 4 1l1 26 15-18a4 4 0 1 1 3 1L69 66l1 10z", "M32 66q18-6 36 0"],
  ["king", 0, "M31 76V66Q15 54 20 42t26-2V27h-8v-8h8v-8h8v8h8v8h-8v13q21-10 26 2T69 66v10z", "M32 66q18-6 36 0M50 45v17"],
];

const pieceOn = ({ layout }, square) => layout[FILES.indexOf(square[0]) + 8 * (square[1] - 1)];

// Beside the kings there is at most a knight, or there are only bishops on squares of one colour.
function lacksMaterial({ layout }) {
  const men = layout.slice(0, MOVER).map((piece, square) => [Math.abs(piece), (square + (square >> 3)) % 2]).filter(([kind]) => kind && kind !== KING);
  return men.every(([kind, colour]) => (kind === KNIGHT && men.length === 1) || (kind === BISHOP && colour === men[0][1]));
}

export class Rules extends AnyRules {
  pairsTurns = true;

  firstNumber({ layout }) {
    return layout[NUMBER];
  }

  name(action, { written, legal }) {
    return written[legal.indexOf(action)];
  }

  // A side's lead in material, if it has one.
  count({ layout }, player) {
    const worth = (piece) => piece && Math.sign(piece) * PIECES[Math.abs(piece) - 1][1];
    const lead = (player ? -1 : 1) * layout.slice(0, MOVER).reduce((sum, piece) => sum + worth(piece), 0);
    return lead > 0 ? `+${lead}` : "";
  }

  ending(position, line) {
    if (position.margin) return " by checkmate";
    if (lacksMaterial(position)) return " by insufficient material";
    if (position.layout[QUIET] >= QUIET_PLIES) return " by the fifty-move rule";
    return isThirdRepetition(line, QUIET) ? " by repetition" : " by stalemate";
  }
}

function drawn(piece) {
  const [, , outline, lines] = PIECES[Math.abs(piece) - 1];
  const image = document.createElementNS(SVG, "svg");
  image.setAttribute("viewBox", "0 0 100 100");
  for (const d of [outline, BASE, lines].filter(Boolean)) {
    image.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", d);
  }
  return image;
}

export class Board extends MovingBoard {
  // What a pawn is to become.
  options(moves, { mover }) {
    return Object.entries(PROMOTIONS).map(([letter, piece]) => ({
      action: moves.find(({ name }) => name.endsWith(letter)).action,
      label: `Promote to ${PIECES[piece - 1][0]}`,
      className: mover ? "black" : "white",
      image: drawn(piece),
    }));
  }

  places(side) {
    const [ranks, files] = [[8, 7, 6, 5, 4, 3, 2, 1], [...FILES]].map((all) => (side ? all.reverse() : all));
    return ranks.map((rank) => files.map((file) => `${file}${rank}`));
  }

  path(name) {
    return { from: name.slice(0, 2), to: name.slice(2, 4) };
  }

  contents(position, square) {
    const piece = pieceOn(position, square);
    return piece ? `${piece > 0 ? "white" : "black"} ${PIECES[Math.abs(piece) - 1][0]}` : "empty";
  }

  paint(button, position, square) {
    const piece = pieceOn(position, square);
    const isChecked = /[+#]$/.test(position.said) && piece === (position.layout[MOVER] ? -KING : KING);
    button.classList.add(...this.contents(position, square).split(" "));
    button.classList.toggle("checked", isChecked);
    Object.assign(button.dataset, { file: square[0], rank: square[1] });
    if (button.dataset.piece !== `${piece}`) button.firstChild.replaceChildren(...(piece ? [drawn(piece)] : []));
    button.dataset.piece = piece;
  }
}
