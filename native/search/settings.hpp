// The `search` section of the config, where each setting is documented.
#pragma once

namespace sparring {

// With kNone a move is drawn from the policy, which is what Gumbel search does with no simulations.
enum class Algorithm { kGumbel, kPuct, kNone };

struct SearchSettings {
  Algorithm algorithm = Algorithm::kGumbel;
  int simulations = 1;
  bool explore = false;  // noise at the root and sampled moves, as in self-play

  int root_moves = 1;
  double visit_offset = 0.0;
  double value_scale = 0.0;

  double c_puct = 0.0;
  double fpu_reduction = 0.0;
  double dirichlet_alpha = 1.0;
  double dirichlet_fraction = 0.0;
  int sampled_moves = 0;

  double temperature = 1.0;
  double opening_temperature = 1.0;
  double opening_value_scale = 0.0;
  int opening_plies = 0;

  double prior_floor = 0.0;
  double decided_value = 1.0;  // never exceeded

  bool in_opening(int move_number) const { return explore && move_number < opening_plies; }
  double root_temperature(int move_number) const {
    return in_opening(move_number) ? opening_temperature : explore ? temperature : 1.0;
  }
};

// Of a search over sampled states.
struct Sampling {
  int simulations, samples;
  bool trees_apart;  // one for each sample
};

}  // namespace sparring
