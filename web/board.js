// The board: a grid of buttons, with one stop for the Tab key and arrow keys within.
import { figure, isBest } from "./review.js";

const WORDS = { last: "last move", next: "played next", winning: "winning line" };

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Only a change is written, since a screen reader reads out whatever is.
export function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Fills `root` with rows of these lengths, and gives the cells' buttons. The keyboard's focus stays in the grid.
export function buildGrid(root, lengths, onPick) {
  const [cells, focused] = [[], [...root.querySelectorAll(".cell")].indexOf(document.activeElement)];
  const rows = lengths.map((length) =>
    Array.from({ length }, () => {
      const cell = cells.length;
      const parts = ["disc", "mark"].map((className) => element("span", { className }));
      const button = element("button", { tabIndex: cell ? -1 : 0 }, ...parts);
      button.addEventListener("click", () => onPick(cell));
      button.addEventListener("focus", () => cells.forEach((each) => (each.tabIndex = each === button ? 0 : -1)));
      button.addEventListener("keydown", (event) => steer(event, root));
      cells.push(button);
      return button;
    }));
  root.replaceChildren(...rows.map((buttons, number) => {
    const row = element("div", { role: "row" }, ...buttons.map((button) => element("div", { role: "gridcell" }, button)));
    row.style.setProperty("--row", number);
    return row;
  }));
  if (focused >= 0) (cells[focused] ?? cells[0]).focus({ preventScroll: true });
  return cells;
}

// By half a circle.
export function turnGrid(root) {
  const focused = document.activeElement;
  for (const parent of [root, ...root.children]) parent.append(...[...parent.children].reverse());
  focused.focus({ preventScroll: true });
}

function steer(event, root) {
  const rows = [...root.querySelectorAll("[role=row]")].map((row) => [...row.querySelectorAll(".cell")]);
  const row = rows.findIndex((buttons) => buttons.includes(event.target));
  const column = rows[row].indexOf(event.target);
  const to = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    Home: [row, 0],
    End: [row, rows[row].length - 1],
  }[event.key];
  if (!to || event.altKey) return;
  event.preventDefault();
  rows[to[0]]?.[to[1]]?.focus();
}

// A game's board also has show(), which view.js calls. `onPlay` is given an action, which may be illegal, and the name
// of what was picked. A board that `flips` can be seen from the other side, and its `advice` follows a game's result.
export class GridBoard {
  cells = [];

  constructor(root, rules, onPlay) {
    Object.assign(this, { root, rules, onPlay });
  }

  focus() {
    this.cells.find((button) => button.tabIndex === 0).focus();
  }

  reveal() {
    this.root.scrollIntoView({ block: "nearest" });
  }

  coordinate(button, kind, text) {
    button.parentNode.append(element("span", { className: `coordinate ${kind}`, ariaHidden: "true" }, text));
  }

  // Each of the `marks` that holds becomes a class, and is read out after the cell's `name` and before any `more`.
  mark(button, { name, marks, hint, hints, usable, more = [] }) {
    const all = { ...marks, best: hint && isBest(hint, hints) };
    const said = Object.keys(all).filter((mark) => all[mark]);
    const rating = hint && figure(hint, this.rules.game);
    const [black, white] = this.rules.game.sides;
    const words = said.map((mark) => ({ black, white, ...WORDS })[mark] ?? mark);
    button.className = ["cell", ...said, hint && "hinted", usable && "playable"].filter(Boolean).join(" ");
    button.ariaDisabled = !usable;
    button.querySelector(".mark").textContent = rating ?? "";
    button.ariaLabel = [...name, ...words, ...more, rating].filter(Boolean).join(", ");
  }
}
