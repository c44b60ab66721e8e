#include "sim/files/own_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "isa/errors.hpp"
#include "isa/machine/names.hpp"
#include "sim/files/digest.hpp"
#include "sim/files/output_file.hpp"

namespace ascsim::sim {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::array<std::string_view, 4> kListNames = {".ascsim-run", ".ascsim-compare", ".ascsim-sweep",
                                                        ".ascsim-dumps"};

struct MarkedFile {
  Product product;
  std::string_view name;
  std::string_view mark;
};

// A folder without a list is of ascsim 0.2, or was copied without its hidden files. Its files are then known by how
// they begin, and only if the first of their product is there. A tensor has no such mark.
constexpr std::string_view kPictureMark = "font-family='sans-serif' font-size='11' fill='#222'>";
constexpr std::array<MarkedFile, 13> kMarkedFiles = {{
    {Product::Run, "summary.json", "{\n  \"format\": 1,\n  \"kernel\": "},
    {Product::Run, "op_summary.csv", "Device_id,Model ID,"},
    {Product::Run, "PipeUtilization.csv", "block_id,sub_block_id,"},
    {Product::Run, "findings.sarif", R"("name": "ascsim")"},
    {Product::Run, "report.html", "<title>ascsim report"},
    {Product::Run, "trace.json", R"("schemaVersion":2,"format":1,"clock_mhz":)"},
    {Product::Run, "trace.json.gz", "\x1f\x8b\x08\0\0\0\0\0\x04"sv},
    {Product::Run, "pipeline.svg", kPictureMark},
    {Product::Run, "timeline.txt", " work wait\n"},
    {Product::Comparison, "compare.json", "{\n  \"format\": 1,\n  \"a\": {"},
    {Product::Comparison, "compare.svg", kPictureMark},
    {Product::Sweep, "sweep.csv", "time_us,status,reason,check,cycles,"},
    {Product::Sweep, "sweep.svg", R"(font-family="monospace" font-size="12">)"},
}};

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(fs::symlink_status(path, ignored));
}

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool has_mark(const fs::path& path, std::string_view mark) {
  std::string start(4096, '\0');
  if (!is_plain_file(path)) return false;
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find(mark) != std::string::npos;
}

bool is_among(const fs::path& path, const Paths& inputs) {
  std::error_code absent;
  return std::ranges::any_of(inputs, [&](const fs::path& input) { return fs::equivalent(path, input, absent); });
}

[[noreturn]] void refuse_foreign(const fs::path& path) {
  throw RequestError(fmt::format(
      "'{}' would be overwritten, and ascsim did not write it, or it was changed since; move it, or write elsewhere",
      path.string()));
}

}  // namespace

void require_no_input(const fs::path& output, const Paths& inputs) {
  if (!is_among(output, inputs)) return;
  throw RequestError(
      fmt::format("'{}' is an input of this command, and would be overwritten; write elsewhere", output.string()));
}

void require_replaceable(const fs::path& output, std::string_view mark, const Paths& inputs) {
  require_no_input(output, inputs);
  // An empty one, as mktemp makes it, has nothing to lose.
  std::error_code ignored;
  if (is_taken(output) && !(is_plain_file(output) && fs::is_empty(output, ignored)) && !has_mark(output, mark))
    refuse_foreign(output);
}

OwnFiles::OwnFiles(fs::path folder, Product product, Paths inputs)
    : folder_(std::move(folder)), inputs_(std::move(inputs)), list_name_(kListNames[isa::index_of(product)]) {
  if (std::ifstream list{folder_ / list_name_}) {
    for (std::string digest, name; list >> digest >> std::quoted(name);) {
      if (name.find('/') == std::string::npos) digests_[name] = digest;
    }
    return;
  }
  for (const MarkedFile& file : kMarkedFiles) {
    if (file.product != product) continue;
    if (has_mark(folder_ / file.name, file.mark))
      digests_[std::string(file.name)] = digest_of_file(folder_ / file.name).value_or("");
    if (digests_.empty()) return;
  }
}

bool OwnFiles::is_intact(const std::string& name) const {
  return digests_.contains(name) && is_plain_file(folder_ / name) &&
         digest_of_file(folder_ / name) == digests_.at(name);
}

void OwnFiles::require_replaceable(const std::string& name) const {
  require_no_input(folder_ / name, inputs_);
  if (is_taken(folder_ / name) && !is_intact(name)) refuse_foreign(folder_ / name);
}

std::vector<std::string> OwnFiles::removable() const {
  std::vector<std::string> names;
  for (const auto& [name, digest] : digests_) {
    if (!is_among(folder_ / name, inputs_) && is_intact(name)) names.push_back(name);
  }
  return names;
}

void OwnFiles::write_list(const fs::path& staged) const {
  std::map<std::string, std::string> listed = digests_;
  std::erase_if(listed, [&](const auto& file) { return !is_among(folder_ / file.first, inputs_); });
  for (const auto& entry : fs::directory_iterator(staged))
    listed[entry.path().filename()] = digest_of_file(entry).value_or("unread");
  std::ostringstream text;
  for (const auto& [name, digest] : listed) text << digest << ' ' << std::quoted(name) << '\n';
  write_file(staged / list_name_, text.str());
}

}  // namespace ascsim::sim
