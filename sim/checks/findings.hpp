// A run's findings: each once, with a count, unless the user has silenced it.
#pragma once

#include "sim/checks/silence.hpp"
#include "sim/checks/source/places.hpp"
#include "sim/options/run_options.hpp"

namespace ascsim::sim {

class Findings {
 public:
  // Throws RequestError for a bad --silence.
  Findings(const RunOptions& options, Places& places);

  // One that repeats on its lines, in a loop, on other cores or in a later launch, only raises the count of the first.
  void add(Finding finding);
  // About a single call, which the headline follows.
  void add(FindingKind kind, const models::Event& event, std::string_view problem, std::string fix,
           Severity severity = Severity::Error);

  FindingSite site_of(const models::Event& event, std::string note = {}) const;
  FindingSite site_of(models::PlaceId place, std::string note = {}) const {
    return places_.site(place, std::move(note));
  }
  std::string text_of(const SourceLine& line) const { return places_.text_of(line); }

  const std::vector<Finding>& list() const { return list_; }  // in the order in which they were found
  int64_t silenced() const { return std::ssize(silenced_); }
  bool has(Severity severity) const;
  bool silences(FindingKind kind, const FindingSite& site) const;

 private:
  std::vector<Silence> silences_;
  bool warnings_are_errors_;
  Places& places_;
  std::vector<Finding> list_;
  std::vector<Finding> silenced_;
};

}  // namespace ascsim::sim
