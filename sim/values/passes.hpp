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
    int64_t& begun = begun_of(operation.event);
    begun += operation.is_first_result ? 1 : 0;
    return std::max<int64_t>(begun - 1, 0);
  }

  // For the steps of a call that come before its first result.
  int64_t next_pass_of(const Operation& operation) { return begun_of(operation.event); }

 private:
  using Call = std::tuple<int, int64_t, int, std::string, std::string>;

  int64_t& begun_of(const models::Event& event) {
    const std::tuple call{event.site.line, event.block, event.id.core.part, event.name, base_name(event.site.file)};
    const auto known = begun_.find(call);
    return (known == begun_.end() ? begun_.emplace(Call(call), 0).first : known)->second;
  }

  std::map<Call, int64_t, std::less<>> begun_;
};

// The options that save what such a call writes.
std::string dump_options(std::string_view file, int line, int64_t block, int64_t pass, int64_t launch = 1);

}  // namespace ascsim::sim
