// One round of blackjack from a freshly shuffled shoe. Chance deals each card, as its points less
// one: to the player, the upcard, to the player again, and the hole card.
#pragma once

#include <bit>
#include <span>
#include <stdexcept>
#include <vector>

#include "games/blackjack/text.hpp"
#include "games/game.hpp"

namespace sparring::blackjack {

enum Move { kStand, kHit, kDouble, kSplit, kSurrender, kMoves };

class Blackjack {
  // Where each part of the observation begins. No decision is made on 21.
  static constexpr int kLowestHard = 4, kLowestSoft = 12;
  static constexpr int kHardAt = 0, kSoftAt = kHardAt + kBest - kLowestHard;
  static constexpr int kUpcardAt = kSoftAt + kBest - kLowestSoft, kPairAt = kUpcardAt + kRanks;
  static constexpr int kSplitCardAt = kPairAt + kRanks, kCountsAt = kSplitCardAt + kRanks;
  static constexpr int kLegalAt = kCountsAt + kRanks;

 public:
  static constexpr const char* kName = "blackjack";
  static constexpr std::array kSides = {"player"};
  static constexpr std::array kShape = {kLegalAt + kMoves};
  static constexpr int kActions = kMoves, kMostLegal = kRanks;
  static constexpr int kWords = sizeof(Round) / sizeof(uint64_t);
  static constexpr int kMaxReturn = 2 * kMostHands;
  using Actions = ActionList<kMostLegal>;

  Blackjack() = default;
  bool operator==(const Blackjack&) const = default;

  int players() const { return 1; }
  bool hides() const { return true; }
  int mover() const { return phase() == Phase::kDecision || over() ? 0 : kChance; }
  int side() const { return 0; }
  bool over() const { return phase() == Phase::kOver; }

  Actions legal() const {
    Actions actions;
    const Phase now = phase();
    if (now == Phase::kDecision) return moves();
    for (int card = kAce; card <= kTen && now != Phase::kOver; ++card) {
      if (in_shoe(house_, round_, card)) actions.push_back(card - kAce);
    }
    return actions;
  }

  std::vector<float> chances() const {
    std::vector<float> shares;
    shares.reserve(kRanks);
    for (const int action : legal()) shares.push_back(in_shoe(house_, round_, action + kAce));
    const float cards = std::accumulate(shares.begin(), shares.end(), 0.0f);
    for (float& share : shares) share /= cards;
    return shares;
  }

  Blackjack after(int action) const {
    Blackjack next = *this;
    const Phase now = phase();
    now == Phase::kDecision ? next.decide(action) : next.deal(now, action + kAce);
    return next;
  }

  // In bets. The margin rounds a part of one away from 0.
  double returns(int /*player*/) const { return winnings() / double{kBet}; }
  float result() const { return static_cast<float>(returns(0) / kMaxReturn); }
  int margin() const { return (winnings() + (winnings() > 0 ? kBet - 1 : 1 - kBet)) / kBet; }

  Blackjack resample(int /*player*/, Random& random) const {
    if (!round_.hole || round_.shows_hole()) return *this;
    Blackjack undealt = *this;
    undealt.round_.dealer.remove(round_.hole);
    undealt.round_.hole = kNoCard;
    for (;;) {
      Blackjack dealt = undealt;
      dealt.deal(Phase::kHole, random_action(undealt, undealt.legal(), random) + kAce);
      if (!dealt.round_.dealer.is_ace_and_ten()) return dealt;
    }
  }

  // The hand that is to be played, and of the other hands only the card that was split. A policy
  // then plays each hand by itself, which is what lets sparring/games/blackjack value it exactly.
  void observe(float* zeros, int /*player*/) const {
    constexpr float kPerCard = 0.25;  // which cards make up the total seldom matters
    if (phase() != Phase::kDecision) return;
    const Hand& hand = round_.hands[round_.current()];
    zeros[(hand.is_soft() ? kSoftAt - kLowestSoft : kHardAt - kLowestHard) + hand.total()] = 1;
    zeros[kUpcardAt + round_.upcard - kAce] = 1;
    if (can_split(hand)) zeros[kPairAt + hand.newest - kAce] = 1;
    if (round_.split_card) zeros[kSplitCardAt + round_.split_card - kAce] = 1;
    for (int i = 0; i < kRanks; ++i) zeros[kCountsAt + i] = kPerCard * hand.counts[i];
    for (const int move : moves()) zeros[kLegalAt + move] = 1;
  }

  std::string action_name(int action) const {
    constexpr std::array kNames = {"stand", "hit", "double", "split", "surrender"};
    return phase() == Phase::kDecision ? kNames[action] : card_name(action + kAce);
  }

  // What a player sees, or with -1 everything.
  std::string text(int player) const {
    return round_text(round_, player < 0 || round_.shows_hole());
  }

  uint64_t key() const {
    Round unordered = round_;
    unordered.dealer.newest = kNoCard;
    for (Hand& hand : unordered.hands) hand.newest = kNoCard;
    uint64_t key = 0;
    for (const uint64_t word : std::bit_cast<Words>(unordered)) key = Random(key ^ word).bits();
    return key;
  }

  void pack(std::span<uint64_t> row) const {
    std::ranges::copy(std::bit_cast<Words>(round_), row.begin());
  }

