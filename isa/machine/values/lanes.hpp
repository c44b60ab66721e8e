// Elements of any type as wide lanes, float for reals and int64_t for integers, so that an operation is written once.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "isa/machine/names.hpp"
#include "isa/machine/simd/simd.hpp"

namespace ascsim::isa {

using simd::Binary;

// Writing rounds reals to nearest even, and keeps the low bits of integers.
inline void read_lanes(DType type, const std::byte* from, std::span<float> to) { simd::widen(type, from, to); }
inline void write_lanes(DType type, std::span<const float> from, std::byte* to) { simd::narrow(type, from, to); }
void read_lanes(DType type, const std::byte* from, std::span<int64_t> to);
void write_lanes(DType type, std::span<const int64_t> from, std::byte* to);

using simd::apply;
using simd::fold_pairs;
void apply(Binary operation, const int64_t* a, const int64_t* b, std::span<int64_t> out);
void fold_pairs(Binary operation, const int64_t* in, std::span<int64_t> out);

// Calls `body` with a value of the lane type that suits `type`.
template <typename Body>
void with_lane_type(DType type, Body&& body) {
  is_real(type) ? body(float{}) : body(int64_t{});
}

template <typename Lane>
Lane read_lane(DType type, const void* from) {
  Lane value{};
  read_lanes(type, static_cast<const std::byte*>(from), std::span(&value, 1));
  return value;
}

// Rounds intermediate results as the hardware does when it stores them.
template <typename Lane>
void round_lanes(DType type, std::span<Lane> lanes) {
  if (type == DType::F32) return;
  std::vector<std::byte> stored(lanes.size() * static_cast<size_t>(size_of(type)));
  write_lanes(type, lanes, stored.data());
  read_lanes(type, stored.data(), lanes);
}

template <typename Lane>
std::vector<Lane> make_lanes(int64_t count, Lane value = {}) {
  return std::vector<Lane>(static_cast<size_t>(count), value);
}

// Writes `count` copies of the element whose bits are given.
void fill_elements(DType type, uint64_t bits, std::byte* to, int64_t count);

void copy_bytes(const std::byte* from, std::byte* to, int64_t count);

}  // namespace ascsim::isa
