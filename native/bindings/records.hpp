#pragma once

#include <pybind11/pybind11.h>

namespace sparring::bindings {

void bind_records(pybind11::module_& module);

}  // namespace sparring::bindings
