#include "sim/checks/nan/taints.hpp"

namespace ascsim::sim {

Taints::Element Taints::Run::at(int64_t index) const {
  Element element = first;
  element.at += index * size_of(first.type);
  element.taint.element += index * step;
  return element;
}

Taints::Runs::const_iterator Taints::first_reaching(std::byte* address) const {
  const auto above = runs_.upper_bound(address);
  return above != runs_.begin() && std::prev(above)->second.end() > address ? std::prev(above) : above;
}

// An element that the address falls into stays with what follows it.
void Taints::cut_at(std::byte* address) {
  const auto found = first_reaching(address);
  if (found == runs_.end() || found->first >= address) return;
  Run& run = runs_.at(found->first);
  const int64_t kept = (address - found->first) / size_of(run.first.type);
  if (kept == 0) return;
  const Run rest{run.at(kept), run.count - kept, run.step};
  run.count = kept;
  runs_.emplace(rest.first.at, rest);
}

void Taints::clear(std::span<std::byte> bytes) {
  std::byte* const end = std::to_address(bytes.end());
  cut_at(bytes.data());
  cut_at(end);
  runs_.erase(first_reaching(bytes.data()), runs_.lower_bound(end));
}

void Taints::note_read(std::span<std::byte> bytes) {
  std::byte* const end = std::to_address(bytes.end());
  cut_at(bytes.data());
  cut_at(end);
  for (auto run = runs_.lower_bound(bytes.data()); run != runs_.end() && run->first < end; ++run)
    run->second.first.store.reset();
}

void Taints::add(Element element) {
  if (const auto above = runs_.upper_bound(element.at); above != runs_.begin()) {
    Run& last = std::prev(above)->second;
    if (last.end() > element.at) return;  // an instruction may write an element twice
    const Element& first = last.first;
    if (last.end() == element.at && first.type == element.type && first.store == element.store &&
        first.taint.origin == element.taint.origin && first.taint.number == element.taint.number) {
      const int64_t distance = element.taint.element - first.taint.element;
      if (last.count == 1 && distance >= 0) last.step = distance;
      if (distance == last.count * last.step) {
        ++last.count;
        return;
      }
    }
  }
  std::byte* const at = element.at;
  runs_.emplace(at, Run{std::move(element)});
}

}  // namespace ascsim::sim
