// Facts about the enumerations of the vocabulary, and their names as users know them.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "ascsim/sync.hpp"

namespace ascsim::isa {

template <typename Enum>
constexpr size_t index_of(Enum value) {
  return static_cast<size_t>(value);
}

inline constexpr std::array<Pipe, kPipeCount> kPipes = {Pipe::Cube, Pipe::Vector, Pipe::Scalar, Pipe::Mte1,
                                                        Pipe::Mte2, Pipe::Mte3,   Pipe::Fix};

constexpr int64_t size_of(DType type) {
  constexpr std::array<int64_t, 11> kSizes = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4};
  return type > DType::F32 ? 1 : kSizes[index_of(type)];
}

constexpr bool is_nibble(DType type) { return type == DType::I4 || type == DType::F4E2M1 || type == DType::F4E1M2; }
constexpr int64_t element_bits(DType type) { return is_nibble(type) ? 4 : 8 * size_of(type); }

constexpr bool is_real(DType type) { return type >= DType::F16 && type <= DType::F32; }
constexpr bool is_signed(DType type) { return type >= DType::F16 || index_of(type) % 2 == 0; }

constexpr bool has_pipe(CoreKind core, Pipe pipe) {
  const bool cube_only = pipe == Pipe::Cube || pipe == Pipe::Mte1 || pipe == Pipe::Fix;
  return core == CoreKind::Cube ? pipe != Pipe::Vector : !cube_only;
}

constexpr bool has_buffer(CoreKind core, Space space) {
  return space == Space::Gm || (space == Space::Ub || space == Space::Results) == (core == CoreKind::Vector);
}

std::string_view name_of(DType type);     // "f16"
std::string_view name_of(Space space);    // "L0C"
std::string_view name_of(Pipe pipe);      // "fixpipe"
std::string_view name_of(CoreKind kind);  // "cube"
std::string_view cce_name_of(Pipe pipe);  // "PIPE_FIX"

constexpr std::string_view name_of(Via via) {
  constexpr std::array<std::string_view, 9> kNames = {"",           "",      "AllocTensor", "EnQue", "DeQue",
                                                      "FreeTensor", "TPipe", "SyncAll",     "Matmul"};
  return kNames[index_of(via)];
}

// The barrier, or the pair of flags, that orders two pipes.
std::string spell_order(Pipe from, Pipe to, bool in_ascend_c = false);

// The pipe that a pipe_t names; nothing for PIPE_ALL and for numbers that name none.
std::optional<Pipe> pipe_from_cce(int pipe);
int cce_number_of(Pipe pipe);
bool is_all_pipes(int pipe);

// The call as the kernel wrote it, such as "wait_flag(PIPE_MTE2, PIPE_V, 0)".
std::string describe(const Sync& sync);

}  // namespace ascsim::isa