  // Under the same house's rules.
  Blackjack unpack(std::span<const uint64_t> row) const {
    Words words;
    std::copy_n(row.begin(), kWords, words.begin());
    return {house_, std::bit_cast<Round>(words)};
  }

  // The bytes of the House, and then those of the Round, which a start may leave out.
  std::vector<int> layout() const {
    const auto bytes = std::bit_cast<Bytes>(*this);
    return {bytes.begin(), bytes.end()};
  }

  static Blackjack arranged(std::span<const int> layout) {
    Bytes bytes = {};
    std::copy_n(layout.begin(), std::min(layout.size(), bytes.size()), bytes.begin());
    const auto made = std::bit_cast<Blackjack>(bytes);
    return {made.house_, made.round_};
  }

 private:
  using Words = std::array<uint64_t, kWords>;
  using Bytes = std::array<uint8_t, sizeof(House) + sizeof(Round)>;
  enum class Phase { kPlayersCard, kUpcard, kHole, kDecision, kDealersCard, kOver };
  static constexpr int kDealerStands = 17;

  Blackjack(const House& house, const Round& round) : house_(house), round_(round) {
    if (!house.decks || !is_sound(house, round))
      throw std::invalid_argument("that is no position of blackjack");
  }

  Phase phase() const {
    const int current = round_.current();
    const bool is_done = current == round_.hand_count();
    if (!round_.hole) {
      const int due = round_.upcard ? 2 : 1;
      if (!is_done && round_.hands[0].size() < due) return Phase::kPlayersCard;
      return round_.upcard ? Phase::kHole : Phase::kUpcard;
    }
    if (round_.dealer.is_ace_and_ten()) return Phase::kOver;
    if (is_done) return dealer_draws() ? Phase::kDealersCard : Phase::kOver;
    const bool decides = round_.hands[current].status == Status::kDeciding;
    return decides ? Phase::kDecision : Phase::kPlayersCard;
  }

  bool dealer_draws() const {
    const auto hands = std::span(round_.hands).first(round_.hand_count());
    if (round_.has_natural() || std::ranges::none_of(hands, &Hand::faces_dealer)) return false;
    return round_.dealer.total() < kDealerStands + (house_.hits_soft_17 && round_.dealer.is_soft());
  }

  bool can_double(const Hand& hand) const {
    return hand.size() == 2 && (!round_.splits || house_.doubles_after_split) &&
           house_.lowest_double <= hand.total() && hand.total() <= house_.highest_double;
  }
  bool can_split(const Hand& hand) const {
    return hand.is_pair() && round_.hand_count() < std::min<int>(house_.most_hands, kMostHands);
  }

  Actions moves() const {
    const Hand& hand = round_.hands[round_.current()];
    Actions actions;
    actions.push_back(kStand);
    actions.push_back(kHit);
    if (can_double(hand)) actions.push_back(kDouble);
    if (can_split(hand)) actions.push_back(kSplit);
    if (house_.allows_surrender && !round_.splits && hand.size() == 2)
      actions.push_back(kSurrender);
    return actions;
  }

  void decide(int move) {
    const auto hand = round_.hands.begin() + round_.current();
    if (move == kStand) hand->status = Status::kStood;
    if (move == kHit || move == kSplit) hand->status = Status::kDrawing;
    if (move == kDouble) hand->status = Status::kDoubling;
    if (move == kSurrender) hand->status = Status::kSurrendered;
    if (move != kSplit) return;
    hand->remove(round_.split_card = hand->newest);
    std::copy_backward(hand, round_.hands.end() - 1, round_.hands.end());  // it is now there twice
    ++round_.splits;
  }

  void deal(Phase now, int card) {
    if (now == Phase::kUpcard) round_.upcard = static_cast<uint8_t>(card);
    if (now == Phase::kHole) round_.hole = static_cast<uint8_t>(card);
    if (now != Phase::kPlayersCard) return round_.dealer.add(card);
    Hand& hand = round_.hands[round_.current()];
    hand.add(card);
    if (hand.status == Status::kDoubling) {
      hand.status = Status::kDoubled;
    } else if (hand.size() >= 2) {
      const bool must_stand = hand.total() >= kBest || round_.split_card == kAce;
      hand.status = must_stand ? Status::kStood : Status::kDeciding;
    }
  }

  // In tenths of a bet, and 0 until the round is over.
  int winnings() const {
    if (!over()) return 0;
    if (round_.dealer.is_ace_and_ten()) return round_.has_natural() ? 0 : -kBet;
    if (round_.has_natural()) return house_.natural_pays;
    int sum = 0;
    for (int i = 0; i < round_.hand_count(); ++i) sum += winnings(round_.hands[i]);
    return sum;
  }

  int winnings(const Hand& hand) const {
    if (hand.status == Status::kSurrendered) return -kBet / 2;
    const int stake = hand.status == Status::kDoubled ? 2 * kBet : kBet;
    if (hand.is_bust()) return -stake;
    const int lead = hand.total() - (round_.dealer.is_bust() ? 0 : round_.dealer.total());
    return stake * ((lead > 0) - (lead < 0));
  }

  House house_;
  Round round_;
};

}  // namespace sparring::blackjack
