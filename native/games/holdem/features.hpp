// What hands are put into buckets by. Two hands are as far apart as the sum of the differences of
// their features, which are whole numbers so that every machine finds the same buckets.
#pragma once

#include "games/holdem/memory.hpp"
#include "games/holdem/ranges.hpp"

namespace sparring::holdem {

inline constexpr int kFeatures = 16;
inline constexpr int kFullFeature = 2000;  // the sum of all of them fits 16 bits

using Feature = int16_t __attribute__((vector_size(2 * kFeatures)));
using HandFeatures = std::array<Feature, kHands>;  // by the hand's number

// A hand's strength is its chance of beating a random one at the showdown, from 0 to 255.
class Strengths {
 public:
  // Of a game with so many rounds. They are kept for the life of the process.
  static const Strengths& of(int rounds) { return rounds == 2 ? made<1>() : made<3>(); }

  // By hand, on a canonical board of the last round.
  const uint8_t* on(int board) const {
    return rows_.row(board, [&](uint8_t* out) {
      const Hands hands(Boards::of(round_).canonical[board], false);
      const int cards = kDeck - kBoardCards[round_] - 2, others = cards * (cards - 1) / 2;
      std::vector<int> range(hands.size(), 1), lead(hands.size(), others);
      hands.add_showdown(range.data(), 1, lead.data());
      for (const Hand& hand : hands.list)
        out[hand.number] = static_cast<uint8_t>((255 * lead[hand.row] + others) / (2 * others));
    });
  }

 private:
  template <int kRound>
  static const Strengths& made() {
    static const Strengths strengths(kRound);
    return strengths;
  }
  explicit Strengths(int round) : round_(round), rows_(Boards::of(round).size(), kHands) {}

  int round_;
  LazyRows<uint8_t> rows_;
};

inline Feature scaled(Feature amounts, Feature wholes) {
  Feature shares;
  for (int i = 0; i < kFeatures; ++i) {  // floats divide exactly enough, and far more quickly
    const float whole = std::max<int>(1, wholes[i]);
    shares[i] = static_cast<int16_t>(static_cast<float>(kFullFeature * amounts[i]) / whole);
  }
  return shares;
}

// Feature i is the share of the ways to finish the board that lift a hand's strength past the ith
// of 16 steps. Those are one minus its distribution function, so their differences add up to the
// earth mover's distance. Their mean is the expected hand strength.
inline void distribution(int rounds, int round, Cards board, HandFeatures& features) {
  static constexpr int kStep = 256 / kFeatures;
  static const auto steps = [] {
    std::array<Feature, 256> all;
    for (int i = 0; i < 256 * kFeatures; ++i)
      all[i / kFeatures][i % kFeatures] =
          std::clamp(i / kFeatures - i % kFeatures * kStep, 0, kStep);
    return all;
  }();
  const Boards& last = Boards::of(rounds - 1);
  const int missing = kBoardCards[rounds - 1] - kBoardCards[round];
  features = {};
  const auto add = [&](Cards whole) {  // a hand that has one of its cards has no strength there
    const auto [number, images] = last.find(whole);
    const uint8_t* strengths = Strengths::of(rounds).on(number);
    for (int hand = 0; hand < kHands; ++hand) features[hand] += steps[strengths[images[hand]]];
  };
  if (missing == 0) add(board);
  for (int card = 0; card < kDeck && missing == 1; ++card) {
    if (!(board & only(card))) add(board | only(card));
  }
  for (int pair = 0; pair < kHands && missing == 2; ++pair) {
    if (!(board & Pairs::all().cards[pair])) add(board | Pairs::all().cards[pair]);
  }
  const int left = kDeck - kBoardCards[round] - 2;
  const int16_t whole = kStep * std::array{1, left, left * (left - 1) / 2}[missing];
  for (Feature& feature : features) feature = scaled(feature, Feature{} + whole);
}

// In the last round a hand has only one strength. Its features are then its strengths against 16
// kinds of hand (Johanson et al. 2013): the pairs, and any other by the bands of its two ranks.
inline void strengths_by_opponent(Cards board, HandFeatures& features) {
  constexpr std::array<int, kRanks> kBands = {0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4};
  const Hands hands(board, false);
  HandFeatures range, met, lead;
  for (const Hand& hand : hands.list) {
    const int low = rank_of(hand.low), high = rank_of(hand.high), band = kBands[high];
    range[hand.row] = met[hand.row] = Feature{};
    range[hand.row][low == high ? kFeatures - 1 : band * (band + 1) / 2 + kBands[low]] = 1;
  }
  hands.add_fold(range.data(), Feature{} + 1, met.data());
  std::copy_n(met.begin(), hands.size(), lead.begin());
  hands.add_showdown(range.data(), Feature{} + 1, lead.data());
  for (const Hand& hand : hands.list)
    features[hand.number] = scaled(lead[hand.row], 2 * met[hand.row]);
}

inline int sum_of(Feature feature) {
  int16_t sum = 0;
  for (int i = 0; i < kFeatures; ++i) sum += feature[i];
  return sum;
}

// With `means_only`, the first feature is the expected hand strength and the others are 0.
inline void find_features(int rounds, int round, bool means_only, Cards board, HandFeatures& out) {
  if (!means_only && round == rounds - 1) return strengths_by_opponent(board, out);
  distribution(rounds, round, board, out);
  for (int hand = 0; hand < kHands && means_only; ++hand)
    out[hand] = Feature{static_cast<int16_t>(sum_of(out[hand]))};
}

}  // namespace sparring::holdem
