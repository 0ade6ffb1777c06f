// The last games of this page, kept in the browser. Where it keeps nothing, there are none.

const FORMAT = 1;
const MOST = 20;

export class Recent {
  constructor(key) {
    this.key = key;
  }

  // Newest first. Each has its `id`, `time`, `start`, `moves`, `paused`, `record`, `dice`, `settings` and `result`, and
  // the number of moves `made`. Those of release 0.2.0 have no `record` or `dice`, and may be `resigned`.
  all() {
    try {
      const { format, games } = JSON.parse(localStorage.getItem(this.key));
      return format === FORMAT ? [...games] : [];
    } catch {
      return [];
    }
  }

  // The game that this tab had before a reload.
  current() {
    try {
      return JSON.parse(sessionStorage.getItem(this.key));
    } catch {
      return null;
    }
  }

  // A game that is undone to its start stays in the list as it last was. Only its very twin makes way for a game.
  keep(game, isWorthListing) {
    const key = ({ start, moves, paused, record, settings }) => JSON.stringify([start, moves, record, paused || settings]);
    const same = (other) => key(other) === key(game);
    const games = [game, ...this.all().filter((other) => other.id !== game.id && !same(other))];
    try {
      sessionStorage.setItem(this.key, JSON.stringify(game));
      if (isWorthListing) localStorage.setItem(this.key, JSON.stringify({ format: FORMAT, games: games.slice(0, MOST) }));
    } catch {
      // The game goes on without being kept.
    }
  }
}
