// Pairs a launch in host code with the kernel's images for the open session's chip.
#include "sim/host/kernel_registry.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "ascsim/launch.hpp"
#include "sim/host/acl_state.hpp"
#include "sim/host/host_faults.hpp"

namespace ascsim::isa {
namespace {

struct Registry {
  std::multimap<std::string, KernelImage> images;
  // By object file. Images register before any kernel has run, so these hold the initial values.
  std::map<const char*, std::vector<std::byte>> initial_statics;
};

Registry& registry() {
  static auto* const kRegistry = new Registry;  // outlives the program's globals
  return *kRegistry;
}

std::span<std::byte> statics_of(const KernelImage& image) {
  return std::as_writable_bytes(std::span(image.statics_begin, image.statics_end));
}

void note_launch(sim::AclState& state, sim::Session& session, sim::StreamId stream) {
  const sim::Task& task = sim::enqueue(state, stream, state.call);
  state.checks.add_uses(task, session.memory().take_kernel_uses());
  const sim::LaunchOutcome outcome = session.take_worst_outcome();
  if (outcome == sim::LaunchOutcome::Finished) return;
  state.failures.try_emplace({stream, outcome}, task.number);
  if (const auto found = state.streams.find(stream); found != state.streams.end())
    found->second.has_stopped = found->second.stops_on_failure;
}

}  // namespace

void register_kernel(const KernelImage& image) {
  const auto lock = sim::lock_device();
  registry().images.emplace(image.key, image);
  const std::span<std::byte> statics = statics_of(image);
  if (!statics.empty()) registry().initial_statics.try_emplace(image.statics_begin, statics.begin(), statics.end());
}

void launch_kernel(const char* key, const char* name, int64_t blocks, const void* stream, void* const* arguments) {
  const std::string what = std::string("the launch of ") + name;
  const sim::AclCall call(what);
  sim::Session& session = sim::device_session();
  if (sim::check_stream_takes_work(*call, stream) != ACL_SUCCESS) return;
  sim::KernelCode code{.name = name};
  const auto [first, last] = registry().images.equal_range(key);
  for (auto entry = first; entry != last; ++entry) {
    const KernelImage& image = entry->second;
    if (image.architecture != session.chip().architecture) continue;
    sim::CoreCode program{image.entry,
                          statics_of(image),
                          {},
                          image.freed_ub,
                          image.presence == Presence::OneToOne,
                          image.has_compiler_syncs};
    if (!program.statics.empty()) program.initial_statics = registry().initial_statics.at(image.statics_begin);
    (image.core_kind == CoreKind::Cube ? code.cube : code.vector) = program;
  }
  session.memory().take_kernel_uses();
  {
    const sim::KernelAccesses accesses;
    sim::launch_on_device(code, blocks, arguments);
  }
  if (call->owns_device()) note_launch(*call, session, stream);
}

void prefetch_into_l2(const void* data, uint64_t bytes) {
  const auto lock = sim::lock_device();
  sim::device_session().l2().prefetch(reinterpret_cast<intptr_t>(data),
                                      Bytes(static_cast<int64_t>(std::min<uint64_t>(bytes, INT64_MAX))));
}

}  // namespace ascsim::isa

bool ascsim::sim::has_only_kernels_for(isa::Architecture architecture) {
  const auto& images = isa::registry().images;
  return !images.empty() &&
         std::ranges::all_of(images, [&](const auto& entry) { return entry.second.architecture == architecture; });
}
