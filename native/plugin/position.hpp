// A position of any plugin game, as the search sees one. It remembers how it was reached, which
// gives repetition, the cap on a game's length, and the moves that lead to any fault.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "games/game.hpp"
#include "plugin/recycled.hpp"
#include "plugin/rules.hpp"

namespace sparring::plugin {

inline constexpr int kMaxAction = INT16_MAX;
// Some programs write a draw as 1e-4 or so, to tell it from a game that goes on.
inline constexpr double kDraw = 1e-3;

// An answer of the game's that breaks the rules for games.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  throw Refusal(text.str());
}

inline std::string seats(int players) {
  return players > 2 ? "0 to " + std::to_string(players - 1) : players == 2 ? "0, 1" : "0";
}

// A game, which lives as long as the process.
struct Definition {
  Rules* rules;
  int actions, max_length, repetitions;  // 0 repetitions: they do not end the game
  double max_return;
  int planes, rows, columns;
  // Which of these it has.
  bool returns_at_cap, heuristic, mid_turn, winning_move, play_out;
  bool is_python;  // and so not thread-safe
  int players = 2;
  bool lists_scores = false;  // one for each player, and not player 0's alone
  bool hides = false, resample = false;
  bool observes_any = false;  // whether observe() takes a player, and is not only the mover's
  int seat_numbers = 0;       // of ones for each seat, which end the observation
  // Is given the method that failed and the moves to its position, and must throw.
  std::function<void(const char*, const std::vector<int>&, std::exception_ptr)> blame;
};

class Position final : public Recycled<Position> {
 public:
  static constexpr int kMostLegal = 4096;
  // The one that a Python game is being asked about, for the report of a call that never returns.
  static inline const Position* in_call = nullptr;

  // From a state that make() gives, with no history. `key` tells it from the game's other such.
  template <class Make>
  Position(const Definition& game, uint64_t key, const char* method, Make make)
      : Position(new Node(game, nullptr, 0, key)) {
    state_ = node_->state = guarded(method, make);
    expand();
  }

  Position(const Position& other)
      : node_(other.node_), state_(other.state_), mover_(other.mover_), actions_(other.actions_) {
    ++node_->users;
  }
  Position(Position&& other) noexcept
      : node_(std::exchange(other.node_, nullptr)),
        state_(other.state_),
        mover_(other.mover_),
        actions_(other.actions_) {}
  Position& operator=(Position other) noexcept {
    std::swap(node_, other.node_);
    state_ = other.state_;
    mover_ = other.mover_;
    actions_ = other.actions_;
    return *this;
  }
  // In a loop, since a long game's ancestors would overflow the stack.
  ~Position() {
    for (Node* at = node_; at && (at->users == 1 || --at->users == 0);) {
      delete std::exchange(at, at->parent);
    }
  }

  bool operator==(const Position& other) const { return key() == other.key(); }

  const Definition& game() const { return node_->game; }
  State state() const { return state_; }
  int actions() const { return actions_; }
  uint64_t key() const { return node_->key; }
  int players() const { return game().players; }
  bool is_opposed() const { return !game().lists_scores; }
  bool hides() const { return game().hides; }
  bool can_resample() const { return game().resample; }

  // What it points to has usually left the cache by the time that a search comes back to it.
  [[gnu::always_inline]] void prefetch() const {
    Node::prefetch(node_);
    __builtin_prefetch(state_);
  }

  int mover() const { return mover_; }
  std::span<const uint16_t> legal() const { return node_->legal(); }
  std::span<const float> chances() const { return node_->chances; }
  bool capped() const { return node_->capped; }
  double returns(int player) const {
    if (is_opposed()) return seen_by(player, node_->returns) + 0;
    return node_->scores ? (*node_->scores)[player] : 0;
  }
  float result_for(int player) const {
    return static_cast<float>(returns(player) / game().max_return);
  }
  float result() const { return result_for(0); }
  // Where each has a score of its own, the lead is over the mean of the others.
  int margin() const {
    double lead = returns(0);
    for (int other = 1; other < players() && !is_opposed(); ++other) {
      lead -= returns(other) / (players() - 1);
    }
    if (std::abs(lead) <= kDraw * std::min(1.0, game().max_return)) return 0;
    const double size = std::clamp(std::round(std::abs(lead)), 1.0, double{INT16_MAX});
    return static_cast<int>(size) * ((lead > 0) - (lead < 0));
  }

  Position after(int action) const {
    Position next(new Node(game(), node_, action, Random(key() + action).bits()));
    next.state_ = next.node_->state =
        next.guarded("after", [&] { return rules().after(state(), action); });
    next.expand();
    return next;
  }

  // It stands in this one's place in the game, so it is as far from the cap.
  Position resample(int player, Random& random) const {
    const uint64_t seed = random.bits();
    Position other(new Node(game(), node_->parent, node_->action, seed));
    other.state_ = other.node_->state =
        guarded("resample", [&] { return rules().resample(state(), player, seed); });
    other.expand();
    return other;
  }

