// One thread's principal variation search. Unlike AlphaBeta it is selective: it spends its time on
// the moves that look best, and so its choices are not minimax's.
#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <stdexcept>

#include "bots/ordering.hpp"
#include "bots/pvs/history.hpp"
#include "bots/pvs/table.hpp"
#include "engine/analysis.hpp"
#include "games/built_in.hpp"
#include "games/stones.hpp"

namespace sparring::pvs {

// Scores are for the mover. kUnit is a chance of 88% to win, which in chess is three or four pawns.
inline constexpr int kUnit = 500, kMostEstimate = 10'000;
inline constexpr int kByTables = 20'000, kWon = 30'000, kInfinite = 32'000;
inline constexpr int kMostPlies = 128, kSurelyWon = kWon - kMostPlies;

// `Value` has score(position) for player 0, whose tanh is the expected result, and exact(position).
// With evaluate() too, as in models/sparse/value.hpp, its policy helps to order the moves.
template <Game G, class Value>
class Search {
 public:
  static constexpr bool kMayRepeat = requires { G::kRepetitions; };

  Search(Table& table, Value value) : table_(table), value_(std::move(value)) {}

  // `earlier` has the keys of the game's positions. To repeat one counts as a draw.
  void start(const G& root, std::span<const uint32_t> earlier, const Analysis& analysis) {
    root_ = root;
    path_.assign(earlier.begin(), earlier.end());
    plies_ = {};
    at(0).key = hash_of(root);
    is_late_ = false;
    is_exhaustive_ = analysis.exhaustive, is_restricted_ = !analysis.among.empty();
    nodes.set(0);
    depth = 0;
    choices.clear();
    for (const int action : candidates(root)) {
      if (analysis.allows(action)) choices.push_back({action});
    }
    if (choices.empty()) throw std::invalid_argument("there is no move to search");
  }

  // By one ply, for so many of the best choices. False if is_late() ended it; a move that has
  // already shown itself to be better is kept even then.
  bool deepen(const std::function<bool()>& is_late, int lines = 1) {
    check_ = depth ? &is_late : nullptr;
    for (line_ = 0; line_ < lines; ++line_) {
      if (!deepen_line()) return false;
    }
    std::ranges::stable_sort(std::span(choices).first(lines), std::greater{}, &Choice::score);
    ++depth;
    return true;
  }

  // Near a draw by lack of progress, the same board is worth less. An exhaustive search cannot
  // trust what a selective one has found.
  uint64_t table_key(const G& position, uint64_t key) const {
    if (is_exhaustive_) key = ~key;
    if constexpr (kMayRepeat) return key + position.reversible_plies() / 12;
    return key;
  }

  struct Choice {
    int action, score = 0;
  };
  std::vector<Choice> choices;  // at the root, the best first
  int depth = 0;                // so far
  engine::Shared<int64_t> nodes;

 private:
  static constexpr int kClockNodes = 128, kNoEstimate = -kInfinite;
  static constexpr int kFirst = 1 << 28, kGoodCapture = 1 << 24, kKiller = 1 << 20;  // ranks

  static constexpr float kLogit = 6000, kMostLogit = 100;  // a logit of 1 adds the first to a rank
  // The most that a score is expected to change: by a quiet move and each ply after it, by an even
  // exchange, and for each ply of a search.
  static constexpr int kQuietGain = 80, kNearAlpha = 120, kFallAPly = 70, kRiseAPly = 250;
  static constexpr int kFewestQuiet = 3, kSingularDepth = 6, kFullWidthPlies = 3;

  struct Ply {
    uint64_t key = 0;
    int estimate = 0, killer = -1;
    int kind = 0;       // of the move being searched
    int excluded = -1;  // from a search that asks whether any other move is as good
    bool passed = false;
  };
  struct Move {
    int rank, action;
  };
  using Moves = std::array<Move, kMostLegal<G>>;

  // Finds the best of the choices from line_ on, in a window round that line's last score.
  bool deepen_line() {
    constexpr int kFirstWindow = 20, kFewPlies = 4;
    int& score = choices[line_].score;
    int window =
        depth < kFewPlies || std::abs(score) > kMostEstimate ? 2 * kInfinite : kFirstWindow;
    int alpha = std::max(-kInfinite, score - window), beta = std::min(kInfinite, score + window);
    for (int less = 0;; window += window / 2) {
      const int found = search(root_, std::max(1, depth + 1 - less), alpha, beta, 0, false);
      if (is_late_) return false;
      if (found <= alpha) {
        beta = (alpha + beta) / 2, alpha = std::max(-kInfinite, found - window), less = 0;
      } else if (found >= beta) {
        beta = std::min(kInfinite, found + window), less += is_selective() ? less < 2 : 0;
      } else {
        score = found;
        return true;
      }
    }
  }

