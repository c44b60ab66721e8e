#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace ascsim::sim {

using Json = nlohmann::ordered_json;

// Indented, with any bytes that are not UTF-8 replaced.
inline std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace ascsim::sim
