// The Go board. A layout has the points from the top left, 1 for Black and -1 for White, and then the mover,
// twice the komi and the last action. A position also has:
//   territory   for each point, from 1 if it is sure to be Black's to -1
//   lead        Black's at the end, with the dead stones taken off
import { buildGrid, byId, element } from "./board.js";
import { figure, isBest } from "./review.js";

const COLUMNS = "ABCDEFGHJKLMNOPQRST";
const MOST_HINTS = 8;
const LIKELY = 0.4; // of territory, at which a point is said to be someone's

export const startTag = "Position";
export const ending = ({ lead }) => (lead ? ` by ${Math.abs(lead)}` : "");

// Each side's area, with the komi. Until the end it is what is expected.
export function count({ territory, layout, lead }, player) {
  const sign = player ? -1 : 1;
  const shares = territory.map((owner) => (lead === undefined ? (1 + sign * owner) / 2 : Math.max(0, sign * owner)));
  const area = shares.reduce((sum, share) => sum + share) + (player * layout[territory.length + 1]) / 2;
  return lead === undefined ? `\u2248${Math.round(area)}` : area;
}

function isStar(row, column, size) {
  const [near, middle] = [size > 11 ? 3 : 2, (size - 1) / 2];
  const isNear = (line) => size > 6 && (line === near || line === size - 1 - near);
  const lines = [row, column];
  return lines.every((line) => line === middle) || lines.every((line) => isNear(line) || (size > 15 && line === middle));
}

export class Board {
  #shown;

  constructor(root, rules, onPlay) {
    const size = rules.game.rows;
    Object.assign(this, { root, rules });
    root.style.setProperty("--size", size);
    this.cells = buildGrid(root, Array(size).fill(size), (cell) => onPlay(cell, this.cells[cell].dataset.cell));
    this.cells.forEach((button, cell) => {
      const [row, column] = [Math.floor(cell / size), cell % size];
      const label = (kind, text) => element("span", { className: `coordinate ${kind}`, ariaHidden: "true" }, text);
      button.dataset.cell = `${COLUMNS[column]}${size - row}`;
      button.lastChild.before(element("span", { className: "owner" }));
      button.parentNode.classList.toggle("star", isStar(row, column, size));
      if (!row) button.parentNode.append(label("file", COLUMNS[column]));
      if (!column) button.parentNode.append(label("rank", size - row));
    });
    this.pass = element("button", { id: "pass", onclick: () => onPlay(size * size, "A pass") }, "Pass");
    this.toggle = element("button", { id: "territory", ariaPressed: true, title: "Show whose each point is likely to be" }, "Territory");
    this.toggle.onclick = () => {
      this.toggle.ariaPressed = this.toggle.ariaPressed !== "true";
      this.show(this.#shown);
    };
    byId("undo").before(this.pass);
    byId("hints").after(this.toggle);
  }

  focus() {
    this.cells.find((button) => button.tabIndex === 0).focus();
  }

  reveal() {
    this.root.scrollIntoView({ block: "nearest" });
  }

  show(shown) {
    const { position, legal, playable, hints, next } = (this.#shown = shown);
    const { layout, territory } = position;
    const showsOwners = this.toggle.ariaPressed === "true" || position.lead !== undefined;
    const rated = (action) => hints.slice(0, MOST_HINTS).find((hint) => hint.action === action);
    this.cells.forEach((button, cell) => {
      const [stone, hint] = [layout[cell], rated(cell)];
      const owner = showsOwners && territory[cell] * stone <= 0 ? territory[cell] : 0;
      const marks = {
        black: stone > 0,
        white: stone < 0,
        last: cell === layout[territory.length + 2],
        dead: owner * stone < -LIKELY,
        best: hint && isBest(hint, hints),
        next: cell === next,
      };
      const said = Object.keys(marks).filter((mark) => marks[mark]);
      const usable = playable && legal.includes(cell);
      button.className = ["cell", ...said, owner < 0 && "whites", hint && "hinted", usable && "playable"].filter(Boolean).join(" ");
      button.style.setProperty("--owned", stone && !marks.dead ? 0 : Math.abs(owner));
      button.ariaDisabled = !usable;
      const rating = hint && figure(hint, this.rules.game);
      button.lastChild.textContent = rating ?? "";
      const words = said.map((mark) => ({ last: "last move", next: "played next" })[mark] ?? mark);
      const whose = !stone && Math.abs(owner) > LIKELY && `${owner > 0 ? "Black" : "White"}'s territory`;
      button.ariaLabel = [button.dataset.cell, !stone && "empty", ...words, whose, rating].filter(Boolean).join(", ");
    });
    const passing = rated(this.cells.length);
    this.pass.textContent = passing ? `Pass ${figure(passing, this.rules.game)}` : "Pass";
    this.pass.ariaDisabled = !playable;
  }
}
