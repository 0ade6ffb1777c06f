// Alpha-beta with iterative deepening, a transposition table and move ordering.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include "bots/choice.hpp"

namespace sparring {

template <Game G>
struct HeuristicScore {
  int operator()(const G& position) const { return Heuristics<G>::evaluation(position); }
};

// Without pruning it chooses exactly as minimax does. Depths are in whole turns, and forced
// captures are played out beyond them. Scores are for the mover. Not thread-safe.
template <Game G, class Evaluation = HeuristicScore<G>>
class AlphaBeta {
 public:
  // `width`, if not 0, prunes forward: below the root, only that many moves are searched, the best
  // by the evaluation. `poll` is called now and then, and may throw to end the search.
  AlphaBeta(int depth, int width, void (*poll)() = nullptr, Evaluation evaluate = {})
      : depth_(depth), width_(width), poll_(poll), evaluate_(evaluate) {
    if (depth < 0) throw std::invalid_argument("the depth cannot be negative");
    table_.resize(size_t{1} << std::min(2 * depth, 18));
  }

  // Of the last move that it chose.
  int score() const { return score_; }

  // The keys of the game's earlier positions, oldest first. To repeat one counts as a draw.
  void remember(std::span<const uint64_t> earlier) { path_.assign(earlier.begin(), earlier.end()); }

  // For player 0, of any position.
  int score(const G& position) {
    return seen_by(position.mover(), search(position, depth_, -kInfiniteScore, kInfiniteScore));
  }

  // Deepens until the time is up. It takes any result that is deep enough from the table, and
  // searches late moves less deeply unless they turn out well, so its moves are not minimax's.
  int think(const G& position, double seconds) {
    const auto started = Clock::now();
    const auto after = [&](double share) {
      return started + std::chrono::duration_cast<Clock::duration>(
                           std::chrono::duration<double>(share * seconds));
    };
    deadline_ = after(1);
    Moves moves;
    const int count = order(position, 2, moves);
    for (int depth = 1; depth <= depth_ && Clock::now() < after(kLastStart); ++depth) {
      int best = -kInfiniteScore;
      for (int i = 0; i < count; ++i) {
        const int score = searched(position, moves[i].action, i, depth, best, kInfiniteScore);
        if (is_late_) break;
        if (score <= best) continue;
        score_ = best = score;
        std::rotate(moves.begin(), moves.begin() + i, moves.begin() + i + 1);
      }
      if (count == 1 || std::abs(score_) >= kWinScore) break;
    }
    deadline_.reset();
    is_late_ = false;
    return moves[0].action;
  }

