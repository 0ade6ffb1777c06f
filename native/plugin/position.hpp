// A position of any plugin game, as the search sees one. It remembers how it was reached, which
// gives repetition, the cap on a game's length, and the moves that lead to any fault.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <exception>
#include <functional>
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

// A game, which lives as long as the process.
struct Definition {
  Rules* rules;
  int actions, max_length, repetitions;  // 0 repetitions: they do not end the game
  double max_return;
  int planes, rows, columns;
  // Which of these it has.
  bool returns_at_cap, heuristic, mid_turn, winning_move, play_out;
  bool is_python;  // and so not thread-safe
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

  // What it points to has usually left the cache by the time that a search comes back to it.
  [[gnu::always_inline]] void prefetch() const {
    Node::prefetch(node_);
    __builtin_prefetch(state_);
  }

  int mover() const { return mover_; }
  std::span<const uint16_t> legal() const { return node_->legal(); }
  std::span<const float> chances() const { return node_->chances; }
  bool capped() const { return node_->capped; }
  double returns() const { return node_->returns; }
  float result() const { return static_cast<float>(returns() / game().max_return); }
  int margin() const {
    const double lead = returns();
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
  void observe(float* out) const { write("observe", &Rules::observe, game().planes, out); }
  void ownership(float* out) const { write("ownership", &Rules::ownership, 1, out); }

  // JSON, as Rules::show() gives it.
  std::string show(int action) const {
    return guarded(action < 0 ? "board" : "action_name",
                   [&] { return rules().show(state(), action); });
  }
  std::string action_name(int action) const { return std::to_string(action); }

  // A random game's result, where the game has a faster way to one.
  std::optional<float> play_out(Random& random) const {
    if (!game().play_out || legal().empty()) return std::nullopt;
    const auto seed = static_cast<uint32_t>(random.bits() >> 34);
    return guarded("play_out", [&] { return rules().play_out(state(), seed); }) / game().max_return;
  }

  std::vector<int> moves() const {
    std::vector<int> line(node_->length);
    for (const Node* at = node_; at->parent; at = at->parent) {
      line[at->length - 1] = at->action;
    }
    return line;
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
    double returns = 0;
    size_t count = 0;  // of legal actions, which need no allocation if they are few
    std::array<uint16_t, 12> few;
    std::vector<uint16_t> many;
    std::vector<float> chances;
  };

  explicit Position(Node* node) : node_(node), actions_(node->game.actions) {}

  Rules& rules() const { return *game().rules; }

  // A guard after the numbers catches a header that writes a little too far.
  void write(const char* name, void (Rules::*method)(State, float*), size_t planes,
             float* out) const {
    constexpr size_t kGuard = 16, kSlack = 1 << 14;
    constexpr float kLargest = 60000;  // observations are stored as float16
    const size_t size = planes * game().rows * game().columns;
    static thread_local std::vector<float> room;
    room.resize(std::max(room.size(), 2 * size + kSlack));
    float* const scratch = room.data();
    guarded(name, [&] {
      std::fill_n(scratch, size + kGuard, 0.0f);
      (rules().*method)(state(), scratch);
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
      const bool is_return = query == Query::kReturns || query == Query::kReturnsAtCap;
      if (is_return && std::abs(answer) > game().max_return) {
        refuse("gave ", answer, ", but the most that can be won is ", game().max_return,
               "; raise max_return, or give only -1, 0 and 1");
      }
      return answer;
    });
  }

  void expand() {
    Node& node = *node_;
    guarded("legal", [&] { node.mover = rules().expand(state(), node); });
    mover_ = node.mover;
    if (node.mover < kOver || node.mover > 1 ||
        (node.mover == kChance && node.chances.size() != node.count)) {
      guarded("mover", [&] {
        refuse("gave ", node.mover, "; it must be 0, 1, or -1 in a game with chances()");
      });
    }
    guarded(node.mover == kChance ? "chances" : "legal", [&] { check_actions(); });
    if (node.count == 0) {
      node.returns = ask("returns", Query::kReturns);
    } else if (node.length >= game().max_length) {
      node.capped = true;
      node.returns = game().returns_at_cap ? ask("returns_at_cap", Query::kReturnsAtCap) : 0;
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
