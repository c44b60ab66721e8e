// The form in which requests, results and journal entries pass between ascsim's own processes. It changes with any
// build, and so is never stored.
#pragma once

#include <string>
#include <string_view>

namespace ascsim::sim {

// For the types that archive.cpp lists at its end.
template <typename Record>
std::string pack(const Record& record);

template <typename Record>
Record unpack(std::string_view bytes);

}  // namespace ascsim::sim
