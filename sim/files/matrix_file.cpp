#include "sim/files/matrix_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "ascsim/float16.hpp"
#include "isa/errors.hpp"
#include "sim/files/npy.hpp"

namespace ascsim::sim {
namespace {

using isa::DType;

std::string describe(const Matrix& matrix) {
  return fmt::format("'{}' is {} x {} {}", matrix.name, matrix.rows, matrix.cols, name_of(matrix.type));
}

template <typename Stored>
double load(const std::byte* bytes) {
  Stored value;
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

bool holds_reals(const NpyEncoding& encoding, DType wanted) {
  return !encoding.type || encoding.type == DType::F16 || encoding.type == DType::F32 || encoding.type == wanted;
}

// Rounds once, straight from the file's precision. Returns false if a finite value overflows.
template <typename Target>
bool store(double value, std::byte* to) {
  const auto rounded = static_cast<Target>(value);
  std::memcpy(to, &rounded, sizeof rounded);
  return std::isfinite(static_cast<float>(rounded)) || !std::isfinite(value);
}

void require_shape(const NpyHeader& header, const Matrix& matrix) {
  // A batch or head dimension of 1, in front or not, changes nothing.
  const auto squeezed = [](std::vector<int64_t> shape) {
    std::erase(shape, 1);
    return shape;
  };
  const std::vector<int64_t> given = squeezed(header.shape);
  if (given == squeezed({matrix.rows, matrix.cols})) return;
  const bool is_transposed = given == squeezed({matrix.cols, matrix.rows});
  throw RequestError(fmt::format("its shape is ({}), but {}; {}", fmt::join(header.shape, ", "), describe(matrix),
                                 is_transposed ? "transpose it" : "give the options of the file's shape"));
}

void read_npy(DataFile& file, const NpyHeader& header, const Matrix& matrix) {
  const std::optional<NpyEncoding> encoding = encoding_of(header.descr, matrix.type);
  const bool has_codes = matrix.type > DType::F32;
  if (has_codes && (!encoding || encoding->size() != 1))
    throw RequestError(
        fmt::format("its elements are '{}'; save the bytes of {} as uint8", header.descr, name_of(matrix.type)));
  if (!encoding || !(has_codes || holds_reals(*encoding, matrix.type)))
    throw RequestError(fmt::format("its elements are '{}'; save it as float16, float32 or float64", header.descr));
  require_shape(header, matrix);
  file.require_promised_size(*encoding);

  const auto get = !encoding->type                 ? load<double>
                   : encoding->type == DType::F16  ? load<isa::Half>
                   : encoding->type == DType::BF16 ? load<isa::BFloat16>
                                                   : load<float>;
  const auto put = matrix.type == DType::F16    ? store<isa::Half>
                   : matrix.type == DType::BF16 ? store<isa::BFloat16>
                                                : store<float>;
  const int64_t lines = header.fortran_order ? matrix.cols : matrix.rows, length = matrix.rows * matrix.cols / lines;
  const int64_t size = encoding->size();
  std::vector<std::byte> line(static_cast<size_t>(length * size));
  for (int64_t i = 0; i < lines; ++i) {
    file.read(line);
    std::byte* element = line.data();
    for (int64_t j = 0; j < length; ++j, element += size) {
      if (encoding->is_big_endian) std::reverse(element, element + size);
      const int64_t row = header.fortran_order ? j : i, col = header.fortran_order ? i : j;
      if (has_codes) {
        matrix.row(row)[col] = *element;
      } else if (!put(get(element), matrix.row(row) + col * size_of(matrix.type))) {
        throw RequestError(fmt::format("its element [{}, {}] is {}, which is too large for {}; scale the data down",
                                       row, col, get(element), name_of(matrix.type)));
      }
    }
  }
}

void read_raw(DataFile& file, const Matrix& matrix) {
  if (file.data_size() != matrix.bytes().count()) {
    throw RequestError(
        fmt::format("it has {} bytes, but {} and needs {}; give the options of the file's shape, or use .npy",
                    file.data_size(), describe(matrix), matrix.bytes().count()));
  }
  file.read({matrix.data, static_cast<size_t>(file.data_size())});
}

}  // namespace

void read_matrix(const std::filesystem::path& path, const Matrix& matrix) {
  try {
    DataFile file(path);
    if (file.header()) {
      read_npy(file, *file.header(), matrix);
    } else {
      read_raw(file, matrix);
    }
  } catch (const RequestError& error) {
    throw RequestError(fmt::format("input file '{}': {}", path.string(), error.what()));
  }
}

void write_npy(const std::filesystem::path& path, const Matrix& matrix) {
  write_npy(path, matrix.type, {matrix.rows, matrix.cols}, matrix.data);
}

}  // namespace ascsim::sim