  double heuristic() const { return game().heuristic ? ask("heuristic", Query::kHeuristic) : 0; }
  bool has_long_turns() const { return game().mid_turn; }
  bool mid_turn() const {
    return game().mid_turn && !legal().empty() && ask("mid_turn", Query::kMidTurn);
  }
  int winning_move() const {
    if (!game().winning_move || legal().empty() || mover() == kChance) return -1;
    const double action = ask("winning_move", Query::kWinningMove);
    if (action < 0 || std::ranges::count(legal(), action)) return static_cast<int>(action);
    return guarded("winning_move", [&]() -> int { refuse("gave ", action, ", which is illegal"); });
  }
  std::array<int, 3> shape() const { return {game().planes, game().rows, game().columns}; }
  void observe(float* out, int player) const {
    if (!hides()) player = mover();
    if (player != mover() && !game().observes_any)
      throw std::invalid_argument("this game's observe() is only for the mover");
    const size_t seat = game().seat_numbers, own = game().planes * cells() - players() * seat;
    write("observe", own, out, [&](float* zeros) { rules().observe(state(), player, zeros); });
    std::fill_n(out + own + player * seat, seat, 1.0f);
  }
  void ownership(float* out) const {
    write("ownership", cells(), out, [&](float* zeros) { rules().ownership(state(), zeros); });
  }

  // JSON, as Rules::show() gives it.
  std::string show(int action, int player = -1) const {
    return guarded(action < 0 ? "board" : "action_name",
                   [&] { return rules().show(state(), action, player); });
  }
  std::string action_name(int action) const { return std::to_string(action); }

  // A random game's results, where the game has a faster way to them.
  std::optional<Results> play_out(Random& random, bool goes_on = false) const {
    if (!game().play_out || legal().empty()) return std::nullopt;
    const auto seed = static_cast<uint32_t>(random.bits() >> 34);
    Scores scores = {};
    guarded("play_out", [&] { rules().play_out(state(), seed, goes_on, scores.data()); });
    Results results;
    for (int i = 0; i < kMostPlayers; ++i) results[i] = scores[i] / game().max_return;
    return results;
  }

  std::vector<int> moves() const {
    std::vector<int> line(node_->length);
    for (const Node* at = node_; at->parent; at = at->parent) {
      line[at->length - 1] = at->action;
    }
    return line;
  }

  // The positions from the start to this one.
  std::vector<Position> line() const {
    std::vector<Position> all;
    for (Node* at = node_; at; at = at->parent) {
      ++at->users;
      all.push_back(Position(at));
    }
    std::ranges::reverse(all);
    return all;
  }

  // Calls into the game.
  template <class Call>
  auto guarded(const char* method, Call call) const -> decltype(call()) {
    struct Marked {
      explicit Marked(const Position* at) : is_python(at->game().is_python) {
        if (is_python) in_call = at;
      }
      ~Marked() {
        if (is_python) in_call = nullptr;
      }
      bool is_python;
    } const marked(this);
    try {
      return call();
    } catch (...) {
      game().blame(method, moves(), std::current_exception());
      throw;
    }
  }

 private:
  using Scores = std::array<double, kMostScores>;
  static_assert(kMostScores == kMostPlayers);

  struct Node final : Actions, Recycled<Node> {
    Node(const Definition& game, Node* before, int action, uint64_t key)
        : game(game),
          parent(before),
          key(key),
          action(action),
          length(parent ? parent->length + 1 : 0) {
      if (parent) ++parent->users;
    }

    ~Node() {
      if (state) game.rules->release(state);
    }

    void add(long long given, double chance) override {
      const bool is_roll = !std::isnan(chance);
      if (const int last = is_roll ? kMaxAction : game.actions - 1; given < 0 || given > last) {
        refuse(is_roll ? "chances() gave " : "gave ", given,
               ", which is out of range: ", is_roll ? "outcomes" : "the actions", " are 0 to ",
               last);
      }
      if (chance < 0) refuse("chances() gave outcome ", given, " a probability of ", chance);
      if (chance == 0) return;
      if (count == few.size()) {
        many.reserve(std::max(2 * count, parent ? parent->count + 4 : 0));
        many.assign(few.begin(), few.end());
      }
      if (count >= few.size()) many.emplace_back();
      (count < few.size() ? few[count] : many[count]) = static_cast<uint16_t>(given);
      count += 1;
      if (is_roll) chances.push_back(static_cast<float>(chance));
    }

    std::span<const uint16_t> legal() const {
      return {count > few.size() ? many.data() : few.data(), count};
    }