  // Null if the move may not be played, or has an earlier line.
  Choice* open_choice(int move) {
    const auto found =
        std::ranges::find(choices.begin() + line_, choices.end(), move, &Choice::action);
    return found == choices.end() ? nullptr : &*found;
  }

  int search(const G& position, int depth, int alpha, int beta, int ply, bool expects_cut) {
    if (depth <= 0) return resolved(position, depth, alpha, beta, ply);
    if (const auto known = settled(position, ply)) return *known;
    const bool is_principal = beta > alpha + 1, forced = is_forcing(position);
    Ply& here = at(ply);
    const int excluded = here.excluded;
    const uint64_t key = table_key(position, here.key);
    const Entry old = excluded < 0 ? recall(key, ply) : Entry{};
    if (!is_principal && old.depth >= depth && decides(old, beta)) return old.score;

    if (excluded < 0)
      here.estimate = forced ? kNoEstimate : old ? old.estimate : estimate(position);
    const bool improves = !forced && here.estimate > at(ply - 2).estimate;
    at(ply + 1).killer = -1;
    // Where the mover seems to be behind its quiet moves are skipped, and a mate may be one of
    // them.
    int win = -1;
    if constexpr (HasWinningMove<G>) {
      if (here.estimate < beta && old.action < 0) win = position.winning_move();
    }
    if (is_selective() && !is_principal && !forced && excluded < 0 && win < 0 &&
        std::abs(beta) < kMostEstimate) {
      const int guess = decides(old, here.estimate) ? old.score : here.estimate;
      if (const auto cut = pruned(position, depth, beta, ply, guess, improves)) return *cut;
    }
    const int first = ply == 0 ? choices[line_].action : std::max<int>(win, old.action);
    // A position that no earlier search has reached is seldom an important one.
    if (is_selective() && first < 0 && excluded < 0 && depth >= 4 && (is_principal || expects_cut))
      --depth;

    Moves moves;
    int count = order(position, first, ply, moves);
    int best = -kInfinite, best_action = -1, tried = 0;
    ActionList<kMostLegal<G>> failed;  // of the quiet moves
    const int most_quiet = (kFewestQuiet + depth * depth) / (2 - improves);
    for (int i = 0; i < count && best < beta; ++i) {
      const auto [rank, move] = next_best(moves, i, count);
      if (move == excluded || (ply == 0 && !open_choice(move))) continue;
      const bool quiet = is_quiet(position, move);
      const int history = quiet ? history_.rank(position, before(ply), move) : 0;
      int less = kReductions[std::min(depth, 63)][std::min(tried + 1, 63)];
      if (is_selective() && ply > 0 && best > -kMostEstimate && rank < kKiller) {
        const int left = std::max(0, depth - less);
        const bool is_futile =
            left <= 6 && here.estimate + kQuietGain * (left + 1) + kQuietGain / 4 <= alpha;
        if (quiet && !forced && (tried >= most_quiet || is_futile)) {
          count = without_quiet(position, moves, i + 1, count);
          continue;
        }
        if (gives_away(position, move, quiet ? 25 * left * left : 90 * depth)) continue;
      }

      int more = forced && (count == 1 || HasQuiescence<G>);
      // A singular extension, as Deep Blue had: the one move that holds is searched deeper.
      if (is_selective() && ply > 0 && ply < 2 * this->depth && move == old.action &&
          depth >= kSingularDepth && old.depth >= depth - 3 && old.bound & kAtLeast &&
          std::abs(old.score) < kMostEstimate) {
        const int bar = old.score - 2 * depth;
        here.excluded = move;
        const int others = search(position, (depth - 1) / 2, bar - 1, bar, ply, expects_cut);
        here.excluded = -1;
        if (others >= bar && bar >= beta) return bar;
        more = others < bar ? 1 + (!is_principal && others < bar - 25) : -(old.score >= beta);
      }

      const G next = position.after(move);
      const int ahead = depth + more - !is_mid_turn(next);
      const auto below = [&](int plies, int high, bool cut) {
        return child(position, move, next, ply, alpha, high, [&](int low, int high) {
          return search(next, plies, low, high, ply + 1, cut);
        });
      };
      // Each move but the first has to show in a null window that it is better.
      int found = 0;
      if (tried++ > 0) {
        less += !is_principal + expects_cut - improves - is_forcing(next) - (rank >= kKiller) -
                history / 10'000;
        const bool reduces = is_selective() && depth >= 2 && rank < kGoodCapture;
        less = reduces ? std::max(0, std::min(less, ahead - 1)) : 0;
        found = below(ahead - less, alpha + 1, less || !expects_cut);
        if (less && found > alpha) found = below(ahead, alpha + 1, !expects_cut);
      }
      if (tried == 1 || (is_principal && found > alpha))
        found = below(ahead, beta, !is_principal && !expects_cut);
      if (is_late_) return 0;
      best = std::max(best, found);
      if (found > alpha) alpha = found, best_action = move;
      if (ply == 0 && best_action == move)
        std::swap(choices[line_].action, open_choice(move)->action);
      if (quiet && best < beta) failed.push_back(move);
    }
    if (tried == 0) return alpha;  // only the excluded move was legal

    if (best >= beta && is_quiet(position, best_action)) {
      const int bonus = std::min(2000, 250 * depth - 150);
      history_.add(position, before(ply), here.killer = best_action, bonus);
      for (const int move : failed) history_.add(position, before(ply), move, -bonus);
    }
    const Bound bound = best >= beta ? kAtLeast : best_action < 0 ? kAtMost : kExact;
    const bool is_partial = excluded >= 0 || (ply == 0 && (line_ > 0 || is_restricted_));
    if (!is_partial) keep(key, best_action, best, here.estimate, depth, bound, ply);
    return best;
  }

