// LocalTensor, GlobalTensor, and the allocator that needs no TPipe.
#pragma once

#include "ascendc/types.hpp"
#include "ascsim/machine/scalar.hpp"
#include "ascsim/tile_address.hpp"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

// clang-format off
enum class TPosition : uint8_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, C2PIPE2GM,
  C2PIPE2LOCAL, MAX,
};
// clang-format on
using QuePosition = TPosition;
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };  // in the order of Space
enum class TBufState : uint8_t { FREE, OCCUPIED, ENQUE, DEQUE };
enum class CacheMode : uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode : uint8_t { READ = 1, WRITE, RW };

constexpr Hardware GetPhyType(TPosition position) {
  using enum Hardware;
  constexpr Hardware kPlaces[] = {GM, L1, L0A, L1, L0B, L1, BIAS, L0C, GM, UB, UB, UB, L1, L1, FIXBUF, FIXBUF, UB};
  return kPlaces[static_cast<int>(position < TPosition::MAX ? position : TPosition::MAX)];
}

using TBufHandle = uint8_t*;
using TTagType = int32_t;

// Kernels fill these in by hand, too.
struct TBuffAddr {
  uint32_t dataLen = 0;  // in bytes; 0 if it is not known
  uint32_t bufferAddr = 0;
  TBufHandle bufferHandle = nullptr;
  uint8_t logicPos = static_cast<uint8_t>(TPosition::VECCALC);
};

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t dims, const uint32_t* extents, DataFormat format = DataFormat::ND)
      : ShapeInfo(dims, extents, dims, extents, format) {}
  ShapeInfo(uint8_t dims, const uint32_t* extents, uint8_t original_dims, const uint32_t* original, DataFormat format)
      : shapeDim(dims), originalShapeDim(original_dims), dataFormat(format) {
    for (int dim = 0; dim < dims && dim < K_MAX_DIM; ++dim) shape[dim] = extents[dim];
    for (int dim = 0; dim < original_dims && dim < K_MAX_DIM; ++dim) originalShape[dim] = original[dim];
  }

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[K_MAX_DIM] = {};
  uint32_t originalShape[K_MAX_DIM] = {};
  DataFormat dataFormat = DataFormat::ND;
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t size = 1;
  for (int dim = 0; dim < info.shapeDim; ++dim) size *= info.shape[dim];
  return size;
}

}  // namespace AscendC

namespace ascsim::ascendc {

constexpr Space space_of(AscendC::TPosition position) { return static_cast<Space>(GetPhyType(position)); }

// A queue's buffers are filled on one pipe and used on another.
struct Route {
  Pipe producer = Pipe::Scalar;
  Pipe consumer = Pipe::Scalar;
};

// One of a TPipe's buffers. A tensor's handle points to it.
struct Buffer {
  uint32_t address = 0;
  uint32_t bytes = 0;
  AscendC::TPosition position = AscendC::TPosition::VECCALC;
  bool is_of_queue = false;
  AscendC::TBufState state = AscendC::TBufState::FREE;
  Route route;       // of its latest turn
  Route free_route;  // of the flag that its latest FreeTensor has set
  // These are -1 where there is none.
  int ready_id = -1;
  int free_id = -1;
  int mutex = -1;
  int taken_at_line = 0;
  int32_t tag = 0;
  Buffer* next = nullptr;  // in its queue
};

// A tensor as a record holds it. One in global memory starts at the record's `global`.
struct Tensor {
  Space space = Space::Gm;
  DType type = DType::F32;
  uint32_t address = 0;
  uint32_t end = 0;  // of its buffer, or 0 if that is not known
  bool is_of_pipe = false;
  bool is_of_queue = false;
  AscendC::TBufState state = AscendC::TBufState::FREE;
  Route route = {};
};

Tensor tensor_at(const AscendC::TBuffAddr& place, DType type);
AscendC::TBuffAddr place_further_on(const AscendC::TBuffAddr& place, uint64_t bytes);

// The scalar unit's access to one element. A reference is followed by the kernel's own code, after the syncs for it.
struct Element {
  const char* name;
  GlobalPointer global;
  Tensor tensor;
  int64_t bytes;
  ScalarOperand scalar = {};  // present for a store
  DType type = DType::U8;
  bool is_reference = false;
};

// A structure counts as bytes.
template <typename T>
consteval DType element_type() {
  if constexpr (isa::Real<T> || std::is_integral_v<T>) return isa::dtype_of<T>();
  return DType::U8;
}

// An atomic of the scalar unit. The old value goes to the result.
struct WordUpdate {
  enum class Kind : uint8_t { Add, Max, Min, Exchange, CompareAndSwap };

