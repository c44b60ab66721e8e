#include "sim/files/npy_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "isa/errors.hpp"

namespace ascsim::sim {
namespace {

constexpr size_t kLargestHeader = 1 << 16;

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

}  // namespace

NpyHeader read_npy_header(std::istream& file) {
  const int version = static_cast<unsigned char>(read_exactly(file, 2)[0]);
  if (version < 1 || version > 3)
    throw RequestError(fmt::format("it is .npy version {}, and ascsim reads 1 to 3", version));
  size_t length = 0, shift = 0;
  for (const char byte : read_exactly(file, version == 1 ? 2 : 4)) {
    length |= size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }

  const std::string text = length <= kLargestHeader ? python_to_json(read_exactly(file, length)) : "";
  auto json = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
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

std::string format_npy_header(const NpyHeader& header) {
  std::string literal = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}{}), }}", header.descr,
                                    header.fortran_order ? "True" : "False", fmt::join(header.shape, ", "),
                                    header.shape.size() == 1 ? "," : "");
  constexpr size_t kPreamble = kNpyMagic.size() + 4, kAlignment = 64;
  literal.append(kAlignment - 1 - (kPreamble + literal.size()) % kAlignment, ' ').push_back('\n');
  const char lengths[] = {1, 0, static_cast<char>(literal.size() & 0xff), static_cast<char>(literal.size() >> 8)};
  return std::string(kNpyMagic).append(lengths, sizeof lengths) + literal;
}

}  // namespace ascsim::sim