  int move(const G& position, Random& random) {
    // Shallower searches leave their best moves in the table, to be tried first.
    for (int depth = 2 - depth_ % 2; depth < depth_; depth += 2) {
      search(position, depth, -kInfiniteScore, kInfiniteScore);
    }
    Moves moves;
    const int count = order(position, depth_, moves);
    std::array<int, G::kActions> scores{};
    int best = -kInfiniteScore;
    for (int i = 0; i < count; ++i) {
      // The window opens a point below the best, so that a tie is known to be one.
      const int action = moves[i].action;
      scores[action] = below(position, action, depth_, best - 1, kInfiniteScore);
      best = std::max(best, scores[action]);
    }
    score_ = best;
    ActionList<G::kActions> ties;
    for (const int action : position.legal()) {
      if (scores[action] == best) ties.push_back(action);
    }
    return any_of(ties, random);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr bool kMayRepeat = requires { G::kRepetitions; };
  static constexpr int kPollDepth = 6, kClockDepth = 3;
  static constexpr double kLastStart = 0.7;  // of the time; a deeper search would show too little
  static constexpr int kEarlyMoves = 2, kLateMoves = 5;  // reduced by no ply, and by one at most

  struct Entry {
    G position;
    int depth = 0;
    int low = -kInfiniteScore, high = kInfiniteScore;
    int best = -1;
  };

  struct Move {
    int promise, action;
    auto operator<=>(const Move&) const = default;
  };
  using Moves = std::array<Move, kMostLegal<G>>;

  int search(const G& position, int depth, int alpha, int beta) {
    const int mover = position.mover();
    if (position.legal().empty()) {
      // Where a game can go round in circles, a sooner win must count for more.
      return seen_by(mover, final_score(position) + kMayRepeat * depth * outcome(position));
    }
    if constexpr (requires { evaluate_.exact(position); }) {
      if (const auto exact = evaluate_.exact(position)) return seen_by(mover, *exact);
    }
    if (repeats(position)) return 0;
    if (depth <= 0) return resolved(position, alpha, beta);
    if (poll_ && depth == kPollDepth) poll_();
    if (deadline_ && depth == kClockDepth) is_late_ = Clock::now() > *deadline_;
    if (is_late_) return 0;
    // A deeper entry is a better guess, but makes moves depend on earlier searches.
    if (const Entry& known = slot(position);
        known.position == position && (deadline_ ? known.depth >= depth : known.depth == depth)) {
      if (known.low >= beta || known.low == known.high) return known.low;
      if (known.high <= alpha) return known.high;
    }
    Moves moves;
    const int count = order(position, depth, moves, width_);
    Entry found{position, depth};
    int best = -kInfiniteScore;
    for (int i = 0; i < count && best < beta; ++i) {
      const int ahead = depth + (deadline_ && count == 1 && is_forcing(position));
      const int score = searched(position, moves[i].action, i, ahead, std::max(alpha, best), beta);
      if (score > best) {
        best = score;
        found.best = moves[i].action;
      }
    }
    if (best > alpha) found.low = best;
    if (best < beta) found.high = best;
    if (!is_late_) slot(position) = found;
    return best;
  }

  // The evaluation, once no capture is forced.
  int resolved(const G& position, int alpha, int beta) {
    if (!is_forcing(position)) return seen_by(position.mover(), evaluate_(position));
    int best = -kInfiniteScore;
    for (const int action : position.legal()) {
      if (best < beta)
        best = std::max(best, below(position, action, 0, std::max(alpha, best), beta));
    }
    return best;
  }

  // Against the clock, each move but the first has to show in a null window that it is better.
  int searched(const G& position, int action, int place, int depth, int alpha, int beta) {
    if (deadline_ && place > 0) {
      const int wanted = is_forcing(position) ? 0 : (place >= kEarlyMoves) + (place >= kLateMoves);
      const int less = std::clamp(wanted, 0, std::max(0, depth - 2));
      int score = below(position, action, depth - less, alpha, alpha + 1);
      if (less && score > alpha) score = below(position, action, depth, alpha, alpha + 1);
      if (score <= alpha || score >= beta) return score;
    }
    return below(position, action, depth, alpha, beta);
  }

  int below(const G& position, int action, int depth, int alpha, int beta) {
    const G next = position.after(action);
    depth -= !is_mid_turn(next);
    if constexpr (kMayRepeat) path_.push_back(position.key());
    const int score = next.mover() == position.mover() ? search(next, depth, alpha, beta)
                                                       : -search(next, depth, -beta, -alpha);
    if constexpr (kMayRepeat) path_.pop_back();
    return score;
  }

  bool repeats(const G& position) const {
    if constexpr (kMayRepeat) {
      const auto reach = std::min<size_t>(position.reversible_plies(), path_.size());
      return reach > 0 && std::count(path_.end() - reach, path_.end(), position.key()) > 0;
    }
    return false;
  }

  // The table's move, then the others by the evaluation. Returns how many to search.
  int order(const G& position, int depth, Moves& moves, int width = 0) {
    const bool judged = depth > 1;  // one ply from the leaves, judging a move is searching it
    int count = 0;
    for (const int action : position.legal()) {
      const int promise = judged ? evaluate_(position.after(action)) : 0;
      moves[count++] = {seen_by(position.mover(), promise), action};
    }
    if (judged) std::sort(moves.begin(), moves.begin() + count, std::greater{});
    if (judged && width > 0) count = std::min(count, width);
    if (const Entry& known = slot(position); known.position == position) {
      const auto end = moves.begin() + count;
      const auto first = std::ranges::find(moves.begin(), end, known.best, &Move::action);
      if (first != end) std::rotate(moves.begin(), first, first + 1);
    }
    return count;
  }

  Entry& slot(const G& position) {
    uint64_t hash = 0;
    if constexpr (StoneGame<G>) {
      for (const uint64_t word : pack(position)) hash = Random(hash ^ word).bits();
    } else {
      hash = position.key();
    }
    return table_[hash & (table_.size() - 1)];
  }

  int depth_;
  int width_;
  void (*poll_)();
  Evaluation evaluate_;
  int score_ = 0;
  std::vector<Entry> table_;
  std::vector<uint64_t> path_;  // the keys before the position being searched
  std::optional<Clock::time_point> deadline_;
  bool is_late_ = false;
};

}  // namespace sparring
