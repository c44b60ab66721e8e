// Tells cereal the members of the records that pass between ascsim's own processes. Nothing is stored in this form.
#pragma once

#include <cereal/cereal.hpp>

#include "models/event.hpp"

// For use in the namespace cereal. It stops compiling when the type gains a member, so none can be forgotten.
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in them
#define ASCSIM_FIELDS(Type, ...)                   \
  template <typename Archive>                      \
  void serialize(Archive& archive, Type& record) { \
    auto& [__VA_ARGS__] = record;                  \
    archive(__VA_ARGS__);                          \
  }

namespace cereal {

template <typename Archive, typename Unit>
void serialize(Archive& archive, ascsim::isa::Quantity<Unit>& quantity) {
  archive(binary_data(&quantity, sizeof quantity));
}

ASCSIM_FIELDS(ascsim::models::CoreId, ai_core, part)

}  // namespace cereal
