// Playing cards. A card is written as in Ah or Tc, and is null while it lies face down.
import { element } from "./board.js";

// The selector after each sign keeps a phone from drawing it as an emoji.
const SUITS = { c: ["\u2663\ufe0e", "clubs"], d: ["\u2666\ufe0e", "diamonds"], h: ["\u2665\ufe0e", "hearts"], s: ["\u2660\ufe0e", "spades"] };
const RANKS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

const index = (card) => card[0].replace("T", "10");
export const cardText = (card) => index(card) + SUITS[card[1]][0];
export const cardWords = (card) => `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]][1]}`;

function drawn(card) {
  if (!card) return element("span", { className: "playing-card back", role: "img", ariaLabel: "face-down card" });
  const [sign, suit] = SUITS[card[1]];
  const parts = [element("b", {}, index(card)), element("small", {}, sign), element("i", {}, sign)];
  return element("span", { className: `playing-card ${suit}`, role: "img", ariaLabel: cardWords(card) }, ...parts);
}

// Cards that lie there already stay, so that only new ones are seen to be dealt. Any that are `raised` stand out.
export function layCards(root, cards, raised = []) {
  while (root.children.length > cards.length) root.lastChild.remove();
  cards.forEach((card, i) => {
    if (root.children[i]?.card !== card) {
      const made = Object.assign(drawn(card), { card });
      if (root.children[i]) root.children[i].replaceWith(made);
      else root.append(made);
    }
    root.children[i].classList.toggle("raised", raised.includes(card));
  });
}
