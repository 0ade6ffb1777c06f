// The backgammon board. A layout has each player's checkers by its own points, with 0 for off and 25 for the bar,
// then whose turn it is, the roll, and the dice that are left to play.
import { element } from "../board.js";
import { Rules as AnyRules } from "../line.js";
import { MovingBoard } from "../moving.js";

const [OFF, BAR] = [0, 25];
const TALLEST = 5; // checkers that are drawn on a point
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]]; // on a grid of 3 by 3
const checkersOf = ({ layout }, player) => layout.slice(player * (BAR + 1), (player + 1) * (BAR + 1));
const run = (first, step) => Array.from({ length: 6 }, (_, i) => `${first + i * step}`);

export class Rules extends AnyRules {
  keepsDice = true;
  pairsTurns = true;

  count(position, player) {
    return checkersOf(position, player).reduce((pips, n, point) => pips + n * point, 0);
  }
}

export class Board extends MovingBoard {
  #dice = element("div", { id: "dice", role: "img" });

  places() {
    return [
      [...run(13, 1), "bar", ...run(19, 1), "their off"],
      [...run(12, -1), "their bar", ...run(6, -1), "off"],
    ];
  }

  path(name, { mover }, side) {
    const seen = (point = "") => (mover === side ? point : isNaN(point) ? `their ${point}` : `${BAR - point}`);
    const [from, to] = name.split(/[/*[]/);
    return { from: seen(from), to: seen(to) };
  }

  // The larger die comes first among the legal moves.
  shortcut(moves) {
    return moves[0];
  }

  pieceIn(button) {
    return button.querySelector(".checker:last-child");
  }

  contents(position, name, side) {
    const [player, number] = this.#stack(position, name, side);
    return number ? `${number} ${this.rules.game.sides[player]}` : "empty";
  }

  paint(button, position, name, side) {
    const [player, number] = this.#stack(position, name, side);
    const drawn = name.endsWith("off") ? number : Math.min(number, TALLEST);
    const checkers = Array.from({ length: drawn }, () => element("span", { className: `checker player-${player}` }));
    if (number > drawn) checkers.at(-1).textContent = number;
    if (button.dataset.painted !== (button.dataset.painted = `${player} ${number}`)) button.firstChild.replaceChildren(...checkers);
    button.classList.add(isNaN(name) ? name.slice(-3) : name % 2 ? "odd" : "even");
  }

  show(shown) {
    super.show(shown);
    const [player, high, low, ...left] = shown.position.layout.slice(2 * (BAR + 1));
    const faces = high ? (high === low ? Array(4).fill(high) : [high, low]) : [];
    this.#dice.ariaLabel = high ? `Dice to play: ${left.join(" and ")}` : "The dice are not rolled";
    this.#dice.className = `player-${player} ${player === shown.side ? "own" : "theirs"}`;
    this.#dice.replaceChildren(...faces.map((face, i) => {
      const isUsed = high === low ? i >= left.length : !left.includes(face);
      const pips = Array.from({ length: 9 }, (_, place) => element("i", { className: PIPS[face].includes(place) ? "pip" : "" }));
      return element("span", { className: isUsed ? "die used" : "die" }, ...pips);
    }));
    if (!this.#dice.isConnected) this.root.append(this.#dice);
  }

  // Whose checkers are there, and how many.
  #stack(position, name, side) {
    const [own, other] = [side, 1 - side].map((player) => checkersOf(position, player));
    if (!isNaN(name)) return own[name] ? [side, own[name]] : [1 - side, other[BAR - name]];
    const place = name.endsWith("bar") ? BAR : OFF;
    return name.startsWith("their") ? [1 - side, other[place]] : [side, own[place]];
  }
}
