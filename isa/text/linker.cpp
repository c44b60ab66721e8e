#include "isa/text/linker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "isa/machine/names.hpp"
#include "isa/text/limits.hpp"
#include "isa/text/parser.hpp"

namespace ascsim::isa::text {
namespace {

using Functions = std::map<std::string_view, const Function*>;

const Function& function_named(const Functions& functions, const std::string& name, Position position) {
  const auto found = functions.find(name);
  if (found != functions.end() && found->second->has_body) return *found->second;
  throw TextError(position, fmt::format("@{} has no body in this file; ascsim runs only what the file defines", name));
}

void link_call(Call& call, const Functions& functions) {
  call.callee = &function_named(functions, call.name, call.position);
  if (!std::ranges::equal(call.arguments, call.callee->parameters, agree, {}, &Parameter::type) ||
      !std::ranges::equal(call.results, call.callee->result_types, agree)) {
    throw TextError(call.position, fmt::format("this call's types are not those of @{} on line {}", call.name,
                                               call.callee->position.line));
  }
}

void link_import(Import& import, const Functions& functions) {
  const auto& offered = function_named(functions, import.function, import.position).reservations;
  const auto found = std::ranges::find(offered, import.name, &Reservation::name);
  if (found == offered.end() || import.name.empty()) {
    throw TextError(import.position, fmt::format("@{} reserves no buffer named \"{}\"", import.function, import.name));
  }
  import.reservation = &*found;
}

class CallDepths {
 public:
  // The longest chain of calls below the function.
  int below(const Function& function, int above) {
    if (const auto known = depths_.find(&function); known != depths_.end()) return known->second;
    depths_[&function] = kOpen;
    int depth = 0;
    for (const Call& call : function.calls) {
      const int rest = above < kDeepestCalls ? below(*call.callee, above + 1) : 0;
      if (rest == kOpen) {
        throw TextError(
            call.position,
            fmt::format("this call leads back to @{}; a kernel cannot recurse, so use a loop", function.name));
      }
      depth = std::max(depth, rest + 1);
      if (above + depth > kDeepestCalls) {
        throw TextError(call.position, fmt::format("calls nest more than {} deep", kDeepestCalls));
      }
    }
    return depths_[&function] = depth;
  }

 private:
  static constexpr int kOpen = -1;

  std::map<const Function*, int> depths_;
};

// After all that has an address of its own, so that both cores know it before either runs.
void place_reservations(Module& module) {
  constexpr int64_t kAlignment = 512;
  std::array<int64_t, kSpaceCount> ends = {};
  for (const bool has_address : {true, false}) {
    for (Function& function : module.functions) {
      for (Reservation& reservation : function.reservations) {
        if (reservation.first.has_value() != has_address) continue;
        int64_t& end = ends[index_of(reservation.space)];
        const int64_t first = has_address ? *reservation.first : (end + kAlignment - 1) / kAlignment * kAlignment;
        if (first > kMostTileBytes) throw TextError(reservation.position, "this lies past the end of every buffer");
        reservation.first = static_cast<uint32_t>(first);
        end = std::max(end, first + reservation.bytes);
      }
    }
  }
}

}  // namespace

void link(Module& module) {
  Functions functions;
  for (const Function& function : module.functions) {
    if (!functions.emplace(function.name, &function).second) {
      throw TextError(function.position, fmt::format("@{} is defined twice; rename one", function.name));
    }
  }
  for (Function& function : module.functions) {
    for (Call& call : function.calls) link_call(call, functions);
    for (Import& import : function.imports) link_import(import, functions);
  }
  CallDepths depths;
  for (const Function& function : module.functions) depths.below(function, 0);
  place_reservations(module);
}

}  // namespace ascsim::isa::text
