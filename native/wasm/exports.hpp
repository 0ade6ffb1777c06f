// What a WebAssembly module needs, whatever its game.
#pragma once

#include <cstddef>

#define EXPORT(name) __attribute__((export_name(#name))) name

// This target has no exceptions. A throw traps, which reaches JavaScript as an error.
extern "C" void* __cxa_allocate_exception(size_t) noexcept { __builtin_trap(); }
extern "C" void __cxa_throw(void*, void*, void (*)(void*)) { __builtin_trap(); }
