#include "sim/checks/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "sim/checks/ascend_c_words.hpp"

namespace ascsim::sim {
namespace {

// An error covers a later warning on its lines, but a warning must not swallow an error.
bool repeats(const Finding& later, const Finding& earlier) {
  return later.kind == earlier.kind && later.severity >= earlier.severity &&
         std::ranges::equal(later.sites, earlier.sites, &FindingSite::is_at);
}

// `// ascsim-silence: race, uninitialized`
bool comment_silences(std::string_view text, FindingKind kind) {
  constexpr std::string_view kMark = "ascsim-silence:";
  const size_t mark = text.find(kMark);
  if (mark == std::string_view::npos) return false;
  std::vector<std::string> words;
  boost::split(words, text.substr(mark + kMark.size()), boost::is_any_of(" \t,"), boost::token_compress_on);
  // The list ends at the first word that is no kind.
  const auto end = std::ranges::find_if(words, [](const std::string& word) {
    return !word.empty() && std::ranges::find(kFindingKindNames, word) == kFindingKindNames.end();
  });
  return std::find(words.begin(), end, name_of(kind)) != end;
}

}  // namespace

Findings::Findings(const RunOptions& options, Places& places)
    : warnings_are_errors_(options.warnings_as_errors), places_(places) {
  for (const std::string& text : options.silence) silences_.push_back(Silence::parse(text));
}

void Findings::add(Finding finding) {
  if (warnings_are_errors_ && finding.severity == Severity::Warning) finding.severity = Severity::Error;
  for (std::vector<Finding>* known : {&list_, &silenced_}) {
    const auto earlier = std::ranges::find_if(*known, [&](const Finding& other) { return repeats(finding, other); });
    if (earlier == known->end()) continue;
    earlier->count += finding.count;
    if (finding.timing && earlier->timing && finding.timing->is_worse_than(*earlier->timing))
      std::tie(earlier->timing, earlier->marks) = std::tie(finding.timing, finding.marks);
    return;
  }
  for (FindingSite& site : finding.sites) site.text = places_.text_of(site);
  if (std::ranges::any_of(finding.sites, &FindingSite::is_ascend_c)) put_in_words_of_ascend_c(finding);
  const bool is_silenced =
      std::ranges::any_of(finding.sites, [&](const FindingSite& site) { return silences(finding.kind, site); });
  (is_silenced ? silenced_ : list_).push_back(std::move(finding));
}

void Findings::add(FindingKind kind, const models::Event& event, std::string_view problem, std::string fix,
                   Severity severity) {
  add({kind,
       fmt::format("{} on {} (block {}) {}", describe_call(event), event.id.core.name(), event.block, problem),
       std::move(fix),
       {site_of(event)},
       {{event.id, event.begin}},
       severity});
}

FindingSite Findings::site_of(const models::Event& event, std::string note) const {
  if (event.place != models::PlaceId::Unknown) return site_of(event.place, std::move(note));
  return {{event.site.file, event.site.line}, {}, std::move(note), {}, event.site.is_ascend_c()};
}

bool Findings::has(Severity severity) const {
  return std::ranges::find(list_, severity, &Finding::severity) != list_.end();
}

bool Findings::silences(FindingKind kind, const FindingSite& site) const {
  const auto is_quiet = [&](const SourceLine& line) {
    const auto covers = [&](const Silence& silence) { return silence.kind == kind && silence.covers(line); };
    return std::ranges::any_of(silences_, covers) || comment_silences(places_.text_of(line), kind);
  };
  return can_be_silenced(kind) && (is_quiet(site) || std::ranges::any_of(site.callers, is_quiet));
}

}  // namespace ascsim::sim
