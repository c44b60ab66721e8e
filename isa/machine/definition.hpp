// The meaning of a call: the machine instructions that it becomes.
#pragma once

#include <optional>

#include "ascsim/definition.hpp"
#include "ascsim/tile_operand.hpp"
#include "isa/machine/lowering.hpp"

namespace ascsim::isa {

struct Signature;

// Where the simulator finds what it needs in a record of some type.
struct RecordLayout {
  size_t bytes = 0;
  size_t tiles = 0;
  std::optional<size_t> global;  // the offset of the pointer
  std::optional<size_t> scalar;  // the offset of the ScalarOperand
  // Equal records must have equal bytes.
  void (*copy_without_padding)(const void* from, void* to) = nullptr;
};

struct Definition {
  std::string_view name;  // empty for an intrinsic, which is named after its machine instruction
  const Signature* signature = nullptr;
  RecordLayout layout;
  // Throws OperandError where the call cannot run.
  std::function<void(Lowering&, const void* record)> lower;
};

// Every call that reaches a pipe or a register. One with several forms may have a definition for each.
const std::vector<const Definition*>& definitions();
const Definition* add_definition(Definition definition);

template <typename Record, typename... Tiles>
constexpr size_t count_leading_tiles() {
  if constexpr (requires { Record{Tiles{}..., TileOperand{}}; })
    return count_leading_tiles<Record, Tiles..., TileOperand>();
  return sizeof...(Tiles);
}

template <typename Record>
RecordLayout layout_of_record() {
  static_assert(std::is_trivially_copyable_v<Record> && alignof(Record) <= alignof(uint64_t));
  RecordLayout layout{sizeof(Record), count_leading_tiles<Record>()};
  if constexpr (requires(Record record) { record.global.data; }) layout.global = offsetof(Record, global.data);
  if constexpr (requires(Record record) { record.scalar.is_present; }) layout.scalar = offsetof(Record, scalar);
  layout.copy_without_padding = [](const void* from, void* to) {
    __builtin_memcpy(to, from, sizeof(Record));
#if __has_builtin(__builtin_clear_padding)  // without it, a call is only lowered more often
    // Outside a union, g++ 12 also clears members of a record that has an array of structs.
    union Whole {
      Record record;
    };
    __builtin_clear_padding(static_cast<Whole*>(to));
#endif
  };
  return layout;
}

// `lower` is called as lower(Lowering&, const Record&). The record's `global.data` is null then, and addresses in
// global memory count from it.
template <typename Record, typename Lower>
DefinitionOf<Record> define(std::string_view name, Lower lower, const Signature* signature = nullptr) {
  const auto lower_untyped = [lower = std::move(lower)](Lowering& out, const void* record) {
    lower(out, *static_cast<const Record*>(record));
  };
  return {add_definition({name, signature, layout_of_record<Record>(), lower_untyped})};
}

// For the intrinsics that are one machine record.
template <typename Record>
DefinitionOf<Record> define_intrinsic() {
  return define<Record>({}, [](Lowering& out, const Record& record) { emit(out, record); });
}

}  // namespace ascsim::isa