    const Definition& game;
    Node* parent;
    State state = nullptr;
    uint64_t key, hash = 0;  // of the moves that led here, and of the state
    int action, length, mover = 0;
    std::atomic<int> users = 1;
    bool capped = false;
    double returns = 0;              // player 0's, where they are opposed
    std::unique_ptr<Scores> scores;  // otherwise
    size_t count = 0;                // of legal actions, which need no allocation if they are few
    std::array<uint16_t, 12> few;
    std::vector<uint16_t> many;
    std::vector<float> chances;
  };

  explicit Position(Node* node)
      : node_(node), state_(node->state), mover_(node->mover), actions_(node->game.actions) {}

  Rules& rules() const { return *game().rules; }
  size_t cells() const { return game().rows * game().columns; }

  // A guard after the numbers catches a header that writes a little too far.
  template <class Fill>
  void write(const char* name, size_t size, float* out, Fill fill) const {
    constexpr size_t kGuard = 16, kSlack = 1 << 14;
    constexpr float kLargest = 60000;  // observations are stored as float16
    static thread_local std::vector<float> room;
    room.resize(std::max(room.size(), 2 * size + kSlack));
    float* const scratch = room.data();
    guarded(name, [&] {
      std::fill_n(scratch, size + kGuard, 0.0f);
      fill(scratch);
      if (std::any_of(scratch + size, scratch + size + kGuard, [](float x) { return x != 0; })) {
        refuse("wrote more than the ", size, " numbers of its shape");
      }
      int wild = 0;
      for (size_t i = 0; i < size; ++i) wild |= !(std::abs(out[i] = scratch[i]) <= kLargest);
      if (wild) refuse("gave NaN, or a number beyond ", kLargest, "; scale it down");
    });
  }

  double ask(const char* method, Query query) const {
    return guarded(method, [&] {
      const double answer = rules().ask(state(), query);
      if (!std::isfinite(answer)) refuse("gave ", answer);
      return answer;
    });
  }

  void score(const char* method, Query query) {
    guarded(method, [&] {
      if (is_opposed()) return check_return(node_->returns = rules().ask(state(), query));
      node_->scores = std::make_unique<Scores>();
      if (const int count = rules().scores(state(), query, node_->scores->data());
          count != players()) {
        refuse("gave ", count, count == 1 ? " result" : " results", " for ", players(),
               players() == 1 ? " player" : " players", "; give one for each, and set `players`");
      }
      for (const double each : *node_->scores) check_return(each);
    });
  }

  void check_return(double answer) const {
    if (!std::isfinite(answer)) refuse("gave ", answer);
    if (std::abs(answer) > game().max_return) {
      refuse("gave ", answer, ", but the most that can be won is ", game().max_return,
             "; raise max_return, or give only -1, 0 and 1");
    }
  }

  void expand() {
    Node& node = *node_;
    guarded("legal", [&] { node.mover = rules().expand(state(), node); });
    mover_ = node.mover;
    if (node.mover < kOver || node.mover >= players() ||
        (node.mover == kChance && node.chances.size() != node.count)) {
      guarded("mover", [&] {
        refuse("gave ", node.mover, "; it must be ", seats(players()),
               ", or -1 in a game with chances()");
      });
    }
    guarded(node.mover == kChance ? "chances" : "legal", [&] { check_actions(); });
    if (node.count == 0) {
      score("returns", Query::kReturns);
    } else if (node.length >= game().max_length) {
      node.capped = true;
      if (game().returns_at_cap) score("returns_at_cap", Query::kReturnsAtCap);
    } else if (!game().repetitions ||
               guarded("key", [&] { return occurrences(); }) < game().repetitions) {
      return;
    }
    node.count = 0;
    node.chances.clear();
    mover_ = node.mover = 0;
  }

  void check_actions() const {
    const Node& node = *node_;
    if (node.count > kMostLegal) {
      refuse("gave ", node.count, " actions, and the limit is ", kMostLegal);
    }
    if (!std::ranges::is_sorted(legal(), std::less_equal{})) {
      std::vector<uint16_t> sorted(legal().begin(), legal().end());
      std::ranges::sort(sorted);
      const auto twice = std::ranges::adjacent_find(sorted);
      if (twice != sorted.end()) refuse("gave ", *twice, " twice");
    }
    double sum = 0;
    for (const float chance : node.chances) sum += chance;
    if (node.mover == kChance && !(std::abs(sum - 1) < 1e-4)) {
      refuse("gave probabilities that add up to ", sum, ", not to 1");
    }
  }

  int occurrences() const {
    node_->hash = rules().hash(state());
    int count = 1;
    for (const Node* at = node_->parent; at; at = at->parent) {
      count += at->hash == node_->hash && at->mover == mover() && rules().same(at->state, state());
    }
    return count;
  }

  Node* node_;
  // Copies, so that a search going up and down its tree need not fetch the node.
  State state_ = nullptr;
  int mover_ = 0, actions_;
};

}  // namespace sparring::plugin
