// The trailing part of every PTO call: the events that it waits for, and its source line.
#pragma once

#include "ascsim/cce.hpp"
#include "ascsim/signature.hpp"

namespace pto {

// What an instruction returns. Assigning it to an Event sets that event's flag.
struct RecordEvent {
  ascsim::isa::Site site;
};

}  // namespace pto

namespace ascsim::isa {

// An event argument. Defaulted parameters stand in for a variadic pack, after which no Site could follow.
struct Awaited {
  Awaited() = default;

  template <typename Event>
    requires requires(const Event& event) { event.waiting(); }
  Awaited(const Event& event) : wait(event.waiting()), present(true) {}

  Sync wait;
  bool present = false;
};

struct Call {
  Site site;
  const Awaited* events[8] = {};
};

void wait_for_events(const Call& call);

template <typename Record>
pto::RecordEvent issue(DefinitionOf<Record> definition, const std::type_identity_t<Record>& record, const Call& call,
                       void* result = nullptr) {
  wait_for_events(call);
  issue(definition, record, call.site, result);
  return {call.site};
}

inline constexpr Awaited kNoEvent;

}  // namespace ascsim::isa

#define ASCSIM_EVENT(name) const ::ascsim::isa::Awaited& name = ::ascsim::isa::kNoEvent
#define ASCSIM_EVENTS                                                                                         \
  ASCSIM_EVENT(e0), ASCSIM_EVENT(e1), ASCSIM_EVENT(e2), ASCSIM_EVENT(e3), ASCSIM_EVENT(e4), ASCSIM_EVENT(e5), \
      ASCSIM_EVENT(e6), ASCSIM_EVENT(e7), ASCSIM_SITE
#define ASCSIM_CALL (::ascsim::isa::Call{site, {&e0, &e1, &e2, &e3, &e4, &e5, &e6, &e7}})

// Lets the wrappers in namespace pto name the record's parts without adding those names to pto.
namespace pto {
namespace ascsim_isa = ::ascsim::isa;
}  // namespace pto
