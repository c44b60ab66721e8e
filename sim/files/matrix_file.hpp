// Matrices to and from the files that users bring. Both functions throw RequestError.
#pragma once

#include <filesystem>

#include "sim/matrix.hpp"

namespace ascsim::sim {

// Fills the matrix from a .npy file of its shape and any float type, or from its raw little-endian bytes.
void read_matrix(const std::filesystem::path& path, const Matrix& matrix);

// NumPy has no bf16, so that is saved as float32.
void write_npy(const std::filesystem::path& path, const Matrix& matrix);

}  // namespace ascsim::sim