  // The first iterations try every move, so that no sacrifice or zugzwang hides a mate in two.
  bool is_selective() const { return depth >= kFullWidthPlies && !is_exhaustive_; }

  // The evaluation, once no capture is forced or worth making.
  int resolved(const G& position, int depth, int alpha, int beta, int ply) {
    if (const auto known = settled(position, ply)) return *known;
    const uint64_t key = table_key(position, at(ply).key);
    const Entry old = recall(key, ply);
    if (beta == alpha + 1 && decides(old, beta)) return old.score;
    const bool forced = is_forcing(position);
    const int standing = forced ? kNoEstimate : old ? old.estimate : estimate(position);
    int best = !forced && decides(old, standing) ? old.score : standing, best_action = -1;
    if (best < beta) {
      for (const int move : promising(position, std::min(0, depth / 2))) {
        const bool may_stop = HasQuiescence<G> && best > -kMostEstimate;
        const int needed = forced || standing + kNearAlpha > alpha ? 0 : 1;
        if (may_stop && (is_quiet(position, move) || gives_away(position, move, -needed))) continue;
        const G next = position.after(move);
        const int found =
            child(position, move, next, ply, std::max(alpha, best), beta,
                  [&](int low, int high) { return resolved(next, depth - 1, low, high, ply + 1); });
        if (is_late_) return 0;
        if (found > best) best = found, best_action = move;
        if (best >= beta) break;
      }
    }
    const bool cuts = best >= beta;
    keep(key, cuts ? best_action : -1, best, standing, 0, cuts ? kAtLeast : kAtMost, ply);
    return best;
  }

  // A score that needs no search.
  std::optional<int> settled(const G& position, int ply) {
    nodes.set(nodes.get() + 1);
    if (check_ && nodes.get() % kClockNodes == 0) is_late_ |= (*check_)();
    if (ply == 0) return {};
    const int mover = position.mover();
    if (is_over(position)) {
      // Where a game can go round in circles, a sooner win counts for more, and else a bigger one.
      return seen_by(
          mover, outcome(position) * (kWon - kMayRepeat * ply) + !kMayRepeat * position.margin());
    }
    if (const auto exact = value_.exact(position))
      return seen_by(mover, *exact + kByTables * ((*exact > 0) - (*exact < 0)));
    if constexpr (kMayRepeat) {
      const auto reach = std::min<size_t>(position.reversible_plies(), path_.size());
      if (std::count(path_.end() - reach, path_.end(), uint32_t(at(ply).key))) return 0;
    }
    if (ply >= kMostPlies - 1) return estimate(position);
    return {};
  }

  // A score for a position that is far from beta, without a look at its moves.
  std::optional<int> pruned(const G& position, int depth, int beta, int ply, int guess,
                            bool improves) {
    if (std::abs(guess) > kMostEstimate) return {};
    if (depth <= 7 && guess - kFallAPly * (depth - improves) >= beta) return (guess + beta) / 2;
    if (depth <= 3 && guess + kRiseAPly * depth < beta) {
      if (const int found = resolved(position, 0, beta - 1, beta, ply); found < beta) return found;
    }
    // If it is good enough even when the mover does nothing, it needs no deep search.
    if constexpr (requires { position.after_null_move(); }) {
      if (guess < beta || depth < 2 || at(ply - 1).passed) return {};
      const auto next = position.after_null_move();
      if (!next) return {};
      const int left = depth - 4 - depth / 4 - std::min(3, (guess - beta) / 200);
      const int found = child(position, -1, *next, ply, beta - 1, beta, [&](int low, int high) {
        return search(*next, left, low, high, ply + 1, false);
      });
      if (found >= beta) return std::min(found, kMostEstimate);
    }
    return {};
  }

