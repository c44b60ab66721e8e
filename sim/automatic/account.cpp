#include "sim/automatic/account.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace ascsim::sim {
namespace {

Json line_json(const SourceLine& line) { return {{"file", line.file}, {"line", line.line}}; }

std::string spell(const InsertedSync& sync) {
  if (sync.from == sync.to) return fmt::format("pipe_barrier({})", cce_name_of(sync.to));
  return fmt::format("set_flag/wait_flag({}, {})", cce_name_of(sync.from), cce_name_of(sync.to));
}

std::string short_position(const Json& line) {
  return fmt::format("{}:{}", std::filesystem::path(line["file"].get<std::string>()).filename().string(),
                     line["line"].get<int>());
}

}  // namespace

void add_automatic(Json& summary, const AutomaticLog& log) {
  if (!log.inserts_flags && log.addresses.empty()) return;
  Json inserted = Json::array(), tiles = Json::array();
  int64_t flags = 0, barriers = 0;
  for (const auto& [sync, count] : log.inserted) {
    (sync.from == sync.to ? barriers : flags) += count;
    inserted.push_back({{"sync", spell(sync)},
                        {"after", line_json(sync.after)},
                        {"before", line_json(sync.before)},
                        {"count", count}});
  }
  size_t places = 0;
  for (const auto& [tile, addresses] : log.addresses) {
    places += addresses.size();
    Json& row = tiles.emplace_back(line_json(tile.declared));
    row.update(Json{{"buffer", name_of(tile.space)}, {"bytes", tile.size.count()}, {"addresses", addresses}});
  }

  std::string note = "ascsim";
  if (places > 0)
    note += fmt::format(" placed {}{}", plural(static_cast<int64_t>(places), "tile"), log.inserts_flags ? " and" : "");
  if (log.inserts_flags) note += fmt::format(" inserted {} and {}", plural(flags, "flag"), plural(barriers, "barrier"));
  note += log.inserts_flags ? "; the vendor's compiler may insert others"
                            : "; the vendor's compiler may place them elsewhere";
  summary["automatic"] = {{"note", note},         {"flags", flags},
                          {"barriers", barriers}, {"dropped_calls", log.dropped_syncs},
                          {"inserted", inserted}, {"tiles", tiles}};
}

std::string format_automatic(const Json& summary) {
  if (!summary.contains("automatic")) return {};
  const Json& automatic = summary["automatic"];
  std::string text = automatic["note"].get<std::string>() + "\n";
  constexpr size_t kMostShown = 12;
  const Json& inserted = automatic["inserted"];
  for (size_t i = 0; i < std::min(inserted.size(), kMostShown); ++i) {
    text += fmt::format("  {:<41} after {}, before {} ({})\n", inserted[i]["sync"].get<std::string>(),
                        short_position(inserted[i]["after"]), short_position(inserted[i]["before"]),
                        plural(inserted[i]["count"].get<int64_t>(), "time"));
  }
  if (inserted.size() > kMostShown)
    text += fmt::format("  and {} more in summary.json\n", inserted.size() - kMostShown);
  if (automatic.contains("own_flags_time_us")) {
    const auto own = automatic["own_flags_time_us"].get<double>(), time = summary["time_us"].get<double>();
    text += fmt::format("  with its own {} the kernel takes {:.2f} us: they cost {:+.2f} us ({:+.1f}%)\n",
                        plural(automatic["dropped_calls"].get<int64_t>(), "sync call"), own, own - time,
                        100 * (own / time - 1));
  }
  return text;
}

}  // namespace ascsim::sim
