#include "isa/machine/function/recording.hpp"

#include <xxhash.h>

#include <map>
#include <utility>

#include "ascsim/cce.hpp"
#include "isa/machine/names.hpp"

namespace ascsim::isa {
namespace {

static_assert(std::has_unique_object_representations_v<RegisterInstruction>, "its bytes make the digest");

struct Recording {
  Listing listing;
  ValueId base = 0;  // ids go on from scope to scope, so that a register of an earlier one is known as stale
  const void* scope = nullptr;
  Site site;
  bool has_waited = false;
};

// A scalar read inside a function lets other cores run, so each has its own.
Recording& recording() {
  static auto& all = *new std::array<Recording, 256>;
  return all[static_cast<size_t>(2 * core_registers.core_id) + index_of(core_registers.core_kind)];
}

// Keeps at least the latest, up to a number of instructions.
class Library {
 public:
  void add(const std::array<uint64_t, 2>& digest, const Listing& listing) {
    if (newer_.contains(digest)) return;
    kept_ += listing.size();
    if (kept_ > kRoom) {
      older_ = std::exchange(newer_, {});
      kept_ = listing.size();
    }
    newer_[digest] = std::make_shared<const Listing>(listing);
  }

  std::shared_ptr<const Listing> find(const std::array<uint64_t, 2>& digest) const {
    for (const auto* shelf : {&newer_, &older_}) {
      if (const auto found = shelf->find(digest); found != shelf->end()) return found->second;
    }
    return nullptr;
  }

 private:
  static constexpr size_t kRoom = size_t{1} << 18;

  std::map<std::array<uint64_t, 2>, std::shared_ptr<const Listing>> newer_, older_;
  size_t kept_ = 0;
};

Library& library() {
  static auto& kept = *new Library;
  return kept;
}

}  // namespace

ValueId record(RegisterInstruction instruction, const char* name, Site site, const void* holder) {
  if (core_registers.globals.vector_scopes == 0) {
    issue(ops::vector_function, {.flaw = FunctionCall::Flaw::NoScope}, site);
    return 0;
  }
  Recording& open = recording();
  const auto so_far = static_cast<ValueId>(open.listing.size());
  if (so_far == kMostRegisterInstructions) issue(ops::vector_function, {.flaw = FunctionCall::Flaw::TooLong}, site);
  for (ValueId* source : {&instruction.a, &instruction.b, &instruction.c, &instruction.mask})
    *source = *source != 0 && *source - open.base <= so_far ? *source - open.base : 0;
  if (holder != nullptr)
    instruction.holder =
        static_cast<int32_t>(reinterpret_cast<intptr_t>(holder) - reinterpret_cast<intptr_t>(open.scope));
  instruction.name = name;
  instruction.file = site.file;
  instruction.line = site.line;
  open.listing.push_back(instruction);
  return open.base + so_far + 1;
}

VectorScope::VectorScope(Site site) {
  Recording& open = recording();
  if (core_registers.globals.vector_scopes++ > 0) {
    if (open.listing.empty()) open.site = site;
    return;
  }
  open.base = (open.base + static_cast<ValueId>(open.listing.size())) % (ValueId{1} << 31);
  open.listing.clear();
  open.scope = this;
  open.site = site;
  open.has_waited = false;
}

VectorScope::~VectorScope() noexcept(false) {
  const Listing& listing = recording().listing;
  const Site site = recording().site;
  if (--core_registers.globals.vector_scopes > 0 || listing.empty()) return;
  const XXH128_hash_t digest = XXH3_128bits(listing.data(), listing.size() * sizeof listing.front());
  const FunctionCall call{.digest = {digest.low64, digest.high64}, .is_ascend_c = site.is_ascend_c()};
  library().add(call.digest, listing);
  issue(ops::vector_function, call, site);
}

std::shared_ptr<const Listing> listing_of(const FunctionCall& call) { return library().find(call.digest); }

void wait_if_in_vector_function() {
  if (core_registers.globals.vector_scopes == 0 || std::exchange(recording().has_waited, true)) return;
  const Site site = recording().site;
  synchronise({SyncKind::SetFlag, PIPE_V, PIPE_S, EVENT_ID7, 0, site});
  synchronise({SyncKind::WaitFlag, PIPE_S, PIPE_V, EVENT_ID7, 0, site});
}

}  // namespace ascsim::isa
