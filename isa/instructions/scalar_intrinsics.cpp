// The scalar unit's fences, and its accesses to memory by address: through its cache, or past it.
#include "ascsim/scalar_intrinsics.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>

#include "isa/plain_access.hpp"
#include "isa/values/lanes.hpp"

namespace ascsim::isa {
namespace {

std::byte* word_of(const Instruction& instruction) {
  return static_cast<std::byte*>(const_cast<void*>(instruction.global.data));
}

Plan plan_fence(const Instruction& /*instruction*/, Architecture /*architecture*/) {
  return {Pipe::Scalar, {}, ScalarWork{.route = ScalarRoute::Fence}};
}

// It is charged the round trip that fetches the line again.
Plan plan_flush(const Instruction& instruction, Architecture /*architecture*/) {
  const ScalarRoute route =
      instruction.scalar_bits == ENTIRE_DATA_CACHE ? ScalarRoute::FlushAll : ScalarRoute::FlushLine;
  return {Pipe::Scalar, {}, ScalarWork{.waits_for_l2 = true, .route = route}};
}

template <Access Kind>
Plan plan_word(const Instruction& instruction, Architecture /*architecture*/) {
  const int64_t size = size_of(instruction.global.type);
  const Region word{Space::Gm, Kind, size, reinterpret_cast<intptr_t>(instruction.global.data), size};
  return {
      Pipe::Scalar,
      {word},
      ScalarWork{.waits_for_l2 = Kind != Access::Write, .route = ScalarRoute::Word, .may_poll = Kind != Access::Write}};
}

Plan plan_plain(const Instruction& instruction, Architecture /*architecture*/) {
  constexpr int64_t kRegisterBytes = 8;
  const auto plain = instruction.settings.as<PlainAccess>();
  const Region bytes{plain.space, plain.access, std::min(plain.alignment, kRegisterBytes),
                     static_cast<int64_t>(plain.address), plain.bytes};
  return {Pipe::Scalar,
          {bytes},
          ScalarWork{.memory_accesses = ceil_div(plain.bytes, kRegisterBytes),
                     .route = plain.space == Space::Gm ? ScalarRoute::Cache : ScalarRoute::Direct,
                     .may_poll = plain.is_volatile}};
}

void change_no_value(const Instruction& /*instruction*/, const CoreMemory& /*memory*/) {}

void read_word(const Instruction& instruction, const CoreMemory& /*memory*/) {
  copy_bytes(word_of(instruction), static_cast<std::byte*>(instruction.scalar_result),
             size_of(instruction.global.type));
}

void write_word(const Instruction& instruction, const CoreMemory& /*memory*/) {
  fill_elements(instruction.global.type, instruction.scalar_bits, word_of(instruction), 1);
}

void add_to_word(const Instruction& instruction, const CoreMemory& memory) {
  read_word(instruction, memory);
  const uint32_t sum = *static_cast<const uint32_t*>(instruction.scalar_result) + uint32_t(instruction.scalar_bits);
  fill_elements(DType::U32, sum, word_of(instruction), 1);
}

}  // namespace

void print_from_device(const char* format, ...) {
  va_list values;
  va_start(values, format);
  std::vprintf(format, values);  // NOLINT(clang-analyzer-valist.Uninitialized): started above
  va_end(values);
  std::fflush(stdout);
}

namespace ops {
const Definition dsb{"dsb", plan_fence, change_no_value};
const Definition dcci{"dcci", plan_flush, change_no_value};
const Definition ld_dev{"ld_dev", plan_word<Access::Read>, read_word};
const Definition st_dev{"st_dev", plan_word<Access::Write>, write_word};
const Definition scalar_load{"load", plan_plain, change_no_value};
const Definition scalar_store{"store", plan_plain, change_no_value};
const Definition fetch_add{"SYNCALL", plan_word<Access::Update>, add_to_word};
}  // namespace ops

}  // namespace ascsim::isa
