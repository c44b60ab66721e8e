// Which elements hold a NaN or infinity that the kernel has made, or what came of one. They go by their addresses in
// the host's memory, so one table serves all buffers.
#pragma once

#include <map>
#include <memory>

#include "sim/checks/nan/non_finite.hpp"
#include "sim/operation.hpp"

namespace ascsim::sim {

// The instruction that made some.
struct NanOrigin {
  struct Operands {
    const std::byte* of_result;
    boost::container::static_vector<float, 3> values;
  };

  models::Event event;  // without its part and footprint
  int64_t pass = 0;
  uint64_t serial = 0;  // rises with time
  isa::SharedPart part;
  isa::Footprint footprint;
  const isa::CoreMemory* memory = nullptr;
  std::vector<Operands> operands;  // the sources' values for its first few, if it is lanewise
};

struct Taint {
  std::shared_ptr<const NanOrigin> origin;  // null for one that the kernel was given, or asked for
  const std::byte* element = nullptr;       // where the origin wrote it
  Number number = Number::Nan;              // what it was there
};

class Taints {
 public:
  struct Element {
    std::byte* at;
    isa::DType type;
    Taint taint;
    std::shared_ptr<const models::Event> store = {};  // what put it into global memory, unless that has been read
  };

  // These take whole elements.
  void clear(std::span<std::byte> bytes);
  void note_read(std::span<std::byte> bytes);
  // Its bytes must be clear.
  void add(Element element);

  template <typename Visit>
  void for_each_in(std::span<std::byte> bytes, Visit visit) const {
    for (auto run = first_reaching(bytes.data()); run != runs_.end() && run->first < std::to_address(bytes.end());
         ++run) {
      const int64_t size = size_of(run->second.first.type);
      const int64_t end = std::min(run->second.count, (std::to_address(bytes.end()) - run->first) / size);
      for (int64_t i = isa::ceil_div(std::max<int64_t>(bytes.data() - run->first, 0), size); i < end; ++i)
        visit(run->second.at(i));
    }
  }

  // Gives the first of each run in global memory that nothing has read, and the run's length.
  template <typename Visit>
  void for_each_unread(Visit visit) const {
    for (const auto& [start, run] : runs_) {
      if (run.first.store) visit(run.first, run.count);
    }
  }

  bool empty() const { return runs_.empty(); }

 private:
  // Neighbours that come from one element, or from neighbours. So memory follows the rows and not the elements.
  struct Run {
    Element first;
    int64_t count = 1;
    int64_t step = 0;  // between their elements in the origin

    Element at(int64_t index) const;
    std::byte* end() const { return first.at + count * size_of(first.type); }
  };
  using Runs = std::map<std::byte*, Run>;

  Runs::const_iterator first_reaching(std::byte* address) const;
  void cut_at(std::byte* address);

  Runs runs_;
};

}  // namespace ascsim::sim
