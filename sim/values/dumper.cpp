#include "sim/values/dumper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace ascsim::sim {
namespace {

using isa::Region;

const char* as_text(const std::byte* bytes) { return reinterpret_cast<const char*>(bytes); }

}  // namespace

Dumper::Dumper(Setting setting, std::vector<Dump>& dumps, DumpTally& tally)
    : setting_(std::move(setting)), dumps_(dumps), tally_(tally), files_(std::ssize(dumps)) {
  tally_.matched.resize(setting_.choice.lines.size());
  tally_.chosen.resize(setting_.choice.lines.size());
  for (const Dump& dump : dumps_) bytes_ += isa::Bytes(std::ssize(dump.bytes));
}

// A line that calls a helper stands for all the calls inside.
bool Dumper::is_asked_for(const Operation& operation) {
  const models::Event& event = operation.event;
  const DumpChoice& choice = setting_.choice;
  const std::vector<SourceLine>& asked = choice.lines;
  const bool is_chosen =
      choice.launches.has(setting_.launch) && choice.blocks.has(event.block) && choice.passes.has(pass_);
  bool is_asked = false;
  for (size_t i = 0; i < asked.size(); ++i) {
    const auto is_named = [&](const SourceLine& line) { return line.is_named_by(asked[i]); };
    const bool matches = event.place == models::PlaceId::Unknown
                             ? is_named({event.site.file, event.site.line})
                             : std::ranges::any_of(setting_.places.lines(event.place), is_named);
    tally_.matched[i] += matches && operation.is_first_result ? 1 : 0;
    tally_.chosen[i] += matches && is_chosen && operation.is_first_result ? 1 : 0;
    is_asked = is_asked || matches;
  }
  return is_asked && is_chosen;
}

bool Dumper::looks_at(const Operation& operation) {
  // A store through a plain pointer has no values here, as the kernel's own code makes it afterwards.
  if (!operation.part->has_result || operation.part->values.empty()) return false;
  pass_ = passes_.pass_of(operation);
  if (!is_asked_for(operation)) return false;
  if (calls_.contains(stem_of(operation.event))) return true;
  const bool has_room = files_ < kMostDumps && bytes_ < kMostDumpedBytes;
  tally_.left_out += !has_room && operation.is_first_result ? 1 : 0;
  return has_room;
}

std::string Dumper::stem_of(const models::Event& event) const {
  std::string op(event.name);
  std::ranges::replace_if(
      op, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  const int part = event.id.core.part;
  return fmt::format("{}{}_{}_{}_block{}{}_pass{}",
                     setting_.launch == 1 ? "" : fmt::format("launch{}_", setting_.launch), base_name(event.site.file),
                     event.site.line, op, event.block,
                     setting_.is_mixed && part != 0 ? fmt::format("_vec{}", part - 1) : "", pass_);
}

Dumper::Result& Dumper::result_for(const Operation& operation, const Region& region) {
  const models::Event& event = operation.event;
  const std::string stem = stem_of(event);
  const auto [call, is_new] = calls_.try_emplace(stem);
  if (is_new) order_.push_back(stem);
  Results& results = call->second;
  const Operand operand{region.space, region.owner, region.tile};
  const auto known = std::ranges::find(results, operand, &Results::value_type::first);
  if (known != results.end()) return known->second;

  ++files_;
  const DumpFacts facts{
      .file_name = results.empty() ? stem + ".npy" : fmt::format("{}_result{}.npy", stem, results.size() + 1),
      .where = {event.site.file, event.site.line},
      .op = std::string(event.name),
      .launch = setting_.launch,
      .block = event.block,
      .pass = pass_,
      .core = event.id.core,
      .space = region.space,
      .type = region.type.value_or(isa::DType::U8)};
  return results.emplace_back(operand, Result{{facts}}).second;
}

void Dumper::after(const Operation& operation) {
  for (const Region& region : operation.footprint()) {
    if (!is_result(region, operation.part->tiles)) continue;
    Result& result = result_for(operation, region);
    if (!keep_matrix(operation, region, result.dump)) keep_bursts(operation, region, result);
  }
}

bool Dumper::keep_matrix(const Operation& operation, const Region& region, Dump& dump) {
  const std::optional<ResultShape> shape = ResultShape::of(*operation.part, region);
  if (!shape) return false;
  const int64_t size = size_of(shape->type());
  // A tile may be declared larger than what is left of its buffer.
  if (shape->address_of(shape->rows() - 1, shape->cols() - 1) + size >
      setting_.chip.capacity[isa::index_of(region.space)].count())
    return false;
  bytes_ += isa::Bytes(shape->rows() * shape->cols() * size - std::ssize(dump.bytes));
  dump.bytes.clear();
  for (int64_t row = 0; row < shape->rows(); ++row) {
    for (int64_t col = 0; col < shape->cols(); ++col)
      dump.bytes.append(as_text(operation.at(region, shape->address_of(row, col))), static_cast<size_t>(size));
  }
  std::tie(dump.facts.type, dump.facts.rows, dump.facts.cols) = std::tuple(shape->type(), shape->rows(), shape->cols());
  return true;
}

void Dumper::keep_bursts(const Operation& operation, const Region& region, Result& result) {
  for (const auto& [first, end] : operation.runs_of(region)) {
    std::string& burst = result.bursts[first];
    bytes_ += isa::Bytes(end - first - std::ssize(burst));
    burst.assign(as_text(operation.at(region, first)), static_cast<size_t>(end - first));
  }
  if (const auto& tiles = operation.part->tiles; !tiles.empty() && tiles.front().layout != isa::Layout::Dn)
    result.source_shape = {tiles.front().valid_rows, tiles.front().valid_cols};
}

// Bursts of one length are the rows. A single one has the shape of the tile that it was stored from.
void Dumper::join_bursts(Result& result) {
  DumpFacts& facts = result.dump.facts;
  const size_t length = result.bursts.begin()->second.size();
  bool are_alike = true;
  for (const auto& [address, burst] : result.bursts) {
    result.dump.bytes += burst;
    are_alike = are_alike && burst.size() == length;
  }
  if (length % static_cast<size_t>(size_of(facts.type)) != 0) facts.type = isa::DType::U8;
  const int64_t count = std::ssize(result.dump.bytes) / size_of(facts.type);
  const bool has_fractals = facts.space == isa::Space::L0a || facts.space == isa::Space::L0b;
  facts.rows = are_alike ? std::ssize(result.bursts) : 1;
  if (has_fractals && length % isa::kBlockBytes == 0) facts.rows = std::ssize(result.dump.bytes) / isa::kBlockBytes;
  if (const auto& shape = result.source_shape; shape && facts.rows == 1 && shape->first * shape->second == count)
    facts.rows = shape->first;
  facts.cols = count / facts.rows;
}

void Dumper::end_launch() {
  for (const std::string& stem : order_) {
    for (auto& [operand, result] : calls_.at(stem)) {
      if (result.dump.bytes.empty() && !result.bursts.empty()) join_bursts(result);
      if (!result.dump.bytes.empty()) dumps_.push_back(std::move(result.dump));
    }
  }
}

}  // namespace ascsim::sim
