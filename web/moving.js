// A board on which a piece is picked up and put down: by two clicks, taps or presses of Enter, or by dragging a mouse.
// A game's own gives `places`, rows of names as that side sees the board, and `path`, `contents` and `paint`.
import { buildGrid, byId } from "./board.js";
import { Choices } from "./choices.js";
import { figure, isBest } from "./review.js";

export class MovingBoard {
  #cells = [];
  #names = []; // of the cells; null where nothing can stand
  #shown = {};
  #picked = null;
  #among; // actions between which the player has been asked to choose

  constructor(root, rules, onPlay) {
    Object.assign(this, { root, rules, onPlay, choices: new Choices(byId("choices"), rules, onPlay) });
    byId("extras").hidden = false;
    byId("choices").open = false;
    root.ariaLabel = "Board. Arrow keys move. Enter picks up a piece, and puts it down.";
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.#picked && this.#select(null));
    let pressed = null;
    const nameAt = ({ target }) => this.#names[this.#cells.indexOf(target.closest(".cell"))];
    root.addEventListener("pointerdown", (event) => (pressed = event.pointerType === "mouse" ? nameAt(event) : null));
    root.addEventListener("pointerup", (event) => {
      const move = this.#moves().find(({ from, to }) => from === pressed && to === nameAt(event));
      if (move && this.#shown.playable) this.#make(move);
    });
  }

  focus() {
    this.#cells.find((button) => button.tabIndex === 0).focus();
  }

  reveal() {
    this.root.scrollIntoView({ block: "nearest" });
  }

  show(shown) {
    const { position, before, playable, hints, next, side } = shown;
    if (side !== this.#shown.side) this.#build(side);
    if (position !== this.#shown.position || !playable) [this.#picked, this.#among] = [null];
    this.#shown = shown;
    const moves = this.#moves();
    if (playable && new Set(moves.map(({ from }) => from)).size === 1) this.#picked = moves[0].from;
    const played = moves.find(({ action }) => action === next);
    this.#cells.forEach((button, cell) => {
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
        best: hint && isBest(hint, hints),
        next: name === played?.from || name === played?.to,
      };
      const said = Object.keys(marks).filter((mark) => marks[mark]);
      const usable = playable && (leaving.length || arriving.length);
      button.className = ["cell", ...said, hint && "hinted", usable && "playable"].filter(Boolean).join(" ");
      button.ariaDisabled = !usable;
      const rating = hint && figure(hint, this.rules.game);
      button.lastChild.textContent = rating ?? "";
      const words = said.map((mark) => (mark === "next" ? "played next" : mark));
      button.ariaLabel = [name, contents, ...words, rating].filter(Boolean).join(", ");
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
    this.#cells = buildGrid(this.root, rows.map((row) => row.length), (cell) => this.#pick(this.#names[cell]));
    this.#cells.forEach((button, cell) => this.#names[cell] && (button.dataset.cell = this.#names[cell]));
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
