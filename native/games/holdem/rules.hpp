// One hand of fixed-limit Texas hold'em. Chance deals a card at a time.
#pragma once

#include <span>
#include <vector>

#include "games/built_in.hpp"
#include "games/holdem/observation.hpp"
#include "games/holdem/text.hpp"

namespace sparring::holdem {

// All that a row holds. The betting follows from the history.
struct Packed {
  Deal deal;
  History history;
};

class Holdem {
 public:
  static constexpr const char* kName = "holdem";
  static constexpr std::array kSides = {"big blind", "small blind"};
  static constexpr std::array kShape = {Observation::kSize};
  static constexpr int kActions = kMoves, kMostLegal = kDeck;
  static constexpr int kWords = sizeof(Packed) / sizeof(uint64_t);
  using Actions = ActionList<kMostLegal>;

  explicit Holdem(Betting start = {}) : betting_(start) {}
  bool operator==(const Holdem&) const = default;

  const Deal& deal() const { return deal_; }
  const History& history() const { return history_; }
  const Betting& betting() const { return betting_; }

  int players() const { return betting_.players; }
  bool hides() const { return true; }
  bool over() const { return betting_.over(); }
  int side() const { return betting_.mover; }
  int mover() const { return !over() && deal_.card(cards_due() - 1) < 0 ? kChance : side(); }

  Actions legal() const {
    Actions actions;
    if (mover() == kChance) {
      const Cards used = deal_.all();
      for (int card = 0; card < kDeck; ++card) {
        if (!(used & only(card))) actions.push_back(card);
      }
    } else if (!over()) {
      for (int move = betting_.first_move(); move <= betting_.last_move(); ++move)
        actions.push_back(move);
    }
    return actions;
  }

  std::vector<float> chances() const {
    const int left = kDeck - deal_.size();
    return std::vector<float>(left, 1.0f / left);
  }

  Holdem after(int action) const {
    Holdem next = *this;
    if (mover() == kChance) {
      next.deal_.set(deal_.size(), action);
    } else {
      next.betting_ = betting_.after(action);
      next.history_ = history_.then(action);
    }
    return next;
  }

  // In chips.
  double returns(int seat) const {
    return over() ? betting_.payoff(seat, deal_.worths(players())) : 0;
  }
  int max_return() const { return (players() - 1) * (kBigBlind + start().headroom()); }
  float result_for(int seat) const { return static_cast<float>(returns(seat) / max_return()); }
  float result() const { return result_for(0); }
  int margin() const { return static_cast<int>(std::lround(returns(0))); }

  Holdem resample(int seat, Random& random) const {
    Holdem guess = *this;
    if (!betting_.is_showdown()) guess.deal_ = deal_.as_guessed_by(viewer(seat), players(), random);
    return guess;
  }

  void observe(float* zeros, int seat) const {
    Observation(zeros).write(deal_, history_, betting_, viewer(seat));
  }

  std::string action_name(int action) const {
    return mover() == kChance ? card_name(action) : move_name(betting_, action);
  }

  std::string text(int seat) const { return hand_text(deal_, history_, betting_, seat); }

  uint64_t key() const {
    uint64_t key = 0;
    for (const uint64_t word : packed()) key = Random(key ^ word).bits();
    return key;
  }

  void pack(std::span<uint64_t> row) const { std::ranges::copy(packed(), row.begin()); }

  // Of the same game.
  Holdem unpack(std::span<const uint64_t> row) const {
    Words words;
    std::copy_n(row.begin(), kWords, words.begin());
    return {start(), std::bit_cast<Packed>(words)};
  }

  // The players, the rounds, and the bytes of a row, which a start may leave out.
  std::vector<int> layout() const {
    std::vector<int> numbers = {players(), betting_.rounds};
    for (const uint8_t byte : std::bit_cast<Bytes>(packed())) numbers.push_back(byte);
    return numbers;
  }

  static Holdem arranged(std::span<const int> layout) {
    Bytes bytes = {};
    require(layout.size() >= 2 && layout.size() <= 2 + bytes.size());
    std::ranges::copy(layout.subspan(2), bytes.begin());
    return {Betting(layout[0], layout[1]), std::bit_cast<Packed>(bytes)};
  }

 private:
  using Words = std::array<uint64_t, kWords>;
  using Bytes = std::array<uint8_t, sizeof(Packed)>;

  Holdem(Betting start, const Packed& row)
      : deal_(row.deal), history_(row.history), betting_(start) {
    const int dealt = deal_.size(), moves = history_.size();
    require(std::ranges::max(deal_.places) <= kDeck && std::popcount(deal_.all()) == dealt);
    require(std::ranges::count(deal_.places, 0) + dealt == std::ssize(deal_.places));
    require(!history_.words[1] || history_[31] >= 0);
    for (int i = 0; i < moves; ++i) {
      const int move = history_[i];
      require(!over() && dealt >= cards_due());
      require(betting_.first_move() <= move && move <= betting_.last_move());
      betting_ = betting_.after(move);
    }
    require(dealt <= cards_due());
  }

  static void require(bool is_sound) {
    if (!is_sound) throw std::invalid_argument("that is no position of holdem");
  }

  // While a card is being dealt, the mover is nobody, and the next to act stands in.
  int viewer(int seat) const { return seat == kChance ? side() : seat; }
  Betting start() const { return {betting_.players, betting_.rounds}; }
  int cards_due() const {
    return 2 * players() + kBoardCards[std::min<int>(betting_.round, betting_.rounds - 1)];
  }
  Words packed() const { return std::bit_cast<Words>(Packed{deal_, history_}); }

  Deal deal_;
  History history_;
  Betting betting_;
};

}  // namespace sparring::holdem

namespace sparring {

// A check may be written as a call and a bet as a raise, or any move by the competition's letter.
template <>
struct Notation<holdem::Holdem> {
  using Written = std::string;

  static std::string write(const holdem::Holdem& before, const Turn<holdem::Holdem>& turn) {
    return before.action_name(turn.actions[0]);
  }
  static std::optional<Written> read(std::string_view text) { return in_lower_case(text); }
  static int fit(const holdem::Holdem& before, const Turn<holdem::Holdem>& turn,
                 const Written& written) {
    const std::string general = std::array{"fold", "call", "raise"}[turn.actions[0]];
    return written == write(before, turn) || written == general || written == general.substr(0, 1);
  }
};

}  // namespace sparring
