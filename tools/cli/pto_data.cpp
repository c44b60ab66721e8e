#include "tools/cli/pto_data.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

#include "isa/simd/simd.hpp"
#include "isa/text/scalars.hpp"
#include "models/spelling.hpp"
#include "sim/files/npy_header.hpp"
#include "sim/files/output_file.hpp"

namespace ascsim::cli {
namespace {

namespace fs = std::filesystem;
using isa::DType;
using isa::text::NumberFormat;
using Bytes = std::vector<std::byte>;

// NumPy's names, by DType.
constexpr std::string_view kNpyTypes[] = {"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "V2", "f4"};
constexpr int64_t kChunk = 4096;

// The types that NumPy lacks are handled as their bytes.
DType stored_as(DType type) { return type > DType::F32 ? DType::U8 : type; }

// Wide enough for every element of 64 bits.
long double element_at(const std::byte* data, DType type, int64_t index) {
  uint64_t bits = 0;
  std::memcpy(&bits, data + index * size_of(type), static_cast<size_t>(size_of(type)));
  if (!is_signed(type)) return static_cast<long double>(bits);
  const isa::text::Value value = NumberFormat::of(type).from_bits(bits);
  return is_real(type) ? value.real : static_cast<long double>(value.integer);
}

// Nothing if the type cannot hold the number. A real is rounded.
std::optional<uint64_t> encode(long double number, DType type) {
  const NumberFormat format = NumberFormat::of(type);
  if (is_real(type)) {
    const auto real = static_cast<double>(number);
    if (std::isfinite(real) && !std::isfinite(format.round(real))) return std::nullopt;
    return format.to_bits({.real = real});
  }
  const long double end = std::ldexp(1.0L, format.bits - (is_signed(type) ? 1 : 0));
  if (number != std::trunc(number) || number >= end || number < (is_signed(type) ? -end : 0)) return std::nullopt;
  return number < 0 ? static_cast<uint64_t>(static_cast<int64_t>(number)) : static_cast<uint64_t>(number);
}

struct Encoding {
  std::optional<DType> type;  // none for float64
  bool is_big_endian = false;

  int64_t size() const { return type ? size_of(*type) : 8; }
};

Encoding encoding_of(std::string_view descr, DType wanted) {
  const bool is_big_endian = descr.starts_with('>');
  const std::string_view name = descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
  if (name == "f8" && wanted <= DType::F32) return {std::nullopt, is_big_endian};
  if (name == "b1" || (wanted > DType::F32 && (name == "V1" || name == "i1" || name == "u1"))) return {DType::U8};
  // bf16 is commonly saved as its bit patterns.
  if (name == "u2" && wanted == DType::BF16) return {wanted, is_big_endian};
  const auto* found = std::ranges::find(kNpyTypes, name);
  if (found == std::end(kNpyTypes) || wanted > DType::F32) {
    throw RequestError(fmt::format("its elements are '{}'; save it as {}", descr,
                                   wanted > DType::F32 ? "uint8 bit patterns" : "floats or integers"));
  }
  return {static_cast<DType>(found - std::begin(kNpyTypes)), is_big_endian};
}

// Where the element with that row-major index lies in a column-major file.
int64_t fortran_index(int64_t index, const std::vector<int64_t>& shape) {
  int64_t turned = 0;
  for (auto extent = shape.rbegin(); extent != shape.rend(); index /= *extent++)
    turned = turned * *extent + index % *extent;
  return turned;
}

Bytes convert(Bytes stored, const sim::NpyHeader& header, DType wanted) {
  const Encoding encoding = encoding_of(header.descr, wanted);
  const int64_t size = encoding.size(), count = std::ssize(stored) / size;
  double promised = 1;
  for (const int64_t extent : header.shape) promised *= static_cast<double>(extent);
  if (promised * static_cast<double>(size) != static_cast<double>(stored.size())) {
    throw RequestError(fmt::format("it has {} bytes of data, but its header promises {}; save it again", stored.size(),
                                   promised * static_cast<double>(size)));
  }
  for (int64_t index = 0; encoding.is_big_endian && index < count; ++index) {
    std::reverse(stored.data() + index * size, stored.data() + (index + 1) * size);
  }
  const DType type = stored_as(wanted);
  if (encoding.type == type && !header.fortran_order) return stored;

  Bytes converted(static_cast<size_t>(count * size_of(type)));
  for (int64_t index = 0; index < count; ++index) {
    const int64_t from = header.fortran_order ? fortran_index(index, header.shape) : index;
    double wide = 0;
    if (!encoding.type) std::memcpy(&wide, stored.data() + from * size, sizeof wide);
    const long double number = encoding.type ? element_at(stored.data(), *encoding.type, from) : wide;
    const std::optional<uint64_t> bits = encode(number, type);
    if (!bits) {
      throw RequestError(fmt::format("its element {} is {}, which {} cannot hold", index, static_cast<double>(number),
                                     isa::text::spell(wanted)));
    }
    std::memcpy(converted.data() + index * size_of(type), &*bits, static_cast<size_t>(size_of(type)));
  }
  return converted;
}

std::string subscript(int64_t index, const std::vector<int64_t>& shape) {
  std::string text;
  for (auto extent = shape.rbegin(); extent != shape.rend(); index /= *extent++) {
    text = fmt::format("{}{}{}", index % *extent, text.empty() ? "" : ", ", text);
  }
  return text;
}

double usual_tolerance(DType type) {
  return type == DType::F32 ? 1e-4 : type == DType::F16 ? 2e-3 : type == DType::BF16 ? 1.6e-2 : 0;
}

}  // namespace

int64_t Array::count() const {
  int64_t elements = 1;
  for (const int64_t extent : shape) elements *= extent;
  return elements;
}

ArrayFile::ArrayFile(const fs::path& path, const Array& wanted) : type_(wanted.type) {
  try {
    read(path, wanted);
  } catch (const RequestError& error) {
    throw RequestError(fmt::format("the file '{}' for %{}: {}", path.string(), wanted.name, error.what()));
  } catch (const std::bad_alloc&) {
    throw RequestError(fmt::format("the file '{}' for %{} is too large for this machine's memory; give a smaller one",
                                   path.string(), wanted.name));
  }
}

void ArrayFile::read(const fs::path& path, const Array& wanted) {
  std::error_code error;
  const auto size = static_cast<int64_t>(fs::file_size(path, error));
  if (error) throw RequestError(error == std::errc::not_supported ? "it is not a regular file" : error.message());
  // It is held twice, and the system would kill the process rather than refuse it.
  if (size > sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE)) throw std::bad_alloc();
  std::ifstream file(path, std::ios::binary);
  if (!file) throw RequestError(std::strerror(errno));

