// NumPy's .npy format, and the raw files that may stand in for it. Everything here throws RequestError.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isa/machine/names.hpp"

namespace ascsim::sim {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// The types that NumPy lacks are handled as their bytes.
inline isa::DType stored_as(isa::DType type) { return type > isa::DType::F32 ? isa::DType::U8 : type; }

struct NpyHeader {
  std::string descr;  // such as "<f2"
  bool fortran_order = false;
  std::vector<int64_t> shape;
};

struct NpyEncoding {
  std::optional<isa::DType> type;  // none for float64
  bool is_big_endian = false;

  int64_t size() const { return type ? size_of(*type) : 8; }
};

// Nothing if such elements cannot be converted to the wanted type.
std::optional<NpyEncoding> encoding_of(std::string_view descr, isa::DType wanted);

// A .npy file of version 1 to 3, or a raw file, open at the start of its data. Errors leave out the file's name.
class DataFile {
 public:
  explicit DataFile(const std::filesystem::path& path);

  // None for a raw file.
  const std::optional<NpyHeader>& header() const { return header_; }
  int64_t data_size() const { return data_size_; }

  void require_promised_size(const NpyEncoding& encoding) const;
  void read(std::span<std::byte> bytes);

 private:
  std::ifstream stream_;
  std::optional<NpyHeader> header_;
  int64_t data_size_ = 0;
};

// Version 1.0. NumPy has no bf16, so that is saved as float32.
void write_npy(const std::filesystem::path& path, isa::DType type, const std::vector<int64_t>& shape,
               const std::byte* data);

}  // namespace ascsim::sim
