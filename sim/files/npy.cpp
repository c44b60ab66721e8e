#include "sim/files/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>

#include "isa/errors.hpp"
#include "isa/machine/simd/simd.hpp"
#include "isa/spelling.hpp"
#include "sim/files/output_file.hpp"

namespace ascsim::sim {
namespace {

using isa::DType;

constexpr size_t kLargestHeader = 1 << 16;
// NumPy's names, by DType. ml_dtypes saves bf16 as opaque pairs of bytes.
constexpr std::string_view kNpyTypes[] = {"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "V2", "f4"};

std::string read_exactly(std::istream& file, size_t count) {
  std::string bytes(count, '\0');
  if (!file.read(bytes.data(), std::ssize(bytes))) throw RequestError("its header is cut short; save it again");
  return bytes;
}

// The header is a Python literal of strings, booleans and a tuple, which a few substitutions make JSON.
std::string python_to_json(std::string_view literal) {
  std::string json;
  bool in_string = false;
  for (const char c : literal) {
    if (c == '\'' || c == '"') {
      in_string = !in_string;
      json += '"';
    } else if (in_string) {
      json += c;
    } else if (c == ')' || c == '}') {
      if (json.ends_with(',')) json.pop_back();
      json += c == ')' ? ']' : '}';
    } else if (c > ' ' && c != 'L') {  // Python 2 marked long integers with L
      json += c == '(' ? '[' : c == 'T' ? 't' : c == 'F' ? 'f' : c;
    }
  }
  return json;
}

// From just after the magic to the start of the data.
NpyHeader read_header(std::istream& file) {
  const int version = static_cast<unsigned char>(read_exactly(file, 2)[0]);
  if (version < 1 || version > 3)
    throw RequestError(fmt::format("it is .npy version {}, and ascsim reads 1 to 3", version));
  size_t length = 0, shift = 0;
  for (const char byte : read_exactly(file, version == 1 ? 2 : 4)) {
    length |= size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  if (length > kLargestHeader) {
    throw RequestError(
        fmt::format("its header is larger than {} KiB; save a plain array with numpy.save", kLargestHeader >> 10));
  }

  auto json = nlohmann::json::parse(python_to_json(read_exactly(file, length)), nullptr, /*allow_exceptions=*/false);
  const auto is_extent = [](const nlohmann::json& extent) {
    return extent.is_number_unsigned() && extent.get<int64_t>() >= 0;
  };
  if (json.is_object() && json["descr"].is_array())
    throw RequestError("it holds records; save a plain array of floats");
  if (!json.is_object() || !json["descr"].is_string() || !json["fortran_order"].is_boolean() ||
      !json["shape"].is_array() || !std::all_of(json["shape"].begin(), json["shape"].end(), is_extent)) {
    throw RequestError("its header is damaged; save it again with numpy.save");
  }
  return {json["descr"].get<std::string>(), json["fortran_order"].get<bool>(),
          json["shape"].get<std::vector<int64_t>>()};
}

std::string format_header(DType type, const std::vector<int64_t>& shape) {
  std::string literal =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}", size_of(type) == 1 ? '|' : '<',
                  kNpyTypes[isa::index_of(type)], fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  constexpr size_t kPreamble = kNpyMagic.size() + 4, kAlignment = 64;
  literal.append(kAlignment - 1 - (kPreamble + literal.size()) % kAlignment, ' ').push_back('\n');
  const char lengths[] = {1, 0, static_cast<char>(literal.size() & 0xff), static_cast<char>(literal.size() >> 8)};
  return std::string(kNpyMagic).append(lengths, sizeof lengths) + literal;
}

}  // namespace

std::optional<NpyEncoding> encoding_of(std::string_view descr, DType wanted) {
  const bool is_big_endian = descr.starts_with('>');
  const std::string_view name = descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
  if (name == "f8" && wanted <= DType::F32) return NpyEncoding{std::nullopt, is_big_endian};
  if (name == "b1" || (wanted > DType::F32 && (name == "V1" || name == "i1" || name == "u1")))
    return NpyEncoding{DType::U8};
  // bf16 is commonly saved as its bit patterns.
  if (name == "u2" && wanted == DType::BF16) return NpyEncoding{wanted, is_big_endian};
  const auto* found = std::ranges::find(kNpyTypes, name);
  if (found == std::end(kNpyTypes) || wanted > DType::F32) return std::nullopt;
  return NpyEncoding{static_cast<DType>(found - std::begin(kNpyTypes)), is_big_endian};
}

DataFile::DataFile(const std::filesystem::path& path) {
  std::error_code error;
  const auto size = static_cast<int64_t>(std::filesystem::file_size(path, error));
  if (error) throw RequestError(error == std::errc::not_supported ? "it is not a regular file" : error.message());
  stream_.open(path, std::ios::binary);
  if (!stream_) throw RequestError(std::strerror(errno));

  std::string magic(kNpyMagic.size(), '\0');
  stream_.read(magic.data(), std::ssize(magic));
  const std::string extension = lower_case(path.extension().string());
  if (magic == kNpyMagic) {
    header_ = read_header(stream_);
  } else if (extension == ".npy" || extension == ".npz") {
    throw RequestError("it is not a .npy file; save one array with numpy.save");
  } else {
    stream_.clear();
    stream_.seekg(0);
  }
  data_size_ = size - stream_.tellg();
}

void DataFile::require_promised_size(const NpyEncoding& encoding) const {
  // A real, as the extents may be anything.
  auto promised = static_cast<double>(encoding.size());
  for (const int64_t extent : header_->shape) promised *= static_cast<double>(extent);
  if (promised == static_cast<double>(data_size_)) return;
  throw RequestError(
      fmt::format("it has {} bytes of data, but its header promises {}; save it again", data_size_, promised));
}

void DataFile::read(std::span<std::byte> bytes) {
  if (!stream_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
    throw RequestError("it could not be read to its end");
}

void write_npy(const std::filesystem::path& path, DType type, const std::vector<int64_t>& shape,
               const std::byte* data) {
  constexpr int64_t kChunk = 4096;
  const int64_t count = std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>());
  const bool is_widened = type == DType::BF16;
  OutputFile file(path);
  file.write(format_header(is_widened ? DType::F32 : stored_as(type), shape));
  if (!is_widened) file.write({reinterpret_cast<const char*>(data), static_cast<size_t>(count * size_of(type))});
  std::vector<float> values;
  for (int64_t first = 0; is_widened && first < count; first += kChunk) {
    values.resize(static_cast<size_t>(std::min(kChunk, count - first)));
    isa::simd::widen(type, data + first * size_of(type), values);
    file.write({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  }
  file.commit();
}

}  // namespace ascsim::sim
