// What an operator project's build would generate for its kernel.
#pragma once

#include "ascendc/core.hpp"
#include "ascendc/tensor.hpp"

namespace ascsim::ascendc {

// The scalar unit reads it from global memory.
template <typename Tiling>
Tiling read_tiling(const void* data) {
  return *static_cast<const Tiling*>(data);
}

template <typename Key>
constexpr bool is_tiling_key(Key /*key*/) {
  static_assert(sizeof(Key) == 0,
                "TILING_KEY_IS needs the key that the host's tiling chose; compile with -DTILING_KEY_VAR=KEY");
  return false;
}

}  // namespace ascsim::ascendc

// A tiling that is known when the kernel is compiled.
template <typename Tiling>
constexpr Tiling convert_from_bytes(const uint8_t* first) {
  struct {
    uint8_t bytes[sizeof(Tiling)];
  } copy = {};
  for (uint8_t& byte : copy.bytes) byte = *first++;
  return __builtin_bit_cast(Tiling, copy);
}

// It may also stand at the top of a file, for a kernel whose struct is defined on the host's side.
#define REGISTER_TILING_DEFAULT(type) using TypeFromRegisterTilingDefault [[maybe_unused]] = type
#define REGISTER_TILING_FOR_TILINGKEY(condition, type) static_assert(sizeof(type) != 0)
#define REGISTER_NONE_TILING static_assert(true)
#define GET_TILING_DATA_WITH_STRUCT(type, name, data) type name = ::ascsim::ascendc::read_tiling<type>(data)
#define GET_TILING_DATA(name, data) GET_TILING_DATA_WITH_STRUCT(TypeFromRegisterTilingDefault, name, data)
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GET_TILING_DATA_MEMBER(type, member, name, data) auto name = reinterpret_cast<const type*>(data)->member
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, data) type* name = reinterpret_cast<type*>(data)
// NOLINTEND(bugprone-macro-parentheses)

#ifdef TILING_KEY_VAR
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
// The driver reads the type from the kernel's text, where the key is still to be compared.
#define KERNEL_TASK_TYPE(key, type) static_assert(sizeof(::KernelMetaType{type}) != 0 || (TILING_KEY_VAR) == (key))
#else
#define TILING_KEY_IS(key) ::ascsim::ascendc::is_tiling_key(key)
#define KERNEL_TASK_TYPE(key, type) static_assert(!::ascsim::ascendc::is_tiling_key(key))
#endif

namespace AscendC {

template <typename T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() const { return dims_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t dim) const { return shape_[dim]; }
  T* GetDataPtr() const { return data_; }
  GlobalTensor<T> GetDataObj() const {
    uint64_t count = 1;
    for (uint32_t dim = 0; dim < dims_; ++dim) count *= shape_[dim];
    return {data_, count};
  }

 private:
  friend class ListTensorDesc;

  uint64_t* shape_ = nullptr;
  uint64_t dims_ = 0;
  uint64_t index_ = 0;
  T* data_ = nullptr;
};

// A list of tensors in 64-bit words: the byte offset of its pointers; then for each tensor a word of its rank and its
// number, and its extents; then the pointers. The first tensor may have the count in place of its number.
class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* data, uint32_t /*bytes*/ = 0, uint32_t /*count*/ = 0) { Init(data); }

  void Init(void* data, uint32_t /*bytes*/ = 0, uint32_t /*count*/ = 0) {
    const auto* words = static_cast<const uint64_t*>(data);
    shapes_ = words + 1;
    pointers_ = reinterpret_cast<const uint64_t*>(static_cast<const uint8_t*>(data) + words[0]);
    const uint64_t head = shapes_[0];
    dims_ = static_cast<uint32_t>(head);
    count_ = static_cast<uint32_t>(head >> 32 != 0 ? head >> 32 : (*(pointers_ - words_of_shape()) >> 32) + 1);
  }

  uint32_t GetSize() const { return count_; }

  template <typename T>
  T* GetDataPtr(uint32_t index) const {
    return reinterpret_cast<T*>(pointers_[index]);
  }

  template <typename T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
    desc.dims_ = dims_;
    desc.index_ = index;
    desc.data_ = GetDataPtr<T>(index);
    for (uint32_t dim = 0; dim < dims_; ++dim) desc.shape_[dim] = shapes_[index * words_of_shape() + 1 + dim];
  }

 private:
  size_t words_of_shape() const { return dims_ == 0 ? 2 : dims_ + size_t{1}; }

  const uint64_t* shapes_ = nullptr;
  const uint64_t* pointers_ = nullptr;
  uint32_t dims_ = 0;
  uint32_t count_ = 0;
};

}  // namespace AscendC
