#include "sim/automatic/account.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace ascsim::sim {
namespace {

std::string short_position(const SourceLine& line) {
  return fmt::format("{}:{}", std::filesystem::path(line.file).filename().string(), line.line);
}

}  // namespace

std::string spell(const InsertedSync& sync) { return spell_order(sync.from, sync.to, sync.is_in_ascend_c); }

AutomaticAccount account_for(const AutomaticLog& log) {
  AutomaticAccount account{.note = "ascsim"};
  for (const auto& [sync, count] : log.inserted) (sync.from == sync.to ? account.barriers : account.flags) += count;
  int64_t places = 0;
  for (const auto& [tile, addresses] : log.addresses) places += std::ssize(addresses);

  if (places > 0) account.note += fmt::format(" placed {}{}", plural(places, "tile"), log.inserts_flags ? " and" : "");
  account.note += log.inserts_flags ? fmt::format(" inserted {} and {}; the vendor's compiler may insert others",
                                                  plural(account.flags, "flag"), plural(account.barriers, "barrier"))
                                    : "; the vendor's compiler may place them elsewhere";
  return account;
}

std::string format_automatic(const AutomaticLog& log, double time_us, std::optional<double> own_flags_time_us) {
  if (log.is_empty()) return {};
  std::string text = account_for(log).note + "\n";
  constexpr size_t kMostShown = 12;
  size_t shown = 0;
  for (const auto& [sync, count] : log.inserted) {
    if (shown++ == kMostShown) break;
    text += fmt::format("  {:<41} after {}, before {} ({})\n", spell(sync), short_position(sync.after),
                        short_position(sync.before), plural(count, "time"));
  }
  if (log.inserted.size() > kMostShown)
    text += fmt::format("  and {} more in summary.json\n", log.inserted.size() - kMostShown);
  if (own_flags_time_us) {
    const double own = *own_flags_time_us;
    text += fmt::format("  with its own {} the kernel takes {:.2f} us: they cost {:+.2f} us ({:+.1f}%)\n",
                        plural(log.dropped_syncs, "sync call"), own, own - time_us, 100 * (own / time_us - 1));
  }
  return text;
}

}  // namespace ascsim::sim
