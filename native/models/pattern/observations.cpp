// Runs the pattern network on stored observations, which need no game.
#include "models/pattern/batch.hpp"

void sparring::pattern::evaluate(const Network& network, const float* observations, size_t count,
                                 float* logits, float* values) {
  Batch batch(network);
  const auto read = [&](size_t i, int32_t* rows, float* inputs) {
    batch.read(observations + i * network.header.numbers, rows, inputs);
  };
  batch.run(count, read, logits, values);
}
