// A poker table. A frame's `drawing` is a scene from sparring/games/holdem/view.py.
import { byId, element, say } from "../board.js";
import { cardText, cardWords, layCards } from "../cards.js";
import { Wording as AnyWording, counted, rounded, signed } from "../dealt/wording.js";
import { CHANCE, Rules as AnyRules } from "../line.js";
import { figure, isBest } from "../review.js";
import { YOU } from "../session.js";

const KEYS = ["F", "C", "R"]; // by action
const IDLE_NAMES = ["fold", "call", "raise"]; // of the buttons that cannot be pressed
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const part = (className, ...children) => element("div", { className }, ...children);

export class Rules extends AnyRules {
  beat = 750;

  // The button moves to the left, so the big blind becomes the small one.
  seatAfter(seat) {
    return (seat + this.sides.length - 1) % this.sides.length;
  }

  opponentName(name, place) {
    const short = name.replace(/^.*[/\\]|\.onnx$/g, "");
    return this.sides.length > 2 ? `${short} ${"AB"[place - 1]}` : short;
  }
}

export class Wording extends AnyWording {
  nameOf(player) {
    return this.session.names[player];
  }

  events({ news, drawing, frame }) {
    const [moves, { seat, names }] = [news.filter(({ mover }) => mover !== CHANCE), this.session.game];
    const cards = (frame ? news.slice(moves.length).map(({ name }) => name) : drawing.seats[seat].cards).filter(Boolean);
    const title = frame ? capital(drawing.round) : names ? `${this.nameOf(seat)}'s cards` : "Your cards";
    return cards.length ? [...moves, { mover: CHANCE, title, name: cards.map(cardText).join(" ") }] : moves;
  }

  listed(event) {
    return event.title ? `${event.title}: ${event.name}` : super.listed(event);
  }

  played(name, player) {
    return this.nameOf(player) === YOU ? name : name.replace(/^\w+/, "$&s");
  }

  waiting() {
    return `${this.nameOf(this.session.shown.mover)} is thinking\u2026`;
  }

  offer() {
    const { shown, game } = this.session;
    const { seats, board, pot } = shown.drawing;
    const shared = board.length ? ` The board is ${board.map(cardWords).join(", ")}.` : "";
    return `You hold ${seats[game.seat].cards.map(cardWords).join(" and ")}.${shared} The pot is ${pot}. ${super.offer()}`;
  }

  ending() {
    return `${this.result()}.`;
  }

  result() {
    const { seats, round, pot } = this.session.frames.at(-1).drawing;
    const winners = [...seats.keys()].filter((seat) => seats[seat].prize);
    const { hand } = seats[winners[0]];
    const verb = winners.length > 1 ? "split" : this.played("win", winners[0]);
    const how = round !== "showdown" ? " without a showdown" : hand ? ` with ${hand}` : "";
    return `${winners.map((seat) => this.nameOf(seat)).join(" and ")} ${verb} the pot of ${pot}${how}`;
  }

  total(sum, hands) {
    return `Your total: ${rounded(sum)} chips in ${counted(hands, "hand")}.`;
  }
}

class Seat {
  constructor(place) {
    this.name = element("b");
    this.button = element("span", { className: "dealer", role: "img", ariaLabel: "dealer's button" }, "D");
    for (const name of ["hole", "role", "hand", "action", "bet"]) this[name] = part(name);
    const plate = part("plate", this.name, this.role, this.button);
    this.root = part(`seat place-${place}`, plate, this.hole, this.hand, part("deed", this.action, this.bet));
    this.root.role = "group";
  }

