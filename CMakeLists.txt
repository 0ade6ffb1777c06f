cmake_minimum_required(VERSION 3.20)
project(sparring LANGUAGES CXX)

# Every folder of native/games is a game. Othello is the default, and the others may be left out.
file(GLOB found RELATIVE ${CMAKE_SOURCE_DIR}/native/games CONFIGURE_DEPENDS native/games/*/game.hpp)
list(TRANSFORM found REPLACE /game.hpp "")
set(GAMES ${found} CACHE STRING "The games to build")
option(AVX2 "On x86-64, also build the core for AVX2" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

# Fused multiply-adds round differently, and searches must be identical on every CPU.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wno-psabi)
# GCC 12 finds an overlap where a string is added to a literal (its bug 105651).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

foreach(game IN LISTS GAMES)
  file(CONFIGURE OUTPUT ${game}.cpp CONTENT [[
#include "games/@game@/game.hpp"
#include "interface/compiled.hpp"
const bool added_@game@ = sparring::any::add_built_in<sparring::@game@::Type>();
]])
  list(APPEND SOURCES ${CMAKE_BINARY_DIR}/${game}.cpp)
  # A game with no records.hpp is written a line at a time.
  if(EXISTS ${CMAKE_SOURCE_DIR}/native/games/${game}/records.hpp)
    string(APPEND format_headers "#include \"games/${game}/records.hpp\"\n")
    string(APPEND formats "  if (name == \"${game}\") return std::make_unique<${game}::Records>(game);\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT formats.hpp @ONLY CONTENT [[
@format_headers@
namespace sparring {
inline std::unique_ptr<records::Format> built_in_format(const any::Game& game, std::string_view name) {
@formats@  return nullptr;
}
}
]])
list(APPEND SOURCES native/bindings/plugin_game.cpp native/models/pattern/observations.cpp)

# The files share most of their headers, so they are joined where cores are few.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
list(LENGTH SOURCES files)
math(EXPR together "(${files} + ${cores} - 1) / ${cores}")
set(TOGETHER ${together} CACHE STRING "The games in one run of the compiler")

set(X86 OFF)
if(AVX2 AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64"
   AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
  set(X86 ON)
endif()

# The networks' layers, for each instruction set. models/instructions.hpp picks at run time.
function(add_layer name)
  add_library(${name} OBJECT native/models/pattern/layer.cpp native/models/resnet/steps.cpp)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_include_directories(${name} PRIVATE native)
  target_compile_definitions(${name} PRIVATE SPARRING_FORWARD=forward_${name})
  target_compile_options(${name} PRIVATE -O3 ${ARGN})
  set(LAYERS ${LAYERS} ${name} PARENT_SCOPE)
endfunction()

add_layer(portable)
if(X86)
  add_compile_definitions(SPARRING_X86)
  add_layer(avx2 -mavx2)
  add_layer(avx512 -mavx512bw)
  add_layer(avx512_vnni -mavx512bw -mavx512vnni)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64")
  add_compile_definitions(SPARRING_NEON_DOT)
  add_layer(neon_dot -march=armv8.2-a+dotprod)
endif()

add_library(bindings OBJECT native/bindings/module.cpp native/bindings/records.cpp)
set_target_properties(bindings PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(bindings PRIVATE native ${CMAKE_BINARY_DIR})
target_compile_options(bindings PRIVATE -O2)
set_source_files_properties(native/bindings/records.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(bindings PRIVATE pybind11::module)

function(add_core name)
  pybind11_add_module(${name} NO_EXTRAS ${SOURCES})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${TOGETHER})
  target_include_directories(${name} PRIVATE native)
  target_compile_options(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE bindings ${LAYERS} Threads::Threads)
  install(TARGETS ${name} DESTINATION sparring)
endfunction()

# One source, built for any CPU and again for AVX2. games/core.py picks at run time.
add_core(_core)
if(X86)
  set(FOR_AVX2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  add_core(_core_avx2 ${FOR_AVX2})
  # Few x86 CPUs lack AVX2, and optimising their build less saves a third of the installation's time.
  target_compile_options(_core PRIVATE -O1)
endif()

# A game with a bindings.cpp has a module of its own too, which is built in the same two ways.
function(add_own_module game suffix)
  set(name _${game}${suffix})
  pybind11_add_module(${name} NO_EXTRAS native/games/${game}/bindings.cpp)
  target_include_directories(${name} PRIVATE native)
  target_compile_definitions(${name} PRIVATE SPARRING_MODULE=${name})
  target_compile_options(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE Threads::Threads)
  install(TARGETS ${name} DESTINATION sparring)
endfunction()

foreach(game IN LISTS GAMES)
  if(EXISTS ${CMAKE_SOURCE_DIR}/native/games/${game}/bindings.cpp AND X86)
    add_own_module(${game} "" -O1)
    add_own_module(${game} _avx2 ${FOR_AVX2})
  elseif(EXISTS ${CMAKE_SOURCE_DIR}/native/games/${game}/bindings.cpp)
    add_own_module(${game} "")
  endif()
endforeach()
