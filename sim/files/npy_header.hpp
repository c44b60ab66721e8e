// The header of NumPy's .npy format.
#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::sim {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
  std::string descr;  // such as "<f2"
  bool fortran_order = false;
  std::vector<int64_t> shape;
};

// Reads versions 1 to 3, from just after the magic to the start of the data. Throws RequestError.
NpyHeader read_npy_header(std::istream& file);

// Version 1.0, with the magic.
std::string format_npy_header(const NpyHeader& header);

}  // namespace ascsim::sim
