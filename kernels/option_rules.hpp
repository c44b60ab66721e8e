// Rules on a kernel's options. Each throws RequestError with the rule and the nearest valid value.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "isa/machine/names.hpp"

namespace ascsim::kernels {

// Far above real use, and low enough that the kernels' 32-bit indices hold.
inline constexpr int64_t kLargestDimension = int64_t{1} << 24;

int64_t parse_integer(std::string_view option, std::string_view text);

// One of two types, in any case; "fp16" stands for f16.
isa::DType parse_type(std::string_view option, std::string_view text, isa::DType first, isa::DType second);

[[noreturn]] void refuse(std::string_view option, int64_t value, std::string_view rule, int64_t nearest);

void require_between(std::string_view option, int64_t value, int64_t least, int64_t most, std::string_view reason = {});
void require_one_of(std::string_view option, int64_t value, std::span<const int> choices, std::string_view reason = {});

// A positive multiple, up to `most`, of the value of the option `step_option`.
void require_multiple(std::string_view option, int64_t value, std::string_view step_option, int64_t step, int64_t most);

}  // namespace ascsim::kernels
