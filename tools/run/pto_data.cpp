#include "tools/run/pto_data.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "isa/machine/simd/simd.hpp"
#include "isa/text/scalars.hpp"
#include "sim/files/npy.hpp"
#include "tools/run/seeded_bits.hpp"

namespace ascsim::runner {
namespace {

namespace fs = std::filesystem;
using isa::DType;
using isa::text::NumberFormat;
using Bytes = std::vector<std::byte>;

constexpr int64_t kChunk = 4096;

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

// Where the element with that row-major index lies in a column-major file.
int64_t fortran_index(int64_t index, const std::vector<int64_t>& shape) {
  int64_t turned = 0;
  for (auto extent = shape.rbegin(); extent != shape.rend(); index /= *extent++)
    turned = turned * *extent + index % *extent;
  return turned;
}

sim::NpyEncoding usable_encoding(const sim::NpyHeader& header, DType wanted) {
  if (const auto encoding = sim::encoding_of(header.descr, wanted)) return *encoding;
  throw RequestError(fmt::format("its elements are '{}'; save it as {}", header.descr,
                                 wanted > DType::F32 ? "uint8 bit patterns" : "floats or integers"));
}

Bytes convert(Bytes stored, const sim::NpyHeader& header, const sim::NpyEncoding& encoding, DType wanted) {
  const int64_t size = encoding.size(), count = std::ssize(stored) / size;
  for (int64_t index = 0; encoding.is_big_endian && index < count; ++index) {
    std::reverse(stored.data() + index * size, stored.data() + (index + 1) * size);
  }
  const DType type = sim::stored_as(wanted);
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

// The errors that elements near zero may have. They shrink with small data, or zeros would pass for any of them.
class UsualSlack {
 public:
  // Rows may differ in size, so each run of neighbours has a size of its own.
  static constexpr int64_t kNeighbours = 64;

  UsualSlack(const ArrayFile& expected, DType type) : expected_(expected), type_(type) {
    const std::vector<float> all = sizes_in(0, expected.count());
    if (all.empty()) return;
    overall_ = std::min(median_of(all), overall_);
    // Among the subnormal numbers, the last bit alone is a large share.
    least_ = std::min<double>(NumberFormat::of(type).from_bits(1).real, std::ranges::max(all) / 2);
  }

  double at(int64_t index) {
    if (const int64_t first = index - index % kNeighbours; std::exchange(first_, first) != first) {
      const std::vector<float> near = sizes_in(first, std::min(first + kNeighbours, expected_.count()));
      size_ = near.empty() ? overall_ : std::min(median_of(near), overall_);
    }
    return std::max(usual_tolerance(type_) * size_, least_);
  }

 private:
  // A few huge elements, such as a mask's, must not excuse the rest.
  static float median_of(std::vector<float> sizes) {
    const auto middle = sizes.begin() + std::ssize(sizes) / 2;
    std::ranges::nth_element(sizes, middle);
    return *middle;
  }

  std::vector<float> sizes_in(int64_t first, int64_t end) const {
    std::vector<float> sizes;
    for (int64_t index = first; is_real(type_) && index < end; ++index) {
      const auto size = static_cast<float>(std::abs(element_at(expected_.data(), type_, index)));
      if (size > 0 && std::isfinite(size)) sizes.push_back(size);
    }
    return sizes;
  }

  const ArrayFile& expected_;
  DType type_;
  float overall_ = 1;
  double least_ = 0;
  int64_t first_ = -1;  // of the neighbours whose size is known
  float size_ = 1;
};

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
  sim::DataFile file(path);
  const std::optional<sim::NpyHeader>& header = file.header();
  const int64_t size = file.data_size();
  // It is held twice, and the system would kill the process rather than refuse it.
  if (size > sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE)) throw std::bad_alloc();
  bytes_.resize(static_cast<size_t>(size));
  file.read(bytes_);

  has_shape_ = header.has_value();
  if (header) {
    const sim::NpyEncoding encoding = usable_encoding(*header, wanted.type);
    file.require_promised_size(encoding);
    bytes_ = convert(std::move(bytes_), *header, encoding, wanted.type);
  } else if (size % size_of(type_) != 0) {
    throw RequestError(fmt::format("its {} bytes are no whole number of {} elements", size, isa::text::spell(type_)));
  }
  shape_ = header && !bytes_.empty() ? header->shape : std::vector{count()};
}

void ArrayFile::copy_to(const Array& array) const { std::ranges::copy(bytes_, array.data); }

void fill_seeded(const Array& array) {
  SeededBits bits(array.name);
  const int64_t size = size_of(array.type), count = array.count();
  if (array.type < DType::F16 || array.type == DType::I4) {
    // The memory is zeroed, so the low byte is enough.
    for (int64_t index = 0; index < count; ++index) array.data[index * size] = static_cast<std::byte>(bits.next() % 8);
    return;
  }
  std::vector<float> values;
  for (int64_t first = 0; first < count; first += kChunk) {
    values.resize(static_cast<size_t>(std::min(kChunk, count - first) * (is_nibble(array.type) ? 2 : 1)));
    for (float& value : values) value = bits.next_real();
    write_seeded(array.type, values, array.data + first * size);
  }
}

sim::CheckResult compare(const Array& result, const ArrayFile& expected, std::optional<double> tolerance) {
  const double share = tolerance.value_or(usual_tolerance(result.type));
  const DType type = sim::stored_as(result.type);
  const int64_t size = size_of(type), count = result.count();
  if (count == 0) return {.detail = result.name + " has no elements to compare"};
  std::optional<UsualSlack> usual;
  if (!tolerance) usual.emplace(expected, type);
  int64_t failures = 0;
  double worst = 0;
  std::string first_failure;
  const int64_t cols = std::max<int64_t>(result.shape.empty() ? count : result.shape.back(), 1);
  sim::WrongElements wrong{result.name, reinterpret_cast<intptr_t>(result.data), size, count / cols, cols};
  for (int64_t index = 0; index < count; ++index) {
    if (std::equal(result.data + index * size, result.data + (index + 1) * size, expected.data() + index * size))
      continue;
    const long double got = element_at(result.data, type, index), wanted = element_at(expected.data(), type, index);
    if (std::isnan(got) && std::isnan(wanted)) continue;
    const auto error = static_cast<double>(std::abs(got - wanted));
    if (std::isfinite(error)) worst = std::max(worst, error);
    if (std::isfinite(error) && error <= (usual ? usual->at(index) : share) + share * std::abs(wanted)) continue;
    wrong.add({index, index + 1});
    if (failures++ == 0) {
      first_failure = fmt::format("{}[{}] is {:.9g}, and should be {:.9g}", result.name, subscript(index, result.shape),
                                  static_cast<double>(got), static_cast<double>(wanted));
    }
  }
  const std::string coverage = fmt::format("{} elements of {}, tolerance {:g}", count, result.name, share);
  if (failures == 0) return {sim::CheckStatus::Pass, worst, coverage};
  return {sim::CheckStatus::Fail,
          worst,
          fmt::format("{} ({} failures in {})", first_failure, failures, coverage),
          {std::move(wrong)}};
}

}  // namespace ascsim::runner
