// Pairs a launch in host code with the kernel's images for the open session's chip.
#include "sim/host/kernel_registry.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "ascsim/launch.hpp"
#include "sim/host/process_run.hpp"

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

}  // namespace

void register_kernel(const KernelImage& image) {
  const auto lock = sim::lock_device();
  registry().images.emplace(image.key, image);
  const std::span<std::byte> statics = statics_of(image);
  if (!statics.empty()) registry().initial_statics.try_emplace(image.statics_begin, statics.begin(), statics.end());
}

void launch_kernel(const char* key, const char* name, int64_t blocks, const void* /*stream*/, void* const* arguments) {
  const auto lock = sim::lock_device();
  sim::Session& session = sim::device_session();
  sim::KernelCode code{.name = name};
  const auto [first, last] = registry().images.equal_range(key);
  for (auto entry = first; entry != last; ++entry) {
    const KernelImage& image = entry->second;
    if (image.architecture != session.chip().architecture) continue;
    models::Program program{image.entry, statics_of(image), {}};
    if (!program.statics.empty()) program.initial_statics = registry().initial_statics.at(image.statics_begin);
    (image.core_kind == CoreKind::Cube ? code.cube : code.vector) = program;
  }
  sim::launch_on_device(code, blocks, arguments);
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
