// A plugin's position, as the server has drawn it: a grid, text or both, and a button for each move.
import { buildGrid, byId, element } from "./board.js";
import { Choices } from "./choices.js";
import { figure, isBest } from "./review.js";

const WIDEST = 64; // characters; a longer line of text is wrapped, and not shrunk to fit
const startsWith = (cells, first) => first.every((cell, i) => cells[i] === cell);
const contents = (position, cell) => `${position.board[cell]} ${position.labels[cell]}`;

export class DrawnBoard {
  #cells = [];
  #names = [];
  #rows = "";
  #shown = {};
  #picked = []; // the cells clicked so far, of a move that needs more

  constructor(root, rules, onPlay) {
    Object.assign(this, { root, rules, onPlay, choices: new Choices(byId("choices"), rules, onPlay) });
    byId("extras").hidden = false;
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#picked.length && this.#select([]));
  }

  focus() {
    if (this.root.hidden) this.choices.focus();
    else this.#cells.find((button) => button.tabIndex === 0).focus();
  }

  reveal() {
    (this.root.hidden ? byId("diagram") : this.root).scrollIntoView({ block: "nearest" });
  }

  show(shown) {
    const { position, before, playable } = shown;
    if (position !== this.#shown.position || !playable) this.#picked = [];
    this.#shown = shown;
    // Where a game that has a grid cannot draw one position, the one before stays up, dimmed.
    const drawn = position.rows.length ? position : before;
    const hasGrid = drawn.rows.length > 0;
    this.root.hidden = !hasGrid;
    this.root.classList.toggle("earlier", drawn !== position);
    byId("diagram").hidden = hasGrid;
    byId("text").hidden = !hasGrid || !position.text;
    write(hasGrid ? byId("text") : byId("diagram"), position.text ?? "");
    if (hasGrid) this.#showGrid(drawn);
    const moves = this.#moves(this.#picked);
    const isTorn = this.#picked.length && moves.some(({ cells }) => cells.length === this.#picked.length);
    this.choices.show(shown, isTorn ? moves.map(({ action }) => action) : null);
  }

  // The legal moves whose clicks begin with these.
  #moves(picked) {
    const { position, legal } = this.#shown;
    const moves = legal.map((action, i) => ({ action, cells: position.clicks?.[i] ?? [] }));
    return moves.filter(({ cells }) => cells.length && startsWith(cells, picked));
  }

  #pick(cell) {
    if (!this.#shown.playable) return;
    if (cell === this.#picked.at(-1)) return this.#select([]);
    const picked = [[...this.#picked, cell], [cell]].find((cells) => this.#moves(cells).length) ?? [];
    const moves = this.#moves(picked);
    if (!picked.length) this.onPlay(null, this.#names[cell]);
    else if (moves.length === 1 && moves[0].cells.length === picked.length) return this.onPlay(moves[0].action);
    this.#select(picked);
  }

  #select(picked) {
    this.#picked = picked;
    this.show(this.#shown);
  }

  #build(rows) {
    this.#rows = `${rows}`;
    this.#cells = buildGrid(this.root, rows, (cell) => this.#pick(cell));
    this.#cells.forEach((button) => button.append(element("span", { className: "label" })));
    this.#names = rows.flatMap((length, row) => Array.from({ length }, (_, column) => `row ${row + 1} column ${column + 1}`));
    this.root.style.setProperty("--rows", rows.length);
    this.root.style.setProperty("--columns", Math.max(...rows));
  }

  #showGrid(drawn) {
    const { position, before, playable, hints, next } = this.#shown;
    if (`${drawn.rows}` !== this.#rows) this.#build(drawn.rows);
    const [open, step] = [this.#moves(this.#picked), this.#picked.length];
    const played = this.#moves([]).find(({ action }) => action === next)?.cells ?? [];
    const [black, white] = this.rules.game.sides;
    this.#cells.forEach((button, cell) => {
      const [stone, label] = [drawn.board[cell], drawn.labels[cell]];
      const moves = open.filter(({ cells }) => cells[step] === cell);
      const hint = moves.length ? hints.find((each) => moves.some(({ action }) => action === each.action)) : undefined;
      const marks = {
        black: stone > 0,
        white: stone < 0,
        changed: `${before.rows}` === this.#rows && contents(drawn, cell) !== contents(before, cell),
        legal: moves.length,
        picked: this.#picked.includes(cell),
        best: hint && isBest(hint, hints),
        next: played.includes(cell),
      };
      const said = Object.keys(marks).filter((name) => marks[name]);
      const [usable, filled] = [playable && moves.length, stone || label];
      button.className = ["cell", ...said, filled && "filled", hint && "hinted", usable && "playable"].filter(Boolean).join(" ");
      button.ariaDisabled = !usable;
      const [, mark, text] = button.children;
      const rating = hint && figure(hint, this.rules.game);
      mark.textContent = rating ?? "";
      text.textContent = label;
      text.style.setProperty("--letters", [...label].length);
      const words = said.map((name) => ({ black, white, next: "played next" })[name] ?? name);
      button.title = moves.length === 1 ? this.rules.name(moves[0].action, position) : "";
      button.ariaLabel = [this.#names[cell], filled ? label : "empty", ...words, button.title, rating].filter(Boolean).join(", ");
    });
  }
}

// The style sheet sizes the type from these counts, so that the whole text is in sight.
function write(box, text) {
  const [pre, shown] = [box.querySelector("pre"), text.trimEnd()];
  if (pre.textContent === shown) return;
  const lengths = shown.split("\n").map((line) => line.trimEnd().length);
  const longest = lengths.reduce((most, length) => Math.max(most, length), 1);
  const width = longest > WIDEST ? WIDEST * 0.75 : longest;
  pre.textContent = shown;
  pre.style.setProperty("--letters", width);
  pre.style.setProperty("--lines", lengths.reduce((sum, length) => sum + Math.max(1, Math.ceil(length / width)), 0));
}
