// The numbered list of a game's moves. It is one stop for the Tab key, with arrow keys within.
import { element } from "./board.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export class MoveList {
  #buttons = [];
  #listed;
  #current;

  // `onPick` is given the ply after a turn.
  constructor(root, rules, onPick) {
    Object.assign(this, { root, onPick });
    root.classList.toggle("paired", rules.pairsTurns);
    root.addEventListener("keydown", (event) => {
      if (!STEPS[event.key] || event.altKey) return;
      event.preventDefault();
      const button = this.#buttons[this.#buttons.indexOf(event.target) + STEPS[event.key]];
      button?.focus();
      button?.click();
    });
  }

  show(turns, cursor, turningPoints) {
    const listed = JSON.stringify(turns);
    if (listed !== this.#listed) this.#build(turns);
    this.#listed = listed;
    const current = turns.findLastIndex(({ first, end }) => first < cursor || end === cursor);
    this.#buttons.forEach((button, i) => {
      button.ariaCurrent = i === current;
      button.tabIndex = i === Math.max(0, current) ? 0 : -1;
      button.classList.toggle("turning", turningPoints.some(({ turn }) => turn === turns[i]));
    });
    if (this.#buttons[current] !== this.#current) this.#reveal(this.#buttons[current]);
  }

  #build(turns) {
    const [focused, items] = [this.#buttons.indexOf(document.activeElement), []];
    this.#buttons = turns.map(({ end, name, label, number, isReply }) => {
      const button = element("button", { ariaLabel: label, className: isReply ? "reply" : "", onclick: () => this.onPick(end) }, name);
      if (!isReply || !items.length) items.push(element("li", {}, element("span", { ariaHidden: "true" }, number ? `${number}.` : "")));
      items.at(-1).append(button);
      return button;
    });
    this.root.replaceChildren(...items);
    this.#buttons[focused]?.focus({ preventScroll: true });
  }

  // Only the list scrolls, or on a phone each move would push the board out of sight.
  #reveal(button) {
    this.#current = button;
    const { scrollTop, clientHeight } = this.root;
    const [top, height] = [button?.offsetTop ?? 0, button?.offsetHeight ?? 0];
    this.root.scrollTop = Math.min(top, Math.max(scrollTop, top + height - clientHeight));
  }
}
