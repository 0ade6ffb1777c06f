// A board on which a piece is picked up and put down: by two clicks, taps or presses of Enter, or by dragging.
// A game's own gives `places`, rows of names as that side sees the board, and `path`, `contents` and `paint`.
import { GridBoard, buildGrid, byId, element } from "./board.js";
import { Choices } from "./choices.js";
import { allowDragging } from "./drag.js";

export class MovingBoard extends GridBoard {
  flips = true;
  keepsHold = false; // whether a piece stays picked up while its turn goes on
  #names = []; // of the cells; null where nothing can stand
  #shown = {};
  #picked = null;
  #offered = null; // the buttons on the board between which the player has been asked to choose

  constructor(root, rules, onPlay) {
    super(root, rules, onPlay);
    this.choices = new Choices(byId("choices"), rules, onPlay);
    byId("choices").open = false;
    root.ariaLabel = "Board. Arrow keys move. Enter picks up a piece, and puts it down.";
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#picked && this.#select(null));
    allowDragging(root, {
      pieceIn: (button) => this.#shown.playable && this.#moves().some(({ from }) => from === button.dataset.cell) && this.pieceIn(button),
      onLift: (button) => this.#select(button.dataset.cell),
      onDrop: (from, to) => this.#make(from.dataset.cell, to?.dataset.cell),
    });
  }

  show(shown) {
    const { position, before, playable, hints, next, side } = shown;
    if (position !== this.#shown.position || side !== this.#shown.side || !playable) this.#putDown();
    if (side !== this.#shown.side) this.#build(side);
    this.#shown = shown;
    const moves = this.#moves();
    if (playable && this.keepsHold && position.midTurn) this.#picked = moves[0].from;
    const played = moves.find(({ action }) => action === next);
    this.cells.forEach((button, cell) => {
      const name = this.#names[cell];
      if (!name) return Object.assign(button, { className: "cell unused", ariaDisabled: true, ariaLabel: "unused" });
      const arriving = moves.filter(({ from, to }) => from === this.#picked && to === name);
      const leaving = moves.filter(({ from }) => from === name);
      const about = arriving.length || this.#picked ? arriving : leaving;
      const hint = hints.find((each) => about.some(({ action }) => action === each.action));
      const contents = this.contents(position, name, side);
      const marks = {
        movable: playable && leaving.length,
        picked: name === this.#picked,
        legal: arriving.length,
        changed: contents !== this.contents(before, name, side),
        next: name === played?.from || name === played?.to,
      };
      this.mark(button, { name: [name, contents], marks, hint, hints, usable: playable && (leaving.length || arriving.length) });
      this.paint(button, position, name, side);
    });
    this.choices.show(shown);
  }

  // What a second click on the piece that was picked up plays, if anything.
  shortcut() {}

  // Where the player chooses between several moves with the same ends, the `action`, `label`, `className` and `image`
  // of each. Otherwise the last is made.
  options(moves, position) {}

  // What follows the hand.
  pieceIn(button) {
    return button.firstChild;
  }

  // Says whether there is such a move.
  #make(from, to) {
    const alike = this.#moves().filter((move) => move.from === from && move.to === to);
    const options = alike.length > 1 && this.options(alike, this.#shown.position);
    if (options) this.#offer(options, this.#names.indexOf(to));
    else if (alike.length) this.onPlay(alike.at(-1).action);
    return alike.length > 0;
  }

  // They run from the cell towards the middle of the board.
  #offer(options, cell) {
    const buttons = options.map(({ action, label, className, image }) =>
      element("button", { className, ariaLabel: label, onclick: () => this.onPlay(action) }, element("span", { className: "disc" }, image)));
    this.#offered = element("div", { role: "group", className: 2 * cell < this.cells.length ? "options" : "options rising" }, ...buttons);
    this.cells[cell].after(this.#offered);
    buttons[0].focus({ preventScroll: true });
  }

  #moves() {
    const { position, legal, side } = this.#shown;
    return legal.map((action) => {
      const name = position.names[position.legal.indexOf(action)];
      return { action, name, ...this.path(name, position, side) };
    });
  }

  // The keyboard's place goes with its square.
  #build(side) {
    const rows = this.places(side);
    const [place, hadFocus] = [this.cells.find(({ tabIndex }) => !tabIndex)?.dataset.cell, this.root.contains(document.activeElement)];
    this.#names = rows.flat();
    this.cells = buildGrid(this.root, rows.map((row) => row.length), (cell) => this.#pick(this.#names[cell]));
    this.cells.forEach((button, cell) => this.#names[cell] && (button.dataset.cell = this.#names[cell]));
    if (hadFocus) this.cells[this.#names.indexOf(place)]?.focus({ preventScroll: true });
  }

  // A move needs a piece that was picked up, however few moves there are, so that a stray tap plays none.
  #pick(name) {
    if (this.#offered) return this.#select(null);
    if (!this.#shown.playable || !name) return;
    const moves = this.#moves();
    const again = name === this.#picked && this.shortcut(moves.filter(({ from }) => from === name));
    if (again) return this.onPlay(again.action);
    if (this.#make(this.#picked, name)) return;
    if (moves.some(({ from }) => from === name)) return this.#select(name === this.#picked ? null : name);
    this.onPlay(null, name);
    this.#select(null);
  }

  #putDown() {
    if (this.#offered?.contains(document.activeElement)) this.#offered.previousSibling.focus({ preventScroll: true });
    this.#offered?.remove();
    this.#picked = this.#offered = null;
  }

  #select(name) {
    this.#putDown();
    this.#picked = name;
    this.show(this.#shown);
  }
}
