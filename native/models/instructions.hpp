// The builds of the kernels that this CPU can run. CMakeLists.txt makes them.
#pragma once

#include <string>
#include <vector>

#include "models/pattern/layer.hpp"
#include "models/resnet/steps.hpp"

#if defined(SPARRING_NEON_DOT) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace sparring {

struct InstructionSet {
  std::string name;
  pattern::Forward* pattern;
  resnet::Forward* resnet;
};

// The fastest is last.
inline std::vector<InstructionSet> instruction_sets() {
#define SPARRING_SET(name) InstructionSet{#name, pattern::forward_##name, resnet::forward_##name}
  std::vector all = {SPARRING_SET(portable)};
#if defined(SPARRING_X86)
  if (__builtin_cpu_supports("avx2")) all.push_back(SPARRING_SET(avx2));
  if (__builtin_cpu_supports("avx512bw")) {
    all.push_back(SPARRING_SET(avx512));
    if (__builtin_cpu_supports("avx512vnni")) all.push_back(SPARRING_SET(avx512_vnni));
  }
#elif defined(SPARRING_NEON_DOT) && defined(__linux__)
  if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) all.push_back(SPARRING_SET(neon_dot));
#endif
#undef SPARRING_SET
  return all;
}

}  // namespace sparring
