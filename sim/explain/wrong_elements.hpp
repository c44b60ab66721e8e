// Says where a tensor's wrong elements lie, and who wrote them.
#pragma once

#include "sim/run/check_result.hpp"
#include "sim/values/global_stores.hpp"

namespace ascsim::sim {

// A few sentences. There is at least one wrong element.
std::vector<std::string> locate(const WrongElements& wrong, const GlobalStores& stores);

}  // namespace ascsim::sim
