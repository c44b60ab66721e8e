// What is known of a point once it has run.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace ascsim::sweep {

// In the order of the table. Failed is the kernel's fault, Invalid the request's, and Error is ascsim's or the
// machine's.
enum class Status : uint8_t { Ok, Failed, Invalid, Error };
inline constexpr std::array<std::string_view, 4> kStatusNames = {"ok", "failed", "invalid", "error"};

inline std::string_view name_of(Status status) { return kStatusNames[static_cast<size_t>(status)]; }

struct Result {
  Status status = Status::Ok;
  std::string reason;  // one line, unless the status is Ok
  double time_us = 0;
  std::map<std::string, double> figures;  // by their columns in sweep.csv

  bool values_pass = false;
  bool is_judged_by_program = false;  // only its exit status says that the values pass
  bool sync_was_checked = false;
  bool is_full_run = false;        // it did not skip values that it could have computed
  bool time_needs_values = false;  // a timing-only run of it took another time

  // Else the cause may pass, like a full disk, and another try is cheap.
  bool is_final() const { return status == Status::Ok || status == Status::Failed; }
};

}  // namespace ascsim::sweep
