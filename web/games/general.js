// The view of any game that has none of its own: the grid and the text of its `drawing`, and a button for each move.
import { GridBoard, buildGrid, byId, element, turnGrid } from "../board.js";
import { Choices } from "../choices.js";
import { allowDragging } from "../drag.js";
import { Rules as AnyRules, isChoice } from "../line.js";

const WIDEST = 64; // characters; a longer line of text is wrapped, and not shrunk to fit
const startsWith = (cells, first) => first.every((cell, i) => cells[i] === cell);
const labelsOf = (drawing) => (drawing?.board ?? []).flat().map((cell) => (/^\.?$/.test(`${cell}`.trim()) ? "" : `${cell}`));
const rowsOf = ({ drawing }) => (labelsOf(drawing).length ? drawing.board.map((row) => row.length) : []);

// One cell, two for from and to, or none. A cell holds a label, or as a number the player whose disc is on it.
function clicksOf(before, after, mover) {
  const changed = before.length === after.length ? [...before.keys()].filter((cell) => before[cell] !== after[cell]) : [];
  if (changed.length < 2) return changed;
  const left = changed.filter((cell) => after[cell] === "" && before[cell] !== 1 - mover);
  const filled = changed.filter((cell) => before[cell] === "");
  const arrived = filled.length ? filled : changed.filter((cell) => after[cell] !== "");
  if (left.length === 1 && arrived.length === 1) return [...left, ...arrived];
  return filled.length === 1 && !left.length ? filled : [];
}

export class Rules extends AnyRules {
  // As clicksOf() takes them. sparring/games/drawing.py says which labels are discs.
  contents(drawing) {
    const labels = labelsOf(drawing);
    if (this.sides.length !== 2) return labels;
    const isBlank = (label) => /^(-?0(\.0)?)?$/.test(label);
    const all = [...labels, ...labelsOf({ board: this.game.first_board })].filter((label) => !isBlank(label));
    const pair = this.game.disc_pairs.find((each) => all.every((label) => each.includes(label)));
    const discs = /w/i.test(pair) && this.game.white_first ? pair.toReversed() : (pair ?? ["X", "O"]);
    return labels.map((label) => (discs.includes(label) ? discs.indexOf(label) : pair ? "" : label));
  }

  // The drawing after each legal move.
  following({ moves, start }) {
    return this.ask("following", { moves, start });
  }

  // Finds each legal move's `clicks`, from what it does to the board.
  async complete(position) {
    const { mover, drawing, clicks } = position;
    if (clicks || !isChoice(position) || !labelsOf(drawing).length) return false;
    const following = await this.following(position);
    const found = following.map((after) => clicksOf(this.contents(drawing), this.contents(after), mover));
    // Where most moves do more, as in Pentago, one that looks simple only happens to.
    position.clicks = 2 * found.filter((cells) => cells.length).length >= found.length ? found : [];
    return true;
  }
}

export class Board extends GridBoard {
  #names = [];
  #rows = "";
  #isFlipped = false;
  #shown = {};
  #picked = []; // the cells clicked so far, of a move that needs more

  constructor(root, rules, onPlay) {
    super(root, rules, onPlay);
    this.choices = new Choices(byId("choices"), rules, onPlay);
    allowDragging(root, {
      pieceIn: (button) => this.#carried(button).length && button.querySelector(button.matches(".black, .white") ? ".disc" : ".label"),
      onLift: (button) => this.#select([this.cells.indexOf(button)]),
      onDrop: (from, to) => this.#carried(from).some(({ cells }) => this.cells[cells[1]] === to) && this.#pick(this.cells.indexOf(to)),
    });
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#picked.length && this.#select([]));
  }

  get flips() {
    return !this.root.hidden;
  }

  focus() {
    if (this.root.hidden) this.choices.focus();
    else super.focus();
  }

  reveal() {
    (this.root.hidden ? byId("diagram") : this.root).scrollIntoView({ block: "nearest" });
  }

  show(shown) {
    const { position, before, playable } = shown;
    if (position !== this.#shown.position || !playable) this.#picked = [];
    this.#shown = shown;
    // Where a game that has a grid cannot draw one position, the one before stays up, dimmed.
    const drawn = rowsOf(position).length ? position : before;
    const hasGrid = rowsOf(drawn).length > 0;
    this.root.hidden = !hasGrid;
    this.root.classList.toggle("earlier", drawn !== position);
    byId("diagram").hidden = hasGrid;
    byId("text").hidden = !hasGrid || !position.drawing?.text;
    write(hasGrid ? byId("text") : byId("diagram"), position.drawing?.text ?? "");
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

  // The moves that take a piece from this cell to another.
  #carried(button) {
    return this.#shown.playable ? this.#moves([this.cells.indexOf(button)]).filter(({ cells }) => cells.length > 1) : [];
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
    [this.#rows, this.#isFlipped] = [`${rows}`, false];
    this.cells = buildGrid(this.root, rows, (cell) => this.#pick(cell));
    this.cells.forEach((button) => button.append(element("span", { className: "label" })));
    this.#names = rows.flatMap((length, row) => Array.from({ length }, (_, column) => `row ${row + 1} column ${column + 1}`));
    this.root.style.setProperty("--rows", rows.length);
    this.root.style.setProperty("--columns", Math.max(...rows));
  }

  #showGrid(drawn) {
    const { position, before, playable, hints, next, flipped } = this.#shown;
    if (`${rowsOf(drawn)}` !== this.#rows) this.#build(rowsOf(drawn));
    if (flipped !== this.#isFlipped) turnGrid(this.root);
    this.#isFlipped = flipped;
    const [open, step] = [this.#moves(this.#picked), this.#picked.length];
    const played = this.#moves([]).find(({ action }) => action === next)?.cells ?? [];
    const [now, earlier] = [drawn, before].map(({ drawing }) => this.rules.contents(drawing));
    this.cells.forEach((button, cell) => {
      const moves = open.filter(({ cells }) => cells[step] === cell);
      const hint = hints.find((each) => moves.some(({ action }) => action === each.action));
      const marks = {
        black: now[cell] === 0,
        white: now[cell] === 1,
        changed: `${rowsOf(before)}` === this.#rows && now[cell] !== earlier[cell],
        legal: moves.length,
        picked: this.#picked.includes(cell),
        next: played.includes(cell),
      };
      const label = marks.black || marks.white ? "" : now[cell];
      button.title = moves.length === 1 ? this.rules.name(moves[0].action, position) : "";
      const name = [this.#names[cell], now[cell] === "" ? "empty" : label];
      this.mark(button, { name, marks, hint, hints, usable: playable && moves.length, more: [button.title] });
      button.classList.toggle("movable", playable && moves.some(({ cells }) => !step && cells.length > 1) || Boolean(marks.picked));
      button.classList.toggle("filled", now[cell] !== "");
      button.lastChild.textContent = label;
      button.lastChild.style.setProperty("--letters", [...label].length);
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
