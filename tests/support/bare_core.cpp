#include "tests/support/bare_core.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "tests/support/catch.hpp"

namespace ascsim::test {

using isa::Space;

BareCore::BareCore(isa::Architecture architecture, int64_t bytes)
    : size_(bytes), bytes_(static_cast<size_t>(isa::kSpaceCount * bytes)), expected_(bytes_), saved_(bytes_) {
  for (size_t space = 1; space < isa::kSpaceCount; ++space)
    memory_.buffers[space] = view<std::byte>(static_cast<Space>(space), 0, 0).data();
  memory_.ai_core.fill(&memory_);
  isa::running_core.executor = this;
  restart(architecture);
}

BareCore::~BareCore() { isa::running_core.executor = nullptr; }

void BareCore::restart(isa::Architecture architecture) {
  memory_.architecture = architecture;
  forms_ = isa::Forms(architecture);
  configuration_ = forms_.initial_configuration();
  isa::core_registers = {};
  listing.clear();
  parts.clear();
  problems.clear();
}

void BareCore::issue(const isa::Definition& definition, const void* record, isa::Site /*site*/, void* result) {
  const isa::Invocation call(definition, record, result);
  const isa::SharedForm form = forms_.follow(
      call, configuration_, [&](std::span<const isa::Step> steps, void* value) { run(steps, call.global(), value); });
  if (form->error) throw isa::OperandError(*form->error);
  problems.insert(problems.end(), form->problems.begin(), form->problems.end());
  run(form->steps, call.global(), result);
  configuration_ = form->after;
}

void BareCore::synchronise(const isa::Sync& sync) { listing += (listing.empty() ? "" : "; ") + isa::describe(sync); }

void BareCore::run(std::span<const isa::Step> steps, int64_t global, void* result) {
  for (const isa::Step& step : steps) {
    const auto* part = std::get_if<isa::SharedPart>(&step.what);
    if (part == nullptr) {
      synchronise(std::get<isa::Sync>(step.what));
      continue;
    }
    listing += (listing.empty() ? "" : "; ") + spell((*part)->listing);
    parts.push_back(*part);
    run(**part, memory_.for_call(global, &step == &steps.back() ? result : nullptr));
  }
}

void BareCore::run(const isa::Part& part, const isa::CoreMemory& memory) {
  const auto place_of = [&](Space space, int64_t address) { return memory.at(space, address) - bytes_.data(); };
  for (const isa::Region& region : part.footprint) {
    const bool is_all_of_buffer = region.role == isa::Role::Indexed && region.access == isa::Access::Read;
    if (region.empty() || is_all_of_buffer) continue;
    const int64_t origin = static_cast<int64_t>(isa::index_of(region.space)) * size_;
    const int64_t first = place_of(region.space, region.extent().first) - origin;
    const int64_t end = first + region.extent().end - region.extent().first;
    if (first < 0 || end > size_ || (place_of(region.space, region.base) - origin) % region.alignment != 0)
      throw isa::OperandError(isa::OperandError::Kind::OutOfBounds, "outside a buffer, or misaligned", "");
  }
  const auto for_each_run = [&](bool only_written, auto visit) {
    for (const isa::Region& region : part.footprint) {
      if (only_written && region.access == isa::Access::Read) continue;
      const int64_t length = region.role == isa::Role::Indexed ? std::min(region.burst, size_) : region.burst;
      region.for_each_burst(
          [&](int64_t address) { visit(place_of(region.space, address), static_cast<size_t>(length)); });
    }
  };
  const auto copy = [](std::vector<std::byte>& to, const std::vector<std::byte>& from) {
    return [&](int64_t place, size_t length) { std::memcpy(to.data() + place, from.data() + place, length); };
  };

  // First with other bytes all around the footprint, which must neither count nor change.
  constexpr int kStranger = 0x5a;
  std::memcpy(saved_.data(), bytes_.data(), bytes_.size());
  std::memset(bytes_.data(), kStranger, bytes_.size());
  for_each_run(false, copy(bytes_, saved_));
  std::memcpy(expected_.data(), bytes_.data(), bytes_.size());
  try {
    part.compute(memory);
  } catch (const isa::OperandError&) {
    std::memcpy(bytes_.data(), saved_.data(), bytes_.size());
    throw;
  }
  for_each_run(true, copy(expected_, bytes_));
  if (std::memcmp(expected_.data(), bytes_.data(), bytes_.size()) != 0)
    FAIL("wrote outside its footprint: " << listing);

  std::memcpy(bytes_.data(), saved_.data(), bytes_.size());
  part.compute(memory);
  for_each_run(true, [&](int64_t place, size_t length) {
    if (std::memcmp(expected_.data() + place, bytes_.data() + place, length) != 0)
      FAIL("read outside its footprint: " << listing);
  });
}

}  // namespace ascsim::test
