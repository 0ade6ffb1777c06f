// A ResNet as a list of steps over one array of floats, which steps.cpp runs for each instruction
// set. sparring/models/inference/steps.py writes the list.
#pragma once

#include <cstdint>

namespace sparring::resnet {

inline constexpr int kBlock = 16;  // a cell's channels are padded to a multiple of this
inline constexpr int32_t kNowhere = -1;

// Each kind's arrays are on the right. A block is kBlock outputs.
enum class Kind : int32_t {
  kRead,      // from planes to cells.  scales: [inputs, cells]
  kConvolve,  // in integers.  weights: [blocks, side, side, inputs / 4, kBlock, 4], from -63 to 63
  kDense,     // in floats.  scales: [blocks, inputs, kBlock]
  kPool,      // each channel's mean, and then each one's maximum
  kPick,      // offsets: [outputs], places in `in`
  kSpread,    // `in` is one cell, which goes to all
};

// A tensor is [rows, columns, channels]. Every step but kRead and kPool ends by adding `skip`, and
// then the ReLU.
struct Wiring {
  Kind kind;
  int32_t in, skip, out;    // places in the array of floats
  int32_t rows, columns;    // of the board, or 1 where the step has none
  int32_t inputs, outputs;  // channels. Only the outputs count the padding
  int32_t side;             // of a convolution's window
  int32_t is_signed;        // whether an input may be negative
  int32_t relu;
};

struct Step : Wiring {
  const int8_t* weights;
  const int32_t* offsets;  // a convolution's are what inputs of 128 add to each sum
  const float *scales, *biases;
};

// `bytes` has room for any convolution's input. Every instruction set gives the same bits.
using Forward = void(const Step* steps, int count, float* floats, uint8_t* bytes);

Forward forward_portable, forward_avx2, forward_avx512, forward_avx512_vnni, forward_neon_dot;

}  // namespace sparring::resnet