  const char* name;
  GlobalPointer global;
  Kind kind;
  DType type;
  ScalarOperand scalar;
  uint64_t expected = 0;
};

namespace ops {
using namespace ::ascsim::isa::ops;
extern const DefinitionOf<Element> element;
extern const DefinitionOf<WordUpdate> word_update;
}  // namespace ops

// On the cube, a tensor in UB is no memory, so its elements all lie in one spare word.
void* reference_to(const Tensor& element, int64_t bytes, Site site);

}  // namespace ascsim::ascendc

namespace AscendC {

template <typename T>
class LocalTensor {
 public:
  using PrimType = PrimT<T>;

  LocalTensor() = default;
  LocalTensor(TPosition position, uint64_t address, uint32_t count)
      : address_{static_cast<uint32_t>(ascsim_c::bytes_of<PrimType>(count)), static_cast<uint32_t>(address), nullptr,
                 static_cast<uint8_t>(position)} {}
  explicit LocalTensor(const TBuffAddr& place) : address_(place) {}

  LocalTensor operator[](uint32_t offset) const { return LocalTensor(at(offset)); }
  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(address_);
  }

  PrimType GetValue(uint32_t index, ASCSIM_HERE) const {
    PrimType value{};
    issue(ascsim_c::ops::element,
          {"GetValue", {}, element_at(index), sizeof value, {}, ascsim_c::element_type<PrimType>()}, site, &value);
    return value;
  }
  template <typename Value>
  void SetValue(uint32_t index, Value value, ASCSIM_HERE) const {
    const auto scalar = ascsim_c::scalar_of(static_cast<PrimType>(value));
    issue(ascsim_c::ops::element,
          {"SetValue", {}, element_at(index), sizeof(PrimType), scalar, ascsim_c::element_type<PrimType>()}, site);
  }
  PrimType& operator()(uint32_t index, ASCSIM_HERE) const {
    return *static_cast<PrimType*>(reference_to(element_at(index), sizeof(PrimType), site));
  }

  // In UB it is a pointer that can be followed, whose low 32 bits are the address.
  uint64_t GetPhyAddr(uint32_t offset = 0) const {
    const ascsim_c::Space space = ascsim_c::space_of(static_cast<TPosition>(address_.logicPos));
    return reinterpret_cast<uintptr_t>(ascsim_c::pointer_into<char>(space, at(offset).bufferAddr));
  }
  int32_t GetPosition() const { return address_.logicPos; }
  uint32_t GetSize() const {
    return static_cast<uint32_t>(2 * uint64_t{address_.dataLen} / ascsim_c::bytes_of<PrimType>(2));
  }
  uint32_t GetLength() const { return address_.dataLen; }
  void SetSize(uint32_t count) { address_.dataLen = static_cast<uint32_t>(ascsim_c::bytes_of<PrimType>(count)); }
  void SetBufferLen(uint32_t bytes) { address_.dataLen = bytes; }
  void SetAddr(const TBuffAddr& place) { address_ = place; }
  template <typename U>
  void SetAddrWithOffset(const LocalTensor<U>& other, uint32_t offset) {
    address_ = other[offset].address_;
  }
  TBufHandle GetBufferHandle() const { return address_.bufferHandle; }
  void SetUserTag(TTagType tag) { reinterpret_cast<ascsim_c::Buffer*>(address_.bufferHandle)->tag = tag; }
  TTagType GetUserTag() const { return reinterpret_cast<ascsim_c::Buffer*>(address_.bufferHandle)->tag; }
  void SetShapeInfo(const ShapeInfo& info) { shapeInfo_ = info; }
  ShapeInfo GetShapeInfo() const { return shapeInfo_; }

  operator ascsim_c::Tensor() const { return ascsim_c::tensor_at(address_, ascsim_c::stored_type<PrimType>()); }

  // `z = x + y` and its kin cover all of z.
  template <typename Expression>
    requires requires(const Expression& given) { given.ascsim_left; }
  void operator=(const Expression& expression) {
    expression.assign_to(*this);
  }  // NOLINT(misc-unconventional-assign-operator)

  TBuffAddr address_;
  ShapeInfo shapeInfo_;

