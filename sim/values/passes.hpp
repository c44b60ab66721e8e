// Numbers the times that a block makes one call, from 0. Findings and --dump name an instruction by that number.
#pragma once

#include <map>

#include "sim/operation.hpp"

namespace ascsim::sim {

// Without the folders.
inline std::string_view base_name(std::string_view file) { return file.substr(file.rfind('/') + 1); }

// For one launch. It must be shown every operation of a call whose passes matter.
class Passes {
 public:
  int64_t pass_of(const Operation& operation) {
    const models::Event& event = operation.event;
    const std::tuple call{event.site.line, event.block, event.id.core.part, event.name, base_name(event.site.file)};
    auto known = begun_.find(call);
    if (known == begun_.end()) known = begun_.emplace(Call(call), 0).first;
    known->second += operation.is_first_result ? 1 : 0;
    return std::max<int64_t>(known->second - 1, 0);
  }

 private:
  using Call = std::tuple<int, int64_t, int, std::string, std::string>;

  std::map<Call, int64_t, std::less<>> begun_;
};

// The options that save what such a call writes.
std::string dump_options(std::string_view file, int line, int64_t block, int64_t pass);

}  // namespace ascsim::sim
