#include "isa/text/turns.hpp"

#include <algorithm>

#include "ascsim/cce.hpp"
#include "isa/text/ring.hpp"

namespace ascsim::isa::text {
namespace {

constexpr int kMeetingFlag = 10;
constexpr size_t kMostTouches = 256;

void meet(Architecture architecture, Site site) {
  const OtherCores partners{architecture, true};
  synchronise({SyncKind::Barrier, PIPE_ALL, PIPE_ALL, 0, Sync::kInserted, site});
  partners.signal(core_registers.core_kind == CoreKind::Cube ? PIPE_FIX : PIPE_MTE3, kMeetingFlag, site);
  partners.wait(PIPE_S, kMeetingFlag, site);
}

}  // namespace

void Turns::take(Touch touch, Architecture architecture, Site site) {
  const auto conflicts = [&](const Touch& earlier) {
    return earlier.core != touch.core && (earlier.writes || touch.writes) && earlier.first < touch.end &&
           touch.first < earlier.end;
  };
  if (since_meeting_.size() == kMostTouches || std::ranges::any_of(since_meeting_, conflicts)) {
    meet(architecture, site);
    clear();
  }
  for (Touch& earlier : since_meeting_) {
    if (earlier.core == touch.core && earlier.writes == touch.writes && earlier.first <= touch.end &&
        touch.first <= earlier.end) {
      earlier = {std::min(earlier.first, touch.first), std::max(earlier.end, touch.end), touch.core, touch.writes};
      return;
    }
  }
  since_meeting_.push_back(touch);
}

}  // namespace ascsim::isa::text