 private:
  TBuffAddr at(uint32_t offset) const {
    return ascsim_c::place_further_on(address_, ascsim_c::bytes_of<PrimType>(offset));
  }
  ascsim_c::Tensor element_at(uint32_t index) const {
    static_assert(ascsim_c::bytes_of<PrimType>(2) > 1, "ascsim does not support access to single elements of 4 bits");
    return ascsim_c::tensor_at(at(index), ascsim_c::DType::U8);
  }
};

template <typename T>
class GlobalTensor {
 public:
  using PrimType = PrimT<T>;

  void SetGlobalBuffer(PrimType* buffer, uint64_t count = 0) {
    address_ = buffer;
    bufferSize_ = count;
  }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.SetGlobalBuffer(GetPhyAddr(offset), bufferSize_ > offset ? bufferSize_ - offset : 0);
    return rest;
  }
  template <typename U>
  GlobalTensor<U> ReinterpretCast() const {
    return {reinterpret_cast<PrimT<U>*>(address_), bufferSize_ * sizeof(PrimType) / sizeof(PrimT<U>), {}, uncached_};
  }

  PrimType GetValue(uint64_t index, ASCSIM_HERE) const {
    std::remove_const_t<PrimType> value{};
    issue(ascsim_c::ops::element,
          {"GetValue", {GetPhyAddr(index)}, {}, sizeof value, {}, ascsim_c::element_type<decltype(value)>()}, site,
          &value);
    return value;
  }
  void SetValue(uint64_t index, PrimType value, ASCSIM_HERE) const {
    issue(ascsim_c::ops::element,
          {"SetValue",
           {GetPhyAddr(index)},
           {},
           sizeof value,
           ascsim_c::scalar_of(value),
           ascsim_c::element_type<decltype(value)>()},
          site);
  }
  PrimType& operator()(uint64_t index, ASCSIM_HERE) const {
    issue(ascsim_c::ops::element, {"operator()", {GetPhyAddr(index)}, {}, sizeof(PrimType), {}, {}, true}, site);
    return *GetPhyAddr(index);
  }

  PrimType* GetPhyAddr(uint64_t offset = 0) const {
    return reinterpret_cast<PrimType*>(reinterpret_cast<uintptr_t>(address_) + ascsim_c::bytes_of<PrimType>(offset));
  }
  uint64_t GetSize() const { return bufferSize_; }
  void SetShapeInfo(const ShapeInfo& info) { shapeInfo_ = info; }
  ShapeInfo GetShapeInfo() const { return shapeInfo_; }

  // Of the hints, only the one that goes past L2 changes anything here.
  template <CacheRwMode Accesses = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    constexpr auto kBits = static_cast<int>(Accesses);
    uncached_ = mode == CacheMode::CACHE_MODE_DISABLE ? uncached_ | kBits : uncached_ & ~kBits;
  }

  operator ascsim_c::Tensor() const { return {.type = ascsim_c::stored_type<PrimType>()}; }
  ascsim_c::GlobalPointer ascsim_pointer(CacheRwMode access) const {
    const bool is_uncached = (uncached_ & static_cast<int>(access)) != 0;
    return {
        reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(address_) | (is_uncached ? ascsim_c::kUncachedOffset : 0))};
  }

  PrimType* address_ = nullptr;
  uint64_t bufferSize_ = 0;
  ShapeInfo shapeInfo_ = {};
  int uncached_ = 0;
};

template <Hardware Where = Hardware::UB>
class LocalMemAllocator {
  static constexpr TPosition kPositions[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                             TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
  static constexpr TPosition kPosition = kPositions[static_cast<int>(Where)];

 public:
  uint32_t GetCurAddr() const { return next_; }

  template <TPosition Position, typename T>
  LocalTensor<T> Alloc(uint32_t count) {
    static_assert(GetPhyType(Position) == Where, "that position is not in this allocator's buffer");
    const LocalTensor<T> tensor(Position, next_, count);
    next_ += AlignUp(tensor.GetLength(), ONE_BLK_SIZE);
    return tensor;
  }
  template <TPosition Position, typename T, uint32_t Count>
  LocalTensor<T> Alloc() {
    return Alloc<Position, T>(Count);
  }
  template <typename T, uint32_t Count>
  LocalTensor<T> Alloc() {
    return Alloc<kPosition, T>(Count);
  }
  template <typename T>
  LocalTensor<T> Alloc(uint32_t count) {
    return Alloc<kPosition, T>(count);
  }

 private:
  uint32_t next_ = ascsim_c::core_registers.globals.array_bytes[static_cast<int>(Where)];
};

}  // namespace AscendC