  show(scene, seat, { name, role, isToMove, score }) {
    const { cards, hand, winning, has_folded, bet, prize, action, acted_in } = scene.seats[seat];
    const isEarlier = !has_folded && score === undefined && acted_in !== scene.round;
    this.root.ariaLabel = this.name.title = name;
    for (const [mark, holds] of Object.entries({ "to-move": isToMove, folded: has_folded, winner: prize > 0 })) {
      this.root.classList.toggle(mark, holds);
    }
    layCards(this.hole, cards, winning);
    say(this.name, name);
    say(this.role, score === undefined ? role : `${signed(score)} chips`);
    say(this.hand, capital(hand ?? ""));
    say(this.action, prize ? `Wins ${Number(prize.toFixed(2))}` : action ? capital(isEarlier ? `${acted_in}: ${action}` : action) : "");
    this.action.classList.toggle("earlier", isEarlier);
    this.bet.replaceChildren(...(bet ? [element("span", { className: "unseen" }, "Has bet "), `${bet}`] : []));
    this.button.hidden = seat !== scene.button;
  }
}

export class Board {
  flips = false;
  #playable = []; // the actions

  constructor(root, rules, onPlay) {
    Object.assign(this, { root, rules, onPlay, pot: part("pot"), shared: part("shared") });
    Object.assign(root, { role: "group", ariaLabel: "Poker table", className: `for-${rules.sides.length}` });
    Object.assign(this.shared, { role: "group", ariaLabel: "Board" });
    this.seats = rules.sides.map((_, place) => new Seat(place));
    const [own, ...others] = this.seats.map((seat) => seat.root);
    root.append(...others, part("middle", this.shared, this.pot), own);

    this.buttons = KEYS.map((key, action) => {
      const parts = [element("span"), element("small"), element("kbd", { ariaHidden: "true" }, key)];
      return element("button", { ariaKeyShortcuts: key, onclick: () => this.#play(action) }, ...parts);
    });
    const again = Object.assign(byId("again"), { textContent: "Next hand", title: "", ariaKeyShortcuts: "N" });
    again.append(element("kbd", { ariaHidden: "true" }, "N"));
    byId("choices").remove();
    root.after(element("div", { id: "choices", role: "group", ariaLabel: "Your move" }, ...this.buttons, again));
    byId("extras").hidden = false;
    byId("extras").before(byId("total"));
    document.querySelector("#setup .primary").textContent = "New hand";
    document.addEventListener("keydown", ({ key, target, repeat, ctrlKey, metaKey, altKey }) => {
      if (repeat || ctrlKey || metaKey || altKey || target.matches("textarea, select")) return;
      this.#play(KEYS.indexOf(key.toUpperCase().replace(/^B$/, "R")));
    });
  }

  focus() {
    this.buttons[1].focus({ preventScroll: true });
  }

  reveal() {
    this.root.scrollIntoView({ block: "nearest" });
  }

  // The person sits at the bottom, and the play goes round clockwise.
  show(shown) {
    const { position, seat: own, names, returns } = shown;
    const scene = position.drawing;
    this.seats.forEach((each, place) => {
      const seat = (own + place) % this.seats.length;
      const score = position.mover === null ? returns?.[seat] : undefined;
      each.show(scene, seat, { name: names[seat], role: this.rules.sides[seat], isToMove: position.mover === seat, score });
    });
    this.shared.style.setProperty("--places", scene.board_size);
    layCards(this.shared, scene.board, scene.seats.flatMap(({ winning }) => winning));
    this.root.classList.toggle("shown-down", scene.seats.some(({ winning }) => winning.length));
    say(this.pot, `Pot ${scene.pot}`);
    this.#showButtons(shown);
  }

  // Each action keeps its place, so that no button changes its meaning under a finger.
  #showButtons({ position, legal, playable, hints, next, returns }) {
    this.#playable = playable ? legal : [];
    this.buttons.forEach((button, action) => {
      const hint = hints.find((each) => each.action === action);
      say(button.children[0], capital(legal.includes(action) ? this.rules.name(action, position) : IDLE_NAMES[action]));
      say(button.children[1], hint ? ` ${figure(hint, this.rules.game)}` : "");
      button.hidden = position.mover === null && Boolean(returns);
      button.ariaDisabled = !this.#playable.includes(action);
      button.classList.toggle("best", Boolean(hint) && isBest(hint, hints));
      button.classList.toggle("next", action === next);
    });
  }

  #play(action) {
    if (this.#playable.includes(action)) this.onPlay(action);
  }
}
