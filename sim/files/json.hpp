#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace ascsim::sim {

using Json = nlohmann::ordered_json;

template <typename Range, typename ToJson>
Json array_of(const Range& range, ToJson to_json) {
  Json array = Json::array();
  for (const auto& element : range) array.push_back(to_json(element));
  return array;
}

// Indented, with any bytes that are not UTF-8 replaced.
inline std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace ascsim::sim
