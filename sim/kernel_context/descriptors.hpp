// A launch makes many calls, but few distinct ones. All that can be known of one before it runs is worked out once.
#pragma once

#include <tsl/robin_map.h>

#include <unordered_set>

#include "isa/machine/form.hpp"
#include "isa/machine/hash.hpp"
#include "models/chips/chip_spec.hpp"
#include "models/sync/sync_rules.hpp"
#include "sim/kernel_context/launch.hpp"

namespace ascsim::sim {

struct Descriptor : models::Instruction {
  int64_t register_writes = 0;  // so many come before it
  bool is_plain = true;         // it has none of the three below
  bool breaks_bounds = false;   // in a buffer of the core
  std::unique_ptr<models::SyncProblem> misuse;
  std::unique_ptr<std::string> refusal;  // it continues the call's name
};

// The instructions of one call on one kind of core.
struct DecodedCall {
  isa::SharedForm form;  // null for the first steps of a call that is steered by values
  std::vector<Descriptor> steps;
};

// What tells apart two sites on one line, in seven bits.
inline int marks_of(const isa::Site& site) {
  return static_cast<int>(site.via) * 4 + (site.is_in_library ? 2 : 0) + (site.is_direct ? 1 : 0);
}

class Descriptors {
 public:
  Descriptors(const Launch& launch, const models::ChipSpec& chip) : launch_(launch), chip_(chip) {}

  // Equal origins are one object, for as long as the launch lasts. `locate` is asked about a new digest, which stands
  // for a site, a stage and the calls that led there.
  template <typename Locate>
  const CallOrigin& origin_at(uint64_t digest, Locate locate) {
    if (const auto known = by_digest_.find(digest); known != by_digest_.end()) return *known->second;
    const CallOrigin& origin = origin_like(locate());
    return *(by_digest_[digest] = &origin);
  }
  const CallOrigin& origin_like(const CallOrigin& origin);
  // `figure` is the key of the chip's figure that decides most of its time. Both texts outlast the launch.
  const models::Label& label_of(const CallOrigin& origin, std::string_view name, std::string_view figure = {},
                                models::Waste waste = {});

  // The origins are those from above.
  const Descriptor& of(const isa::Sync& sync, const CallOrigin& origin, isa::CoreKind core);
  const DecodedCall& of(const isa::SharedForm& form, const CallOrigin& origin, isa::CoreKind core);
  // For a call that is lowered anew each time.
  const DecodedCall& of_steered(std::span<const isa::Step> steps, std::string_view name, const CallOrigin& origin,
                                isa::CoreKind core);

  // A kernel whose scalars or addresses never repeat must not fill the host's memory.
  bool is_full() const { return weight_ > most_weight_; }
  void drop_calls_but(const std::unordered_set<const models::Instruction*>& in_use);

 private:
  static constexpr int64_t kLeastRoom = 1 << 16;

  // Each is a few words that are compared whole.
  using Key = std::array<uint64_t, 3>;
  using LongKey = std::array<uint64_t, 4>;
  struct HashOfKey {
    template <size_t Size>
    size_t operator()(const std::array<uint64_t, Size>& key) const {
      return std::apply([](auto... words) { return isa::hash_of(words...); }, key);
    }
  };
  template <typename Words, typename Value>
  using Table = tsl::robin_map<Words, std::unique_ptr<Value>, HashOfKey>;

  const models::Label& label_of(const CallOrigin& origin, const isa::Sync& sync);
  Descriptor describe(const isa::Sync& sync, const CallOrigin& origin, isa::CoreKind core);
  Descriptor describe(const isa::SharedPart& part, const models::Label& label, isa::CoreKind core) const;
  std::unique_ptr<DecodedCall> decode(std::span<const isa::Step> steps, std::string_view name, const CallOrigin& origin,
                                      isa::CoreKind core);

  const Launch& launch_;
  const models::ChipSpec& chip_;
  tsl::robin_map<uint64_t, const CallOrigin*> by_digest_;
  Table<LongKey, CallOrigin> origins_;
  Table<LongKey, models::Label> labels_;
  Table<Key, Descriptor> syncs_;
  Table<Key, DecodedCall> calls_;
  std::vector<std::unique_ptr<DecodedCall>> steered_;
  int64_t weight_ = 0;
  int64_t most_weight_ = kLeastRoom;
};

}  // namespace ascsim::sim
