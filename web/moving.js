// A board on which a piece is picked up and put down: by two clicks, taps or presses of Enter, or by dragging a mouse.
// A game's own gives `places`, rows of names as that side sees the board, and `path`, `contents` and `paint`.
import { GridBoard, buildGrid, byId } from "./board.js";
import { Choices } from "./choices.js";

export class MovingBoard extends GridBoard {
  #names = []; // of the cells; null where nothing can stand
  #shown = {};
  #picked = null;
  #among; // actions between which the player has been asked to choose

  constructor(root, rules, onPlay) {
    super(root, rules, onPlay);
    this.choices = new Choices(byId("choices"), rules, onPlay);
    byId("choices").open = false;
    root.ariaLabel = "Board. Arrow keys move. Enter picks up a piece, and puts it down.";
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#picked && this.#select(null));
    let pressed = null;
    const nameAt = ({ target }) => this.#names[this.cells.indexOf(target.closest(".cell"))];
    root.addEventListener("pointerdown", (event) => (pressed = event.pointerType === "mouse" ? nameAt(event) : null));
    root.addEventListener("pointerup", (event) => {
      const move = this.#moves().find(({ from, to }) => from === pressed && to === nameAt(event));
      if (move && this.#shown.playable) this.#make(move);
    });
  }

  show(shown) {
    const { position, before, playable, hints, next, side } = shown;
    if (side !== this.#shown.side) this.#build(side);
    if (position !== this.#shown.position || !playable) [this.#picked, this.#among] = [null];
    this.#shown = shown;
    const moves = this.#moves();
    if (playable && new Set(moves.map(({ from }) => from)).size === 1) this.#picked = moves[0].from;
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
    this.choices.show(shown, this.#among);
  }

  // What a second click on the piece that was picked up plays, if anything.
  shortcut() {}

  // Whether the player chooses between several moves with the same ends. Otherwise the last is made.
  asks = false;

  #make({ from, to }) {
    const alike = this.#moves().filter((move) => move.from === from && move.to === to);
    if (!this.asks || alike.length === 1) return this.onPlay(alike.at(-1).action);
    this.#among = alike.map(({ action }) => action);
    this.show(this.#shown);
  }

  #moves() {
    const { position, legal, side } = this.#shown;
    return legal.map((action) => ({ action, ...this.path(position.names[position.legal.indexOf(action)], position, side) }));
  }

  #build(side) {
    const rows = this.places(side);
    this.#names = rows.flat();
    this.cells = buildGrid(this.root, rows.map((row) => row.length), (cell) => this.#pick(this.#names[cell]));
    this.cells.forEach((button, cell) => this.#names[cell] && (button.dataset.cell = this.#names[cell]));
  }

  #pick(name) {
    if (!this.#shown.playable || !name) return;
    const moves = this.#moves();
    const own = moves.filter(({ from }) => from === this.#picked);
    const move = own.find(({ to }) => to === name);
    const again = name === this.#picked && this.shortcut(own);
    if (again) return this.onPlay(again.action);
    if (move) return this.#make(move);
    if (moves.some(({ from }) => from === name)) return this.#select(name === this.#picked ? null : name);
    const arriving = moves.filter(({ to }) => to === name);
    if (arriving.length === 1 && !this.#picked) return this.onPlay(arriving[0].action);
    this.onPlay(null, name);
    this.#select(null);
  }

  #select(name) {
    [this.#picked, this.#among] = [name];
    this.show(this.#shown);
  }
}
