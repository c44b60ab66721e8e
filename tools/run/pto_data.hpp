// The data behind the pointers of a .pto kernel: any element type, any shape. Everything here throws RequestError.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "isa/machine/names.hpp"
#include "sim/run/check_result.hpp"

namespace ascsim::runner {

// It does not own its data.
struct Array {
  std::string name;
  isa::DType type = isa::DType::F32;
  std::vector<int64_t> shape;
  std::byte* data = nullptr;

  int64_t count() const;
  int64_t bytes() const { return count() * size_of(type); }
};

// A .npy file, converted to an array's element type, or a raw file of that type's little-endian bytes.
class ArrayFile {
 public:
  ArrayFile(const std::filesystem::path& path, const Array& wanted);

  int64_t count() const { return std::ssize(bytes_) / size_of(type_); }
  bool has_shape() const { return has_shape_; }
  const std::vector<int64_t>& shape() const { return shape_; }
  const std::byte* data() const { return bytes_.data(); }
  void copy_to(const Array& array) const;

 private:
  void read(const std::filesystem::path& path, const Array& wanted);

  isa::DType type_;
  std::vector<int64_t> shape_;
  bool has_shape_ = false;
  std::vector<std::byte> bytes_;
};

// By the array's name: reals are uniform in [-1, 1], and integers from 0 to 7, so that they can serve as indices.
void fill_seeded(const Array& array);

// An element may be off by tolerance x (1 + |expected|). By default the type gives the tolerance, which for integers is
// 0, and the median size of the expected values, or of the 64 around it, takes the place of that 1 if it is less.
sim::CheckResult compare(const Array& result, const ArrayFile& expected, std::optional<double> tolerance);

}  // namespace ascsim::runner
