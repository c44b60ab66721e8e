#include "traces/report/report.hpp"

#include <stdexcept>

#include "traces/report/blank_page.hpp"
#include "traces/report/timeline_json.hpp"

namespace ascsim::traces {
namespace {

// Only a '<' can end a script element or open a comment in it, and JSON has none outside its strings.
void append_inert(std::string& out, std::string_view json) {
  for (size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
    out.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  out.append(json);
}

std::string with_data(std::string_view page, const std::string& id, std::string_view json) {
  const std::string opening = R"(<script type="application/json" id=")" + id + "\">";
  const size_t at = page.find(opening);
  const size_t closing = page.find("</script>", at);
  if (closing == std::string_view::npos) throw std::invalid_argument("not an ascsim report: it has no " + id);
  std::string out;
  out.reserve(page.size() + json.size());
  out.append(page.substr(0, at + opening.size()));
  append_inert(out, json);
  out.append(page.substr(closing));
  return out;
}

}  // namespace

std::string render_report(const Timeline& timeline, std::string_view summary_json) {
  return with_data(with_data(blank_page(), "summary-data", summary_json), "timeline-data", timeline_json(timeline));
}

}  // namespace ascsim::traces
