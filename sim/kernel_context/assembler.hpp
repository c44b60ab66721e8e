// What stands between kernel code and the scalar unit where tiles are placed, or flags inserted, for the kernel. It
// holds calls back, as both need to know what comes later. There is one for each block on each core.
#pragma once

#include <variant>

#include "isa/machine/invocation.hpp"
#include "isa/scalar_code.hpp"
#include "models/event.hpp"

namespace ascsim::sim {

// Where a call was made.
struct CallOrigin {
  isa::Site site;
  models::PlaceId place = models::PlaceId::Unknown;
  const char* stage = nullptr;
};

struct Call {
  std::variant<isa::Invocation, isa::Sync> what;
  CallOrigin origin;
  isa::ScalarCode code_before = {};
};

enum class MoreCalls : uint8_t {
  MayCome,
  AfterThese,  // the kernel waits for a value
  Never,
};

// All of it throws RequestError. See ascsim/automatic.hpp for the first five.
class Assembler {
 public:
  virtual ~Assembler() = default;

  virtual void insert_flags() = 0;
  virtual uint32_t new_tile(isa::Space space, isa::Bytes size, const CallOrigin& declared) = 0;
  virtual void retain_tile(uint32_t stand_in) = 0;
  virtual void release_tile(uint32_t stand_in) = 0;
  virtual void reserve_bytes(isa::Space space, int64_t first, isa::Bytes size, isa::Site declared) = 0;

  virtual void add(const Call& call) = 0;
  // The next call that is ready to be issued, if there is one.
  virtual std::optional<Call> next(MoreCalls more) = 0;
};

// The addresses that new_tile() gives lie above every buffer.
inline constexpr uint32_t kFirstStandIn = 1U << 31;

}  // namespace ascsim::sim
