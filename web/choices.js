// A button for each legal move.
import { element } from "./board.js";
import { isOver } from "./line.js";
import { figure, isBest } from "./review.js";

export class Choices {
  #listed = {};

  constructor(root, rules, onPlay) {
    Object.assign(this, { root, rules, onPlay, list: root.querySelector(".buttons") });
    root.parentNode.hidden = false;
  }

  focus() {
    (this.list.firstChild ?? this.list).focus({ preventScroll: true });
  }

  // With `among`, the cells that were clicked fit several moves, and only those are offered.
  show({ position, legal, playable, hints, next }, among) {
    const actions = among ?? legal;
    this.root.hidden = isOver(position);
    if (position !== this.#listed.position || `${actions}` !== this.#listed.actions) {
      this.#listed = { position, actions: `${actions}` };
      const hadFocus = this.list.contains(document.activeElement);
      this.list.replaceChildren(...actions.map((action) => this.#button(action, position)));
      this.root.firstElementChild.textContent = among ? "Which of these?" : "Legal moves";
      if (among) this.root.open = true;
      if (among) this.root.scrollIntoView({ block: "nearest" });
      if (hadFocus || among) this.focus();
    }
    const rated = new Map(hints.map((hint) => [hint.action, hint]));
    actions.forEach((action, i) => {
      const [button, hint] = [this.list.children[i], rated.get(action)];
      button.lastChild.textContent = hint ? ` ${figure(hint, this.rules.game)}` : "";
      button.classList.toggle("best", Boolean(hint) && isBest(hint, hints));
      button.classList.toggle("next", action === next);
      button.ariaDisabled = !playable;
    });
  }

  #button(action, position) {
    const name = element("span", {}, this.rules.name(action, position));
    return element("button", { onclick: () => this.onPlay(action) }, name, element("small"));
  }
}
