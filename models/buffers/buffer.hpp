// A buffer of a core. L0A, L0B and the small tables are just this, as each has one writer and one reader that never
// get in each other's way.
#pragma once

#include "models/buffers/mapping.hpp"
#include "models/chips/chip_spec.hpp"
#include "models/clock.hpp"

namespace ascsim::models {

// Values are computed apart from time, through a direct pointer.
class StorageIf : public virtual sc_core::sc_interface {
 public:
  virtual isa::Space space() const = 0;
  // Zeroed at first, and kept from one launch to the next. Null if the chip has no such buffer.
  virtual std::byte* bytes() = 0;
};

class Buffer : public sc_core::sc_module, public StorageIf {
 public:
  Buffer(const sc_core::sc_module_name& name, const ChipSpec& chip, isa::Space space)
      : sc_module(name), chip_(chip), space_(space) {}

  // Frees the bytes, as another chip's buffer may have another size.
  void release() { bytes_.reset(); }
  virtual void begin_launch() {}

  isa::Space space() const final { return space_; }
  std::byte* bytes() final {
    if (!bytes_ && capacity() > Bytes(0))
      bytes_ = space_ == isa::Space::Ub ? map_memory_at_4gib_boundary(capacity()) : map_memory(capacity());
    return bytes_.get();
  }

 protected:
  Bytes capacity() const { return chip_.capacity[isa::index_of(space_)]; }

  const ChipSpec& chip_;

 private:
  isa::Space space_;
  Mapping bytes_;
};

}  // namespace ascsim::models
