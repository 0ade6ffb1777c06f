// Alpha-beta to a fixed depth, with a transposition table and move ordering. pvs/ plays on time.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "bots/choice.hpp"
#include "bots/ordering.hpp"
#include "bots/transpositions.hpp"

namespace sparring {

template <Game G>
struct HeuristicScore {
  int operator()(const G& position) const { return Heuristics<G>::evaluation(position); }
};

// Without pruning it chooses exactly as minimax does. Depths are in whole turns, and captures are
// played out beyond them. Scores are for the mover. Not thread-safe.
template <Game G, class Evaluation = HeuristicScore<G>>
class AlphaBeta {
 public:
  // `width`, if not 0, prunes forward: below the root, only that many moves are searched, the best
  // by the evaluation. `poll` is called now and then, and may throw to end the search.
  AlphaBeta(int depth, int width, void (*poll)() = nullptr, Evaluation evaluate = {})
      : depth_(depth),
        width_(width),
        poll_(poll),
        evaluate_(evaluate),
        table_(std::clamp(2 * depth + 4 * HasQuiescence<G>, 0, 18)) {
    if (depth < 0) throw std::invalid_argument("the depth cannot be negative");
    if constexpr (HasQuiescence<G>) refutations_ = std::make_unique<Refutations<G>>();
  }

  // Of the last move that it chose.
  int score() const { return score_; }

  // The keys of the game's earlier positions, oldest first. To repeat one counts as a draw.
  void remember(std::span<const uint32_t> earlier) { path_.assign(earlier.begin(), earlier.end()); }

  // For player 0, of any position.
  int score(const G& position) {
    return seen_by(position.mover(), search(position, depth_, -kInfiniteScore, kInfiniteScore));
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
    ActionList<kMostLegal<G>> ties;
    for (const int action : candidates(position)) {
      if (scores[action] == best) ties.push_back(action);
    }
    return any_of(ties, random);
  }

 private:
  static constexpr bool kMayRepeat = requires { G::kRepetitions; };
  static constexpr int kPollNodes = 1 << 16;
  static constexpr int kLongestPath = 1024;  // plies, of the game and the search together

  struct Move {
    int promise, action;
    auto operator<=>(const Move&) const = default;
  };
  using Moves = std::array<Move, kMostLegal<G>>;

  int ply() const { return static_cast<int>(path_.size()); }

  int search(const G& position, int depth, int alpha, int beta) {
    const int mover = position.mover();
    if (++nodes_ % kPollNodes == 0 && poll_) poll_();
    if (is_over(position)) {
      // Where a game can go round in circles, a sooner win must count for more.
      const int soon = kMayRepeat * (kLongestPath - ply());
      return seen_by(mover, final_score(position) + soon * outcome(position));
    }
    if constexpr (requires { evaluate_.exact(position); }) {
      if (const auto exact = evaluate_.exact(position)) return seen_by(mover, *exact);
    }
    if (repeats(position)) return 0;
    if (depth <= 0) return resolved(position, depth, alpha, beta);
    // A deeper entry is a better guess, but makes moves depend on earlier searches.
    if (const Searched* old = table_.find(position); old && old->depth == depth) {
      if (old->low >= beta || old->low == old->high) return old->low;
      if (old->high <= alpha) return old->high;
    }
    Moves moves;
    const int count = order(position, depth, moves, width_);
    Searched found{depth};
    int best = -kInfiniteScore;
    for (int i = 0; i < count && best < beta; ++i) {
      const int score = below(position, moves[i].action, depth, std::max(alpha, best), beta);
      if (score > best) {
        best = score;
        found.best = moves[i].action;
      }
    }
    if constexpr (HasQuiescence<G>) {
      if (best >= beta && !position.promise(found.best))
        refutations_->add(mover, ply(), found.best, depth);
    }
    if (best > alpha) found.low = best;
    if (best < beta) found.high = best;
    table_.store(position, found);
    return best;
  }

  // The evaluation, once no capture is forced or worth making.
  int resolved(const G& position, int depth, int alpha, int beta) {
    int best =
        is_forcing(position) ? -kInfiniteScore : seen_by(position.mover(), evaluate_(position));
    if (best >= beta) return best;
    for (const int action : promising(position, depth)) {
      best = std::max(best, below(position, action, depth, std::max(alpha, best), beta));
      if (best >= beta) break;
    }
    return best;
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
      return reach > 0 &&
             std::count(path_.end() - reach, path_.end(), uint32_t(position.key())) > 0;
    }
    return false;
  }

  int promise_of(const G& position, int action) const {
    if constexpr (HasQuiescence<G>) {
      const int gain = position.promise(action);
      return gain ? Refutations<G>::kMost + gain
                  : refutations_->rank(position.mover(), ply(), action);
    } else {
      return seen_by(position.mover(), evaluate_(position.after(action)));
    }
  }

  // The table's move, then the others by their promise. Returns how many to search.
  int order(const G& position, int depth, Moves& moves, int width = 0) {
    // One ply from the leaves, to evaluate a move is to search it.
    const bool judged = depth > 1 || HasQuiescence<G>;
    int count = 0;
    for (const int action : candidates(position))
      moves[count++] = {judged ? promise_of(position, action) : 0, action};
    if (judged) std::sort(moves.begin(), moves.begin() + count, std::greater{});
    if (judged && width > 0) count = std::min(count, width);
    if (const Searched* old = table_.find(position)) {
      const auto end = moves.begin() + count;
      const auto first = std::ranges::find(moves.begin(), end, old->best, &Move::action);
      if (first != end) std::rotate(moves.begin(), first, first + 1);
    }
    return count;
  }

  int depth_;
  int width_;
  void (*poll_)();
  Evaluation evaluate_;
  int score_ = 0;
  TranspositionTable<G> table_;
  std::vector<uint32_t> path_;  // the keys before the position being searched
  int64_t nodes_ = 0;
  std::unique_ptr<Refutations<G>> refutations_;
};

}  // namespace sparring
