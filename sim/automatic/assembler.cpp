#include "sim/automatic/assembler.hpp"

#include "sim/automatic/flag_inserter.hpp"
#include "sim/automatic/placement.hpp"

namespace ascsim::sim {
namespace {

class AutomaticAssembler : public Assembler {
 public:
  AutomaticAssembler(const models::ChipSpec& chip, isa::CoreKind core, bool is_mixed, OwnFlags own, AutomaticLog& log)
      : log_(log), placement_(chip, log), inserter_(chip, core, is_mixed, own, log) {}

  void insert_flags() override { log_.inserts_flags = inserts_flags_ = true; }

  uint32_t new_tile(isa::Space space, isa::Bytes size, const CallOrigin& declared) override {
    return placement_.new_tile(space, size, declared);
  }
  void retain_tile(uint32_t stand_in) override { placement_.retain(stand_in); }
  void release_tile(uint32_t stand_in) override { placement_.release(stand_in); }

  void reserve_bytes(isa::Space space, int64_t first, isa::Bytes size, isa::Site declared) override {
    placement_.reserve(space, {first, first + size.count()}, declared);
    inserter_.share(space, {first, first + size.count()});
  }

  void add(const Call& call) override { placement_.add(call); }

  std::optional<Call> next(MoreCalls more) override {
    if (!inserts_flags_) return placement_.next(more);
    for (;;) {
      if (std::optional<Call> ready = inserter_.next(false)) return ready;
      const std::optional<Call> placed = placement_.next(more);
      if (!placed) return inserter_.next(more != MoreCalls::MayCome);
      inserter_.add(*placed);
    }
  }

 private:
  AutomaticLog& log_;
  Placement placement_;
  FlagInserter inserter_;
  bool inserts_flags_ = false;
};

}  // namespace

std::unique_ptr<Assembler> make_assembler(const models::ChipSpec& chip, isa::CoreKind core, bool is_mixed,
                                          bool replaces_flags, AutomaticLog& log) {
  auto assembler = std::make_unique<AutomaticAssembler>(chip, core, is_mixed,
                                                        replaces_flags ? OwnFlags::Dropped : OwnFlags::Kept, log);
  if (replaces_flags) assembler->insert_flags();
  return assembler;
}

}  // namespace ascsim::sim
