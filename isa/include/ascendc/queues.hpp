// TPipe, which lays out the buffers and hands out event ids, and the queues that turn a buffer's turns into syncs.
#pragma once

#include "ascendc/core.hpp"
#include "ascendc/pipe_state.hpp"
#include "ascendc/sync.hpp"

namespace AscendC {

struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

// `Hints` only lets the vendor's library do its bookkeeping faster.
template <TPosition From, TPosition To, int32_t Depth, auto Hints = 0>
class TQueBind {
 public:
  static constexpr TPosition kBufferPosition = GetPhyType(To) == Hardware::GM ? From : To;

  template <typename T>
  LocalTensor<T> AllocTensor(ASCSIM_HERE) {
    return LocalTensor<T>(place_of(ascsim_queue.allocate(site)));
  }
  template <typename T>
  void AllocTensor(LocalTensor<T>& tensor, ASCSIM_HERE) {
    tensor = AllocTensor<T>(site);
  }

  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor, ASCSIM_HERE) {
    return ascsim_queue.enqueue(tensor.address_, nullptr, site), true;
  }
  template <TPosition OwnFrom, TPosition OwnTo, typename T>
  bool EnQue(const LocalTensor<T>& tensor, ASCSIM_HERE) {
    const ascsim_c::Route route = ascsim_c::route_between(OwnFrom, OwnTo);
    return ascsim_queue.enqueue(tensor.address_, &route, site), true;
  }

  template <typename T>
  LocalTensor<T> DeQue(ASCSIM_HERE) {
    return LocalTensor<T>(place_of(ascsim_queue.dequeue(site)));
  }
  template <TPosition OwnFrom, TPosition OwnTo, typename T>
  LocalTensor<T> DeQue(ASCSIM_HERE) {
    return DeQue<T>(site);
  }
  template <typename T>
  void DeQue(LocalTensor<T>& tensor, ASCSIM_HERE) {
    ascsim_c::Queue::dequeue(tensor.address_, site);
  }

  template <typename T>
  void FreeTensor(const LocalTensor<T>& tensor, ASCSIM_HERE) {
    ascsim_queue.free(tensor.address_, site);
  }
  void FreeAllEvent(ASCSIM_HERE) { ascsim_queue.wait_for_frees(site); }

  bool VacantInQue() const { return ascsim_queue.waiting() < Depth; }
  bool HasTensorInQue() const { return ascsim_queue.waiting() > 0; }
  int32_t GetTensorCountInQue() const { return ascsim_queue.waiting(); }
  bool HasIdleBuffer() const { return ascsim_queue.has_free_buffer(); }
  template <typename T>
  TBufState GetState(const LocalTensor<T>& tensor) const {
    return ascsim_c::Tensor(tensor).state;
  }

  // A pool of the kernel's own gives the buffers: first where their records are, and then each one's bytes.
  void InitStartBufHandle(TBufHandle /*first*/, uint8_t count, uint32_t /*bytes*/) { ascsim_promised = count; }
  template <typename Pool>
  void InitBufHandle(Pool* /*pool*/, uint32_t index, TBufHandle first, uint32_t address, uint32_t bytes, ASCSIM_HERE) {
    auto* buffers = reinterpret_cast<ascsim_c::Buffer*>(first);
    buffers[index] = {address, bytes, kBufferPosition};
    if (index + 1 == ascsim_promised) ascsim_queue.give(buffers, ascsim_promised, site);
  }

  uint32_t ascsim_promised = 0;
  ascsim_c::Queue ascsim_queue{ascsim_c::route_between(From, To), Depth};
};

template <TPosition Position, int32_t Depth, auto Hints = 0>
class TQue : public TQueBind<ascsim_c::source_of_queue(Position), ascsim_c::target_of_queue(Position), Depth, Hints> {};

template <TPosition From, int32_t Depth = 1, auto Hints = 0>
using TSCM = TQueBind<From, TPosition::TSCM, Depth, Hints>;

template <TPosition Position = TPosition::LCM>
class TBuf {
 public:
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t bytes_before, ASCSIM_HERE) const {
    return LocalTensor<T>(part_of(ascsim_buffer, bytes_before, ascsim_c::bytes_of<PrimT<T>>(count), site));
  }
  template <typename T>
  LocalTensor<T> Get(uint32_t count, ASCSIM_HERE) const {
    return GetWithOffset<T>(count, 0, site);
  }
  template <typename T>
  LocalTensor<T> Get(ASCSIM_HERE) const {
    return LocalTensor<T>(part_of(ascsim_buffer, 0, ascsim_buffer == nullptr ? 0 : ascsim_buffer->bytes, site));
  }

  // It can stand in for a queue, and then orders nothing.
  template <typename T>
  LocalTensor<T> AllocTensor(ASCSIM_HERE) const {
    return Get<T>(site);
  }
  template <typename T>
  LocalTensor<T> DeQue(ASCSIM_HERE) const {
    return Get<T>(site);
  }
  template <typename T>
  void EnQue(const LocalTensor<T>& /*tensor*/) const {}
  template <typename T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

  void InitStartBufHandle(TBufHandle first, uint8_t /*count*/, uint32_t /*bytes*/) {
    ascsim_buffer = reinterpret_cast<ascsim_c::Buffer*>(first);
  }
  template <typename Pool>
  void InitBufHandle(Pool* /*pool*/, uint32_t /*index*/, TBufHandle /*first*/, uint32_t address, uint32_t bytes) {
    *ascsim_buffer = {address, bytes, Position};
  }

  ascsim_c::Buffer* ascsim_buffer = nullptr;
};

}  // namespace AscendC

