// What came of a request.
#pragma once

#include <exception>

#include "isa/errors.hpp"
#include "sim/exit_status.hpp"
#include "sim/run/summary.hpp"

namespace ascsim::sim {

// Why a request was not carried out to its end.
struct Failure {
  ExitStatus status = ExitStatus::BadRequest;
  RequestError::Kind kind = RequestError::Kind::Invalid;
  std::string message;
  std::string cause;  // the most telling line of another tool's output, if that is where it failed

  static Failure of(const std::exception& error);
};

struct Result {
  std::vector<Summary> summaries;  // one for each case, or for each process of a program
  std::optional<Failure> failure;

  ExitStatus status() const;
  bool failed_by(RequestError::Kind kind) const { return failure && failure->kind == kind; }
};

}  // namespace ascsim::sim
