// The win chance move by move: the first player's share is the area in its colour.
import { outlook } from "./review.js";

const [WIDTH, HEIGHT] = [300, 96];

export class Graph {
  constructor(svg, game, side, onPick) {
    Object.assign(this, { svg, game, side });
    this.plies = this.usualLength = game.plies;
    svg.addEventListener("click", (event) => {
      const { left, width } = svg.getBoundingClientRect();
      onPick(Math.round(((event.clientX - left) / width) * this.plies));
    });
  }

  // `values` are the first player's, by ply.
  show(values, cursor, turningPoints) {
    this.plies = Math.max(this.usualLength, values.length - 1);
    const x = (ply) => (ply / this.plies) * WIDTH;
    const known = [...values.entries()].filter(([, value]) => value !== undefined);
    const most = known.reduce((size, [, value]) => Math.max(size, Math.abs(value)), 1); // an equity may pass 1
    const y = (value) => ((1 - value / most) / 2) * HEIGHT;
    const end = x(known.at(-1)?.[0] ?? 0);
    // A game may open with dice, which are not judged.
    const points = known.map(([ply, value], i) => `${i ? x(ply) : 0},${y(value)}`);
    this.svg.replaceChildren(
      shape("polygon", "black", { points: `0,${HEIGHT} ${points.join(" ")} ${end},${HEIGHT}` }),
      shape("rect", "unknown", { x: end, width: WIDTH - end, height: HEIGHT }),
      shape("line", "level", { x2: WIDTH, y1: y(0), y2: y(0) }),
      shape("line", "cursor", { x1: x(cursor), x2: x(cursor), y2: HEIGHT }),
      ...turningPoints.map(({ turn: { first: ply } }) => {
        const cy = Math.min(HEIGHT - 5, Math.max(5, y(values[ply])));
        return shape("circle", "turn", { cx: x(ply), cy, r: 3.5 });
      }),
    );
    const everyTenth = known.filter(([ply]) => ply % 10 === 0).map(([, value]) => outlook(value, this.game));
    this.svg.setAttribute("aria-label", `${this.side}'s ${this.game.in_points ? "equity" : "chance"} at every tenth move: ${everyTenth.join(", ")}`);
  }
}

function shape(tag, kind, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries({ class: kind, ...attributes })) element.setAttribute(name, value);
  return element;
}