namespace ascsim::ascendc {

// What a TPipe and a pool share.
template <typename Owner>
class BufferSource {
 public:
  template <typename Que>
  bool InitBuffer(Que& queue, Field count, uint32_t bytes, ASCSIM_HERE) {
    queue.ascsim_queue.give(arena().add(Que::kBufferPosition, count, bytes, site), count, site);
    return true;
  }
  template <AscendC::TPosition Position>
  bool InitBuffer(AscendC::TBuf<Position>& buffer, uint32_t bytes, ASCSIM_HERE) {
    buffer.ascsim_buffer = arena().add(Position, 1, bytes, site);
    return true;
  }
  template <typename Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, ASCSIM_HERE) {
    pool.arena.open(space_of(Pool::poolPos), arena().reserve(Pool::poolPos, bytes, site), bytes);
    return true;
  }
  template <typename Pool, typename Other>
    requires requires { Other::poolPos; }
  bool InitBufPool(Pool& pool, uint32_t bytes, Other& shared) {
    pool.arena.open(space_of(Pool::poolPos), shared.arena.first(space_of(Other::poolPos)), bytes);
    return true;
  }

 private:
  friend Owner;
  BufferSource() = default;

  Arena& arena() { return static_cast<Owner*>(this)->arena; }
};

}  // namespace ascsim::ascendc

namespace AscendC {

template <TPosition Position, uint32_t MostBuffers = 4>
class TBufPool : public ascsim_c::BufferSource<TBufPool<Position, MostBuffers>> {
 public:
  static constexpr TPosition poolPos = Position;

  TBufPool(ASCSIM_HERE) : made_at_(site) {}
  TBufPool(const TBufPool&) = delete;
  TBufPool& operator=(const TBufPool&) = delete;
  ~TBufPool() { Reset(made_at_); }

  void Reset(ASCSIM_HERE) { arena.clear(site); }

  ascsim_c::Arena arena;

 private:
  ascsim_c::Site made_at_;
};

class TPipe : public ascsim_c::PipeState, public ascsim_c::BufferSource<TPipe> {
 public:
  using PipeState::arena;

  TPipe(ASCSIM_HERE) { Init(site); }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;
  ~TPipe() { end(true); }

  void Init(ASCSIM_HERE) {
    InitSocState(site);
    begin(site);
  }
  void Destroy() { end(true); }
  void DestroyWithoutPipeAll() { end(false); }
  void Reset(ASCSIM_HERE) {
    reset(site);
    InitSocState(site);
  }

  template <HardEvent Event>
  TEventID AllocEventID(ASCSIM_HERE) {
    return static_cast<TEventID>(events.take(static_cast<uint8_t>(Event), "AllocEventID", site));
  }
  template <HardEvent Event>
  void ReleaseEventID(TEventID id) {
    events.release(static_cast<uint8_t>(Event), id);
  }
  TEventID FetchEventID(HardEvent event) const {
    return static_cast<TEventID>(events.peek(static_cast<uint8_t>(event)));
  }
  template <HardEvent Event>
  TEventID FetchEventID() const {
    return FetchEventID(Event);
  }

  MutexID AllocMutexID(ASCSIM_HERE) { return AscendC::AllocMutexID(site); }
  void ReleaseMutexID(MutexID id) { AscendC::ReleaseMutexID(id); }

  template <TPosition Position, typename T>
  LocalTensor<T> GetAbsAddr(int32_t offset, int32_t count) const {
    return {Position, ascsim_c::bytes_of<T>(offset), static_cast<uint32_t>(count)};
  }
};

// All of the buffer that InitBuffer has not handed out.
template <typename T, TPosition Position>
bool PopStackBuffer(LocalTensor<T>& tensor, ASCSIM_HERE) {
  static_assert(GetPhyType(Position) == Hardware::UB, "PopStackBuffer takes a position in UB");
  const uint32_t first = ascsim_c::current_pipe("PopStackBuffer", site).arena.next(ascsim_c::Space::Ub);
  if (first >= TOTAL_VEC_LOCAL_SIZE) return false;
  tensor = LocalTensor<T>(Position, first, (TOTAL_VEC_LOCAL_SIZE - first) / sizeof(T));
  return true;
}

}  // namespace AscendC

// Makes a class of the kernel's own a pool, which writes InitBuffer by itself.
#define EXTERN_IMPL_BUFPOOL(Pool, position, most_buffers)                                              \
 public:                                                                                               \
  static constexpr ::AscendC::TPosition poolPos = position;                                            \
  void Init() { arena = {}; }                                                                          \
  void Reset(ASCSIM_HERE) { arena.clear(site); }                                                       \
  ::AscendC::TBufHandle GetBufHandle(uint8_t index) {                                                  \
    return reinterpret_cast<::AscendC::TBufHandle>(arena.buffer(index));                               \
  }                                                                                                    \
  uint32_t GetCurAddr() const { return arena.next(::ascsim::ascendc::space_of(poolPos)); }             \
  void SetCurAddr(uint32_t address) { arena.set_next(::ascsim::ascendc::space_of(poolPos), address); } \
  uint8_t GetCurBufSize() const { return static_cast<uint8_t>(arena.count()); }                        \
  void SetCurBufSize(uint8_t count) { arena.set_count(count); }                                        \
  ::ascsim::ascendc::Arena arena

inline AscendC::TPipe* GetTPipePtr() {
  return static_cast<AscendC::TPipe*>(
      static_cast<ascsim::ascendc::PipeState*>(ascsim::isa::core_registers.globals.pipe));
}

namespace AscendC {
using ::GetTPipePtr;
}  // namespace AscendC