  std::string magic(sim::kNpyMagic.size(), '\0');
  file.read(magic.data(), std::ssize(magic));
  has_shape_ = magic == sim::kNpyMagic;
  const std::string extension = models::lower_case(path.extension().string());
  if (!has_shape_ && (extension == ".npy" || extension == ".npz")) {
    throw RequestError("it is not a .npy file; save one array with numpy.save");
  }
  file.clear();
  if (!has_shape_) file.seekg(0);
  const sim::NpyHeader header = has_shape_ ? sim::read_npy_header(file) : sim::NpyHeader{};
  bytes_.resize(static_cast<size_t>(size - file.tellg()));
  if (!file.read(reinterpret_cast<char*>(bytes_.data()), std::ssize(bytes_)))
    throw RequestError("it could not be read to its end");

  if (has_shape_) {
    bytes_ = convert(std::move(bytes_), header, wanted.type);
  } else if (size % size_of(type_) != 0) {
    throw RequestError(fmt::format("its {} bytes are no whole number of {} elements", size, isa::text::spell(type_)));
  }
  shape_ = has_shape_ && !bytes_.empty() ? header.shape : std::vector{count()};
}

void ArrayFile::copy_to(const Array& array) const { std::ranges::copy(bytes_, array.data); }

// A hash of the name and the position, so that the data is the same with every compiler and library.
void fill_seeded(const Array& array) {
  uint32_t counter = 0;
  for (const char letter : array.name) counter = (counter + static_cast<uint32_t>(letter)) * 0x9e3779b9U;
  const auto next = [&counter] {
    uint32_t bits = ++counter;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
    return bits ^ (bits >> 16);
  };
  const int64_t size = size_of(array.type), count = array.count();
  if (!is_real(array.type)) {
    // The memory is zeroed, so the low byte is enough.
    for (int64_t index = 0; index < count; ++index) array.data[index * size] = static_cast<std::byte>(next() % 8);
    return;
  }
  std::vector<float> values;
  for (int64_t first = 0; first < count; first += kChunk) {
    values.resize(static_cast<size_t>(std::min(kChunk, count - first)));
    for (float& value : values) value = static_cast<float>(static_cast<int32_t>(next())) * 0x1p-31F;
    isa::simd::narrow(array.type, values, array.data + first * size);
  }
}

void write_npy(const fs::path& path, const Array& array) {
  const bool is_widened = array.type == DType::BF16;
  const DType saved = is_widened ? DType::F32 : stored_as(array.type);
  sim::OutputFile file(path);
  file.write(sim::format_npy_header(
      {fmt::format("{}{}", size_of(saved) == 1 ? '|' : '<', kNpyTypes[isa::index_of(saved)]), false, array.shape}));
  if (!is_widened) file.write({reinterpret_cast<const char*>(array.data), static_cast<size_t>(array.bytes())});
  std::vector<float> values;
  for (int64_t first = 0; is_widened && first < array.count(); first += kChunk) {
    values.resize(static_cast<size_t>(std::min(kChunk, array.count() - first)));
    isa::simd::widen(array.type, array.data + first * size_of(array.type), values);
    file.write({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  }
  file.commit();
}

sim::CheckResult compare(const Array& result, const ArrayFile& expected, std::optional<double> tolerance) {
  const double share = tolerance.value_or(usual_tolerance(result.type));
  const DType type = stored_as(result.type);
  const int64_t size = size_of(type), count = result.count();
  int64_t failures = 0;
  double worst = 0;
  std::string first_failure;
  for (int64_t index = 0; index < count; ++index) {
    if (std::equal(result.data + index * size, result.data + (index + 1) * size, expected.data() + index * size))
      continue;
    const long double got = element_at(result.data, type, index), wanted = element_at(expected.data(), type, index);
    if (std::isnan(got) && std::isnan(wanted)) continue;
    const auto error = static_cast<double>(std::abs(got - wanted));
    if (std::isfinite(error)) worst = std::max(worst, error);
    if (std::isfinite(error) && error <= share * (1 + std::abs(wanted))) continue;
    if (failures++ == 0) {
      first_failure = fmt::format("{}[{}] is {:.9g}, and should be {:.9g}", result.name, subscript(index, result.shape),
                                  static_cast<double>(got), static_cast<double>(wanted));
    }
  }
  const std::string coverage = fmt::format("{} elements of {}, tolerance {:g}", count, result.name, share);
  if (failures == 0) return {sim::CheckStatus::Pass, worst, coverage};
  return {sim::CheckStatus::Fail, worst, fmt::format("{} ({} failures in {})", first_failure, failures, coverage)};
}

}  // namespace ascsim::cli
