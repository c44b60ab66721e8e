// One call of a kernel, with a copy of its record.
#pragma once

#include <boost/container/small_vector.hpp>

#include "isa/machine/definition.hpp"

namespace ascsim::isa {

class Invocation {
 public:
  Invocation(const Definition& definition, const void* record, void* result);

  const Definition& definition() const { return *definition_; }
  std::span<uint64_t> words() { return {words_.data(), words_.size()}; }
  std::span<const uint64_t> words() const { return {words_.data(), words_.size()}; }
  std::span<TileOperand> tiles() { return {reinterpret_cast<TileOperand*>(words_.data()), definition_->layout.tiles}; }
  std::span<const TileOperand> tiles() const { return const_cast<Invocation*>(this)->tiles(); }

  // The pointer is taken out of the record, so that calls which differ only in it share a form.
  int64_t global() const { return global_; }
  bool bypasses_l2() const { return bypasses_l2_; }
  void* result() const { return result_; }
  bool has_scalar() const;

 private:
  std::byte* at(size_t offset) { return reinterpret_cast<std::byte*>(words_.data()) + offset; }

  const Definition* definition_;
  boost::container::small_vector<uint64_t, 48> words_;
  void* result_;
  int64_t global_ = 0;
  bool bypasses_l2_ = false;
};

}  // namespace ascsim::isa
