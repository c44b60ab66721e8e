// What a dry run on the host learns about the memory behind a kernel's pointers.
#pragma once

#include <span>
#include <vector>

#include "ascsim/tile_operand.hpp"

namespace ascsim::isa::text {

struct PointerUse {
  int64_t viewed_bytes = 0;    // to the end of the furthest view or scalar
  int64_t reached_bytes = 0;   // to the end of the furthest transfer that is sure to happen
  std::vector<int64_t> shape;  // of the furthest view, if that is dense and starts at the pointer
  bool is_read_by_scalar = false;
};

class Survey {
 public:
  explicit Survey(size_t parameters) : uses_(parameters) {}

  // What stands for a parameter's pointer. It is never followed.
  static const void* pointer(size_t parameter);

  void begin_block();
  bool may_go_on();
  bool is_exhausted() const;

  void note_view(const GlobalOperand& view, size_t rank);
  void note_transfer(const GlobalOperand& view);
  void note_bytes(const void* first, int64_t bytes, bool is_scalar_read);
  // Data has been read, which a dry run cannot know.
  void start_guessing() { is_guessing_ = true; }
  bool is_guessing() const { return is_guessing_; }

  const std::vector<PointerUse>& uses() const { return uses_; }

 private:
  // Null if the address has left every pointer's range.
  PointerUse* use_at(const void* address, int64_t& offset);

  std::vector<PointerUse> uses_;
  int64_t steps_ = 0;
  int64_t block_steps_ = 0;
  bool is_guessing_ = false;
};

// From a view's first byte to the end of its last.
int64_t span_bytes(const GlobalOperand& view);

}  // namespace ascsim::isa::text