  // Turns the window and the score round where the mover changes. A move of -1 is the null move.
  template <class Look>
  int child(const G& position, int move, const G& next, int ply, int alpha, int beta, Look look) {
    table_.prefetch(table_key(next, at(ply + 1).key = hash_of(next)));
    at(ply).passed = move < 0;
    at(ply).kind = move < 0 ? 0 : History<G>::kind(position, move);
    if constexpr (kMayRepeat) path_.push_back(at(ply).key);
    const int found = next.mover() == position.mover() ? look(alpha, beta) : -look(-beta, -alpha);
    if constexpr (kMayRepeat) path_.pop_back();
    return found;
  }

  // The table's move, captures that lose nothing, the killer, quiet moves, and the other captures.
  int order(const G& position, int first, int ply, Moves& moves) const {
    int count = 0;
    const auto add = [&](int move, float logit) {
      int rank = move == first ? kFirst : move == at(ply).killer ? kKiller : 0;
      if (!rank && is_quiet(position, move)) {
        rank = history_.rank(position, before(ply), move) +
               static_cast<int>(kLogit * std::min(kMostLogit, std::max(-kMostLogit, logit)));
      } else if constexpr (HasQuiescence<G>) {
        if (!rank)
          rank = position.promise(move) + (gives_away(position, move, 0) ? -1 : 1) * kGoodCapture;
      }
      moves[count++] = {rank, move};
    };
    const auto actions = candidates(position);
    if constexpr (requires { value_.evaluate(position, actions, add); }) {
      value_.evaluate(position, actions, add);
    } else {
      for (const int move : actions) add(move, 0);
    }
    return count;
  }

  // Most nodes end after a move or two, so the moves are sorted only as they are needed.
  static Move next_best(Moves& moves, int i, int count) {
    std::swap(moves[i], *std::ranges::max_element(&moves[i], &moves[0] + count, {}, &Move::rank));
    return moves[i];
  }

  // Returns the new count.
  static int without_quiet(const G& position, Moves& moves, int first, int count) {
    const auto is_dropped = [&](const Move& move) { return is_quiet(position, move.action); };
    return static_cast<int>(std::remove_if(&moves[0] + first, &moves[0] + count, is_dropped) -
                            &moves[0]);
  }

  static bool is_quiet(const G& position, int move) {
    if constexpr (HasQuiescence<G>) return !position.promise(move);
    return true;
  }

  // Whether the captures that follow on the move's square cost more than this.
  static bool gives_away(const G& position, int move, int allowed) {
    if constexpr (HasQuiescence<G>) return !position.gains(move, -allowed);
    return false;
  }

  int estimate(const G& position) const {
    constexpr float kMost = kMostEstimate - 1;
    const float score = kUnit * seen_by(position.mover(), value_.score(position));
    return static_cast<int>(std::min(kMost, std::max(-kMost, score)));
  }

  // Whether its score is a bound that lies on the far side of `bar`.
  static bool decides(const Entry& entry, int bar) {
    return entry.bound & (entry.score >= bar ? kAtLeast : kAtMost);
  }

  // The table counts the plies to a win from the position, and the search from the root.
  static int shifted(int score, int plies) {
    return score + kMayRepeat * plies * ((score >= kSurelyWon) - (score <= -kSurelyWon));
  }
  Entry recall(uint64_t key, int ply) const {
    Entry entry = table_.find(key);
    entry.score = static_cast<int16_t>(shifted(entry.score, -ply));
    return entry;
  }
  void keep(uint64_t key, int move, int score, int standing, int depth, Bound bound, int ply) {
    table_.store(key, move, shifted(score, ply), standing, depth, bound);
  }

  Ply& at(int ply) { return plies_[ply + 2]; }
  const Ply& at(int ply) const { return plies_[ply + 2]; }
  History<G>::Before before(int ply) const { return {at(ply - 1).kind, at(ply - 2).kind}; }

  // By how many plies the nth move is searched less deeply at first: [depth][n].
  static inline const auto kReductions = [] {
    std::array<std::array<int8_t, 64>, 64> all{};
    for (int depth = 1; depth < 64; ++depth) {
      for (int n = 1; n < 64; ++n)
        all[depth][n] = static_cast<int8_t>(0.6 + std::log(depth) * std::log(n) / 2.4);
    }
    return all;
  }();

  Table& table_;
  Value value_;
  History<G> history_;
  G root_;
  std::vector<uint32_t> path_;  // the keys before the position being searched
  std::array<Ply, kMostPlies + 3> plies_;
  const std::function<bool()>* check_ = nullptr;
  int line_ = 0;  // that is being deepened
  bool is_late_ = false, is_exhaustive_ = false, is_restricted_ = false;
};

}  // namespace sparring::pvs
