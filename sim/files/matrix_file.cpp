#include "sim/files/matrix_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <vector>

#include "ascsim/float16.hpp"
#include "isa/errors.hpp"
#include "models/spelling.hpp"
#include "sim/files/npy_header.hpp"
#include "sim/files/output_file.hpp"

namespace ascsim::sim {
namespace {

using isa::DType;

std::string describe(const Matrix& matrix) {
  return fmt::format("'{}' is {} x {} {}", matrix.name, matrix.rows, matrix.cols, name_of(matrix.type));
}

template <typename Stored>
double decode(const char* bytes) {
  Stored value;
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

struct Encoding {
  size_t size;
  bool big_endian;
  double (*decode)(const char*);
};

Encoding encoding_of(std::string_view descr, DType wanted) {
  const bool big_endian = descr.starts_with('>');
  const std::string_view type = descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
  if (type == "f2") return {2, big_endian, decode<isa::Half>};
  if (type == "f4") return {4, big_endian, decode<float>};
  if (type == "f8") return {8, big_endian, decode<double>};
  // ml_dtypes saves bf16 as opaque pairs of bytes, and others save its bit patterns.
  if ((type == "V2" || type == "u2") && wanted == DType::BF16) return {2, big_endian, decode<isa::BFloat16>};
  throw RequestError(fmt::format("its elements are '{}'; save it as float16, float32 or float64", descr));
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

void read_npy(std::istream& file, int64_t file_size, const Matrix& matrix) {
  const NpyHeader header = read_npy_header(file);
  const Encoding encoding = encoding_of(header.descr, matrix.type);
  require_shape(header, matrix);
  const int64_t expected = matrix.rows * matrix.cols * static_cast<int64_t>(encoding.size),
                found = file_size - file.tellg();
  if (found != expected) {
    throw RequestError(
        fmt::format("it has {} bytes of data, but its header promises {}; save it again", found, expected));
  }

  const auto put = matrix.type == DType::F16    ? store<isa::Half>
                   : matrix.type == DType::BF16 ? store<isa::BFloat16>
                                                : store<float>;
  const int64_t lines = header.fortran_order ? matrix.cols : matrix.rows, length = matrix.rows * matrix.cols / lines;
  std::vector<char> line(static_cast<size_t>(length) * encoding.size);
  for (int64_t i = 0; i < lines && file.read(line.data(), std::ssize(line)); ++i) {
    char* element = line.data();
    for (int64_t j = 0; j < length; ++j, element += encoding.size) {
      if (encoding.big_endian) std::reverse(element, element + encoding.size);
      const int64_t row = header.fortran_order ? j : i, col = header.fortran_order ? i : j;
      if (!put(encoding.decode(element), matrix.row(row) + col * size_of(matrix.type))) {
        throw RequestError(fmt::format("its element [{}, {}] is {}, which is too large for {}; scale the data down",
                                       row, col, encoding.decode(element), name_of(matrix.type)));
      }
    }
  }
}

void read_raw(std::istream& file, int64_t file_size, const Matrix& matrix) {
  if (file_size != matrix.bytes().count()) {
    throw RequestError(
        fmt::format("it has {} bytes, but {} and needs {}; give the options of the file's shape, or use .npy",
                    file_size, describe(matrix), matrix.bytes().count()));
  }
  file.clear();
  file.seekg(0).read(reinterpret_cast<char*>(matrix.data), file_size);
}

void read_any(const std::filesystem::path& path, const Matrix& matrix) {
  std::error_code error;
  const auto size = static_cast<int64_t>(std::filesystem::file_size(path, error));
  if (error) throw RequestError(error == std::errc::not_supported ? "it is not a regular file" : error.message());
  std::ifstream file(path, std::ios::binary);
  if (!file) throw RequestError(std::strerror(errno));

  std::string magic(kNpyMagic.size(), '\0');
  file.read(magic.data(), std::ssize(magic));
  const std::string extension = models::lower_case(path.extension().string());
  if (magic == kNpyMagic) {
    read_npy(file, size, matrix);
  } else if (extension == ".npy" || extension == ".npz") {
    throw RequestError("it is not a .npy file; save one array with numpy.save");
  } else {
    read_raw(file, size, matrix);
  }
  if (!file) throw RequestError("it could not be read to its end");
}

}  // namespace

void read_matrix(const std::filesystem::path& path, const Matrix& matrix) {
  try {
    read_any(path, matrix);
  } catch (const RequestError& error) {
    throw RequestError(fmt::format("input file '{}': {}", path.string(), error.what()));
  }
}

void write_npy(const std::filesystem::path& path, const Matrix& matrix) {
  OutputFile file(path);
  file.write(format_npy_header({matrix.type == DType::F16 ? "<f2" : "<f4", false, {matrix.rows, matrix.cols}}));
  if (matrix.type != DType::BF16) {
    file.write({reinterpret_cast<const char*>(matrix.data), static_cast<size_t>(matrix.bytes().count())});
  } else {
    std::vector<float> values(static_cast<size_t>(matrix.cols));
    for (int64_t row = 0; row < matrix.rows; ++row) {
      matrix.read_row(row, values);
      file.write({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
    }
  }
  file.commit();
}

}  // namespace ascsim::sim
