// The board: a grid of buttons, with one stop for the Tab key and arrow keys within.
import { figure } from "./review.js";

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export class Board {
  constructor(root, rules, onPick) {
    const { game } = rules;
    Object.assign(this, { game, rules });
    this.cells = game.cell_names.map((name, cell) => {
      const parts = ["disc", "mark"].map((className) => element("span", { className }));
      const button = element("button", { tabIndex: cell ? -1 : 0 }, ...parts);
      button.dataset.cell = name;
      button.addEventListener("click", () => onPick(cell));
      button.addEventListener("focus", () => this.cells.forEach((each) => (each.tabIndex = each === button ? 0 : -1)));
      button.addEventListener("keydown", (event) => this.steer(event, cell));
      return button;
    });
    const rows = Array.from({ length: game.rows }, () => element("div", { role: "row" }));
    rows.forEach((row, number) => row.style.setProperty("--row", number));
    this.cells.forEach((button, cell) => {
      const [name, box] = [game.cell_names[cell], element("div", { role: "gridcell" }, button)];
      const label = (kind, text) =>
        box.append(element("span", { className: `coordinate ${kind}`, ariaHidden: "true" }, text));
      if (cell < game.columns) label("file", game.action_names[game.cell_actions[cell]][0]);
      if (cell % game.columns === 0) label("rank", name.slice(1));
      rows[Math.floor(cell / game.columns)].append(box);
    });
    root.replaceChildren(...rows);
  }

  steer(event, cell) {
    const { columns } = this.game;
    const column = cell % columns;
    const step = {
      ArrowUp: -columns,
      ArrowDown: columns,
      ArrowLeft: column > 0 ? -1 : 0,
      ArrowRight: column < columns - 1 ? 1 : 0,
      Home: -column,
      End: columns - 1 - column,
    }[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    this.cells[cell + step]?.focus();
  }

  // `before` is the position before the last stone, and `next` the action that followed, if any.
  show({ position, before, legal, playable, hints, next }) {
    this.cells.forEach((button, cell) => {
      const [stone, earlier] = [position.board[cell], before.board[cell]];
      const action = this.game.cell_actions[cell];
      const lands = this.rules.landing(position, action) === cell;
      const hint = lands ? hints.find((each) => each.action === action) : undefined;
      const marks = {
        black: stone > 0,
        white: stone < 0,
        last: stone && !earlier,
        winning: position.winning?.includes(cell),
        flipped: stone && earlier === -stone,
        legal: lands && legal.includes(action),
        best: hint && hint.value === hints[0].value && hint.margin === hints[0].margin,
        next: lands && action === next,
      };
      const said = Object.keys(marks).filter((name) => marks[name]);
      const usable = playable && legal.includes(action);
      button.className = ["cell", ...said, hint && "hinted", usable && "playable"].filter(Boolean).join(" ");
      button.ariaDisabled = !usable;
      const rating = hint && figure(hint, this.game);
      button.lastChild.textContent = rating ?? "";
      const [black, white] = this.game.sides;
      const words = said.map((name) => ({ black, white, last: "last move", next: "played next", winning: "winning line" })[name] ?? name);
      button.ariaLabel = [this.game.cell_names[cell], !stone && "empty", ...words, rating].filter(Boolean).join(", ");
    });
  }
}
