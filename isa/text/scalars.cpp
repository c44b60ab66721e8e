#include "isa/text/scalars.hpp"

#include <bit>
#include <charconv>
#include <cmath>

#include "ascsim/float16.hpp"
#include "isa/machine/names.hpp"

namespace ascsim::isa::text {
namespace {

template <typename Number, typename... Base>
std::optional<Number> parse_whole_text(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

NumberFormat NumberFormat::of(DType element) { return {element, static_cast<int>(8 * size_of(element))}; }

NumberFormat NumberFormat::of(const Type& type) {
  return type.kind == Type::Kind::Bool ? NumberFormat{DType::U8, 1} : of(type.element);
}

int64_t NumberFormat::as_signed(int64_t value) const { return value << (64 - bits) >> (64 - bits); }

uint64_t NumberFormat::as_unsigned(int64_t value) const {
  return static_cast<uint64_t>(value) << (64 - bits) >> (64 - bits);
}

int64_t NumberFormat::wrap(uint64_t value) const {
  const auto all = static_cast<int64_t>(value);
  return is_signed(element) ? as_signed(all) : static_cast<int64_t>(as_unsigned(all));
}

double NumberFormat::round(double value) const {
  if (element == DType::F16) return Half(value);
  if (element == DType::BF16) return BFloat16(value);
  return static_cast<float>(value);
}

uint64_t NumberFormat::to_bits(const Value& value) const {
  if (element == DType::F16) return Half(value.real).bits();
  if (element == DType::BF16) return BFloat16(value.real).bits();
  if (element == DType::F32) return std::bit_cast<uint32_t>(static_cast<float>(value.real));
  return as_unsigned(value.integer);
}

Value NumberFormat::from_bits(uint64_t stored) const {
  if (element == DType::F16) return {.real = Half::from_bits(static_cast<uint16_t>(stored))};
  if (element == DType::BF16) return {.real = BFloat16::from_bits(static_cast<uint16_t>(stored))};
  if (element == DType::F32) return {.real = std::bit_cast<float>(static_cast<uint32_t>(stored))};
  return {.integer = wrap(stored)};
}

std::optional<Value> parse_scalar(std::string_view text, NumberFormat format) {
  if (format.bits == 1 && (text == "true" || text == "false")) return Value{.integer = text == "true" ? 1 : 0};
  const bool is_negative = text.starts_with('-');
  const std::string_view digits = text.substr(is_negative ? 1 : 0);
  const bool is_hexadecimal = digits.starts_with("0x");
  if (format.is_real() && !is_hexadecimal) {
    const auto real = parse_whole_text<double>(text);
    if (!real || (std::isfinite(*real) && !std::isfinite(format.round(*real)))) return std::nullopt;
    return Value{.real = format.round(*real)};
  }
  const auto magnitude = parse_whole_text<uint64_t>(digits.substr(is_hexadecimal ? 2 : 0), is_hexadecimal ? 16 : 10);
  // An integer type has no sign of its own, so it takes either range.
  const uint64_t most = is_negative ? uint64_t{1} << (format.bits - 1) : format.as_unsigned(-1);
  if (!magnitude || *magnitude > most || (is_negative && format.is_real())) return std::nullopt;
  return format.from_bits(is_negative ? 0 - *magnitude : *magnitude);
}

}  // namespace ascsim::isa::text
