// The Go board. A layout has the points from the top left, 1 for Black and -1 for White, and then the mover,
// twice the komi and the last action.
import { GridBoard, buildGrid, byId, element } from "../board.js";
import { Rules as AnyRules, isOver } from "../line.js";
import { figure } from "../review.js";

const COLUMNS = "ABCDEFGHJKLMNOPQRST";
const MOST_HINTS = 8;
const LIKELY = 0.4; // of territory, at which a point is said to be someone's

const komiOf = ({ layout, territory }) => layout[territory.length + 1] / 2;

// The points that are joined to `cell` and hold the same as it does, and what those around them hold.
function regionOf(stones, cell) {
  const [size, cells, around] = [Math.sqrt(stones.length), new Set([cell]), new Set()];
  for (const at of cells) {
    const beside = [at - size, at + size, at % size ? at - 1 : -1, (at + 1) % size ? at + 1 : -1];
    for (const next of beside.filter((each) => each in stones)) {
      if (stones[next] === stones[cell]) cells.add(next);
      else around.add(stones[next]);
    }
  }
  return { cells, around };
}

// The dead stones of a finished game, once the chain on `cell` has changed between dead and alive.
function toggled({ layout, territory }, cell) {
  const stones = layout.slice(0, territory.length);
  const { cells } = regionOf(stones, cell);
  return [...stones.keys()].filter((at) => stones[at] && (stones[at] !== territory[at]) !== cells.has(at));
}

export class Rules extends AnyRules {
  // Each side's area, with the komi. Until the end it is what is expected.
  count(position, player) {
    const { territory, lead } = position;
    const sign = player ? -1 : 1;
    const shares = territory.map((owner) => (lead === null ? (1 + sign * owner) / 2 : Math.max(0, sign * owner)));
    const area = shares.reduce((sum, share) => sum + share) + player * komiOf(position);
    return lead === null ? `\u2248${Math.round(area)}` : area;
  }

  ending({ lead }) {
    return lead ? ` by ${Math.abs(lead)}` : ", with equal areas";
  }

  // A record rounds half a point away from zero.
  recordedLead(margin, position) {
    return this.ending({ lead: this.#lead(margin, position) });
  }

  recounted(position, { dead, margin, ending }) {
    const isRecorded = margin !== null && !ending;
    if (!isOver(position) || !(dead || isRecorded)) return position;
    const stones = position.territory.map((_, cell) => (dead?.includes(cell) ? 0 : position.layout[cell]));
    const ownerOf = (stone, cell) => stone || [...regionOf(stones, cell).around].reduce((sum, each) => sum + each, 0);
    const territory = dead ? stones.map(ownerOf) : position.territory;
    const lead = isRecorded ? this.#lead(margin, position) : territory.reduce((sum, owner) => sum + owner, -komiOf(position));
    const sign = Math.sign(lead);
    return { ...position, territory, lead, margin: sign, returns: sign, result: sign };
  }

  #lead(margin, position) {
    return margin - Math.sign(margin) * Math.abs(komiOf(position) % 1);
  }
}

function isStar(row, column, size) {
  const [near, middle] = [size > 11 ? 3 : 2, (size - 1) / 2];
  const isNear = (line) => size > 6 && (line === near || line === size - 1 - near);
  const lines = [row, column];
  return lines.every((line) => line === middle) || lines.every((line) => isNear(line) || (size > 15 && line === middle));
}

export class Board extends GridBoard {
  advice = "Click a group to mark it dead or alive.";
  #shown;

  constructor(root, rules, onPlay) {
    super(root, rules, onPlay);
    const size = rules.game.rows;
    root.style.setProperty("--size", size);
    this.cells = buildGrid(root, Array(size).fill(size), (cell) => this.#pick(cell));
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
    const { position, legal, playable, hints, next, onCorrect } = (this.#shown = shown);
    const { layout, territory } = position;
    const showsOwners = this.toggle.ariaPressed === "true" || position.lead !== null;
    const rated = (action) => hints.slice(0, MOST_HINTS).find((hint) => hint.action === action);
    this.cells.forEach((button, cell) => {
      const [stone, hint] = [layout[cell], rated(cell)];
      const owner = showsOwners && territory[cell] * stone <= 0 ? territory[cell] : 0;
      const isDead = position.lead === null ? owner * stone < -LIKELY : stone && stone !== territory[cell];
      const marks = {
        black: stone > 0,
        white: stone < 0,
        last: cell === layout[territory.length + 2],
        dead: isDead,
        next: cell === next,
      };
      const whose = !stone && Math.abs(owner) > LIKELY && `${owner > 0 ? "Black" : "White"}'s territory`;
      const [name, usable] = [[button.dataset.cell, !stone && "empty"], onCorrect ? stone : playable && legal.includes(cell)];
      this.mark(button, { name, marks, hint, hints, usable, more: [whose] });
      button.classList.toggle("whites", owner < 0);
      button.style.setProperty("--owned", stone && !marks.dead ? 0 : Math.abs(owner));
    });
    const passing = rated(this.cells.length);
    this.pass.textContent = passing ? `Pass ${figure(passing, this.rules.game)}` : "Pass";
    this.pass.ariaDisabled = !playable;
  }

  #pick(cell) {
    const { position, onCorrect } = this.#shown;
    if (!onCorrect) this.onPlay(cell, this.cells[cell].dataset.cell);
    else if (position.layout[cell]) onCorrect({ dead: toggled(position, cell) });
  }
}
