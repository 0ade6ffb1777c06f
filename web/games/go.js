// The Go board. A layout has the points from the top left, 1 for Black and -1 for White, and then the mover,
// twice the komi and the last action.
import { GridBoard, buildGrid, byId, element } from "../board.js";
import { Rules as AnyRules } from "../line.js";
import { figure } from "../review.js";

const COLUMNS = "ABCDEFGHJKLMNOPQRST";
const MOST_HINTS = 8;
const LIKELY = 0.4; // of territory, at which a point is said to be someone's

export class Rules extends AnyRules {
  startTag = "Position";

  // Each side's area, with the komi. Until the end it is what is expected.
  count({ territory, layout, lead }, player) {
    const sign = player ? -1 : 1;
    const shares = territory.map((owner) => (lead === null ? (1 + sign * owner) / 2 : Math.max(0, sign * owner)));
    const area = shares.reduce((sum, share) => sum + share) + (player * layout[territory.length + 1]) / 2;
    return lead === null ? `\u2248${Math.round(area)}` : area;
  }

  ending({ lead }) {
    return lead ? ` by ${Math.abs(lead)}` : "";
  }

  // Only a bare transcript.
  split(text) {
    const words = text.match(/\S+/g) ?? [];
    return words.every((word) => /^(pass|[a-z]\d\d?)$/i.test(word)) ? words : null;
  }
}

function isStar(row, column, size) {
  const [near, middle] = [size > 11 ? 3 : 2, (size - 1) / 2];
  const isNear = (line) => size > 6 && (line === near || line === size - 1 - near);
  const lines = [row, column];
  return lines.every((line) => line === middle) || lines.every((line) => isNear(line) || (size > 15 && line === middle));
}

export class Board extends GridBoard {
  #shown;

  constructor(root, rules, onPlay) {
    super(root, rules, onPlay);
    const size = rules.game.rows;
    root.style.setProperty("--size", size);
    this.cells = buildGrid(root, Array(size).fill(size), (cell) => onPlay(cell, this.cells[cell].dataset.cell));
    this.cells.forEach((button, cell) => {
      const [row, column] = [Math.floor(cell / size), cell % size];
      button.dataset.cell = `${COLUMNS[column]}${size - row}`;
      button.lastChild.before(element("span", { className: "owner" }));
      button.parentNode.classList.toggle("star", isStar(row, column, size));
      if (!row) this.coordinate(button, "file", COLUMNS[column]);
      if (!column) this.coordinate(button, "rank", size - row);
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

  show(shown) {
    const { position, legal, playable, hints, next } = (this.#shown = shown);
    const { layout, territory } = position;
    const showsOwners = this.toggle.ariaPressed === "true" || position.lead !== null;
    const rated = (action) => hints.slice(0, MOST_HINTS).find((hint) => hint.action === action);
    this.cells.forEach((button, cell) => {
      const [stone, hint] = [layout[cell], rated(cell)];
      const owner = showsOwners && territory[cell] * stone <= 0 ? territory[cell] : 0;
      const marks = {
        black: stone > 0,
        white: stone < 0,
        last: cell === layout[territory.length + 2],
        dead: owner * stone < -LIKELY,
        next: cell === next,
      };
      const whose = !stone && Math.abs(owner) > LIKELY && `${owner > 0 ? "Black" : "White"}'s territory`;
      const [name, usable] = [[button.dataset.cell, !stone && "empty"], playable && legal.includes(cell)];
      this.mark(button, { name, marks, hint, hints, usable, more: [whose] });
      button.classList.toggle("whites", owner < 0);
      button.style.setProperty("--owned", stone && !marks.dead ? 0 : Math.abs(owner));
    });
    const passing = rated(this.cells.length);
    this.pass.textContent = passing ? `Pass ${figure(passing, this.rules.game)}` : "Pass";
    this.pass.ariaDisabled = !playable;
  }
}
