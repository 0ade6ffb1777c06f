// Compiled once for each instruction set, as models/vectors.hpp explains.
#include "models/resnet/steps.hpp"

#include "models/vectors.hpp"

namespace sparring::resnet {
namespace {

constexpr int kTile = kLanes == 16 ? 9 : 4;  // cells whose sums fit in the registers

constexpr int round_up(int count, int unit) { return (count + unit - 1) / unit * unit; }

// Where a step's results go.
struct Output {
  Output(const Step& step, float* floats)
      : out(floats + step.out),
        skip(step.skip == kNowhere ? nullptr : floats + step.skip),
        floor(Floats{} + (step.relu ? 0 : -__builtin_inff())) {}

  void put(int place, Floats y) const {
    if (skip) y += at(skip + place);
    at(out + place) = y > floor ? y : floor;
  }

  float* out;
  const float* skip;
  Floats floor;
};

// A convolution's input as bytes, [rows, columns, depth], within a border of zeros.
struct Board {
  uint8_t* bytes;
  int depth, pitch;  // bytes in a cell, and in a row
  float unit;        // what one step of a byte is worth
};

float largest_magnitude(const float* in, int count) {
  Ints largest = Ints(Floats{} + kTiny);
  for (int i = 0; i < count; i += kLanes) {
    const Ints size = Ints(at(in + i)) & kMagnitude;
    largest = size > largest ? size : largest;
  }
  return __builtin_bit_cast(float, largest_lane(largest));
}

// The inputs are stretched to fill the bytes, so a ReLU's outputs get twice as many steps.
Board quantise(const Step step, const float* in, uint8_t* bytes) {
  const int stride = round_up(step.inputs, kBlock), reach = step.side / 2;
  const int depth = round_up(step.inputs, 4), pitch = (step.columns + 2 * reach) * depth;
  const int zero = step.is_signed ? kZero : 0;
  const float largest = largest_magnitude(in, step.rows * step.columns * stride);
  const float stretch = (UINT8_MAX - zero) / largest, shift = zero + 0.5f;
  if (reach) __builtin_memset(bytes, zero, (step.rows + 2 * reach) * pitch);
  for (int row = 0; row < step.rows; ++row) {
    uint8_t* out = bytes + (row + reach) * pitch + reach * depth;
    for (int column = 0; column < step.columns; ++column, in += stride, out += depth) {
      // What runs over a cell's end is padding, so it writes zeros, which later cells cover.
      for (int i = 0; i < depth; i += kLanes) {
        store_bytes(__builtin_convertvector(at(in + i) * stretch + shift, Ints), out + i);
      }
    }
  }
  return {bytes, depth, pitch, largest / (UINT8_MAX - zero)};
}

// kVectors of the outputs from `first` on, kCells cells at a time for as long as those fit.
template <int kCells, int kVectors>
[[gnu::noinline]] void multiply(const Step& step, const Board board, const Output output, int first,
                                int cell) {
  const int side = step.side, span = side * board.depth;  // a window's row is side by side
  const int columns = step.columns, cells = step.rows * columns, outputs = step.outputs;
  const int8_t* weights[kVectors];
  Ints start[kVectors];
  for (int v = 0, o = first; v < kVectors; ++v, o += kLanes) {
    weights[v] = step.weights + (o - o % kBlock) * side * span + o % kBlock * 4;
    const Ints stored = *reinterpret_cast<const Ints*>(step.offsets + o);
    start[v] = (step.is_signed ? Ints{} : stored) - offset(step.offsets + o);
  }
  int row = cell / columns, column = cell % columns;
  for (; cell + kCells <= cells; cell += kCells) {
    const uint8_t* corners[kCells];
    Ints sums[kCells][kVectors];
#pragma GCC unroll 9
    for (int c = 0; c < kCells; ++c) {
      corners[c] = board.bytes + row * board.pitch + column * board.depth;
      if (++column == columns) column = 0, ++row;
      for (int v = 0; v < kVectors; ++v) sums[c][v] = start[v];
    }
    // One loop over the whole window, since the compiler keeps that one's sums in registers.
    const long jump = board.pitch - span, size = long{kBlock} * side * span;
    for (long i = 0, end = span, w = 0; w < size; w += 4 * kBlock) {
#pragma GCC unroll 9
      for (int c = 0; c < kCells; ++c) {
        const Ints x = Ints{} + *reinterpret_cast<const Quad*>(corners[c] + i);
#pragma GCC unroll 2
        for (int v = 0; v < kVectors; ++v) {
          sums[c][v] = dot(sums[c][v], x, *reinterpret_cast<const Ints*>(weights[v] + w));
        }
      }
      if ((i += 4) == end) i += jump, end += board.pitch;
    }
#pragma GCC unroll 2
    for (int v = 0; v < kVectors; ++v) {
      const int o = first + v * kLanes;
      const Floats scale = at(step.scales + o) * board.unit, bias = at(step.biases + o);
#pragma GCC unroll 9
      for (int c = 0; c < kCells; ++c) {
        const Floats sum = __builtin_convertvector(sums[c][v], Floats);
        output.put((cell + c) * outputs + o, sum * scale + bias);
      }
    }
  }
  if constexpr (kCells > 1) {
    if (cell < cells) multiply<kCells / 3, kVectors>(step, board, output, first, cell);
  }
}

void convolve(const Step& step, const Board board, const Output output) {
  int first = 0;
  for (; first + 2 * kLanes <= step.outputs; first += 2 * kLanes) {
    multiply<kTile, 2>(step, board, output, first, 0);
  }
  if (first < step.outputs) multiply<kTile, 1>(step, board, output, first, 0);
}

void read(const Step step, const float* planes, float* out) {
  const int cells = step.rows * step.columns;
  __builtin_memset(out, 0, sizeof(float) * cells * step.outputs);
  for (int plane = 0, i = 0; plane < step.inputs; ++plane) {
    for (int cell = 0; cell < cells; ++cell, ++i) {
      out[cell * step.outputs + plane] = planes[i] * step.scales[i];
    }
  }
}

void dense(const Step step, const float* in, const Output output) {
  for (int o = 0; o < step.outputs; o += kLanes) {
    const float* weights = step.scales + (o - o % kBlock) * step.inputs + o % kBlock;
    Floats sum = at(step.biases + o);
    for (int i = 0; i < step.inputs; ++i) sum += in[i] * at(weights + i * kBlock);
    output.put(o, sum);
  }
}

void pool(const Step step, const float* in, float* out) {
  const int cells = step.rows * step.columns, stride = step.outputs / 2;
  for (int o = 0; o < stride; o += kLanes) {
    Floats sum = at(in + o), most = sum;
    for (int cell = 1; cell < cells; ++cell) {
      const Floats x = at(in + cell * stride + o);
      sum += x;
      most = x > most ? x : most;
    }
    at(out + o) = sum / static_cast<float>(cells);
    at(out + stride + o) = most;
  }
}

void pick(const Step step, const float* in, const Output output) {
  for (int o = 0; o < step.outputs; o += kLanes) {
    Floats picked = {};
    for (int lane = 0; lane < kLanes; ++lane) picked[lane] = in[step.offsets[o + lane]];
    output.put(o, picked);
  }
}

void spread(const Step step, const float* in, const Output output) {
  for (int cell = 0; cell < step.rows * step.columns; ++cell) {
    for (int o = 0; o < step.outputs; o += kLanes) output.put(cell * step.outputs + o, at(in + o));
  }
}

}  // namespace

void SPARRING_FORWARD(const Step* steps, int count, float* floats, uint8_t* bytes) {
  for (const Step* step = steps; step < steps + count; ++step) {
    const float* in = floats + step->in;
    const Output output(*step, floats);
    switch (step->kind) {
      case Kind::kRead:
        read(*step, in, output.out);
        break;
      case Kind::kConvolve:
        convolve(*step, quantise(*step, in, bytes), output);
        break;
      case Kind::kDense:
        dense(*step, in, output);
        break;
      case Kind::kPool:
        pool(*step, in, output.out);
        break;
      case Kind::kPick:
        pick(*step, in, output);
        break;
      case Kind::kSpread:
        spread(*step, in, output);
        break;
    }
  }
}

}  // namespace sparring::resnet
