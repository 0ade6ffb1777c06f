// Prints the integer kernel's outputs along a game, with each instruction set that the CPU has.
// test_portability.py builds it with sanitizers, and for Arm. It reads a packed network for
// Othello.
#include <bit>
#include <cstdio>
#include <iostream>
#include <iterator>
#include <string>

#include "games/othello/rules.hpp"
#include "models/instructions.hpp"
#include "models/pattern/evaluator.hpp"
#include "models/resnet/network.hpp"

using namespace sparring;
using G = Othello<8>;

int main() {
  const std::string packed(std::istreambuf_iterator<char>(std::cin), {});
  std::vector<G> positions(1);
  while (positions.size() < 23)
    positions.push_back(positions.back().after(positions.back().legal()[0]));
  for (const InstructionSet& set : instruction_sets()) {
    std::vector<float> logits(positions.size() * G::kActions), values(positions.size());
    if (packed.starts_with("conv")) {
      const resnet::Network network(packed, set.resnet);
      resnet::Pass pass(network);
      for (size_t i = 0; i < positions.size(); ++i) {
        observe(positions[i], pass.blank_observation());
        pass.evaluate(&logits[i * G::kActions], &values[i]);
      }
    } else {
      const auto network = std::make_shared<pattern::Network>(packed, set.pattern);
      pattern::Evaluator<G>(network, G{})(positions, logits.data(), values.data());
    }
    std::printf("%s", set.name.c_str());
    for (const auto& outputs : {logits, values}) {
      for (const float each : outputs) std::printf(" %u", std::bit_cast<uint32_t>(each));
    }
    std::printf("\n");
  }
}
