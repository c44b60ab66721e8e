#include "models/buffers/ub_banks.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <utility>

namespace ascsim::models {
namespace {

constexpr int kBlocksPerRepeat = 8, kGroups = isa::kUbBankGroups;
constexpr int64_t kLongestInstruction = 255;
constexpr size_t kMostKept = 1 << 14;

using Blocks = boost::container::static_vector<int64_t, kBlocksPerRepeat>;

Blocks blocks_of(const isa::UbStream& stream, int64_t repeat) {
  Blocks blocks;
  for (int i = 0; i < (stream.block_stride == 0 ? 1 : kBlocksPerRepeat); ++i) {
    blocks.push_back(stream.first + repeat * stream.repeat_stride + int64_t{i} * stream.block_stride);
  }
  return blocks;
}

// Cycle by cycle: a group serves one read, of which several may have the same block, and a bank that is being written
// serves none.
int64_t cycles_of(const isa::UbStreams& streams, int64_t repeats, int64_t write_delay) {
  std::array<Blocks, 64> writes_due;
  int64_t cycle = 0;
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    boost::container::static_vector<int64_t, 3 * kBlocksPerRepeat> unread;
    for (size_t source = 1; source < streams.size(); ++source) {
      for (const int64_t block : blocks_of(streams[source], repeat)) unread.push_back(block);
    }
    do {
      const Blocks written = std::exchange(writes_due[static_cast<size_t>(cycle++) % writes_due.size()], {});
      std::array<std::optional<int64_t>, kGroups> served;
      const auto is_read = [&](int64_t block) {
        const auto shares_bank = [&](int64_t other) {
          return other % kGroups == block % kGroups && other / kBlocksPerBankRow == block / kBlocksPerBankRow;
        };
        std::optional<int64_t>& group = served[static_cast<size_t>(block % kGroups)];
        if (!group && std::ranges::none_of(written, shares_bank)) group = block;
        return group == block;
      };
      unread.erase(std::remove_if(unread.begin(), unread.end(), is_read), unread.end());
    } while (!unread.empty());
    writes_due[static_cast<size_t>(cycle - 1 + write_delay) % writes_due.size()] = blocks_of(streams[0], repeat);
  }
  // A group also takes only one write in a cycle.
  const Blocks written = blocks_of(streams[0], 0);
  return std::max(cycle, repeats * std::ranges::count(written, written[0] % kGroups,
                                                      [](int64_t block) { return block % kGroups; }));
}

struct Key {
  isa::UbStreams streams;
  int64_t repeats;
  Cycles write_delay;

  bool operator==(const Key&) const = default;
};

struct HashOfKey {
  size_t operator()(const Key& key) const {
    auto hash = static_cast<size_t>(key.repeats);
    for (const isa::UbStream& stream : key.streams)
      hash = (hash * 8191 + static_cast<size_t>(stream.first)) * 31 + static_cast<size_t>(stream.repeat_stride);
    return hash;
  }
};

}  // namespace

double bank_slowdown(const isa::UbStreams& streams, int64_t repeats, Cycles write_delay) {
  if (streams.empty() || repeats == 0 || write_delay == Cycles(0)) return 1;
  // All cores would work out the same answers.
  static auto& known = *new std::unordered_map<Key, double, HashOfKey>;
  if (known.size() > kMostKept) known.clear();
  repeats = std::min(repeats, kLongestInstruction);
  const auto [entry, is_new] = known.try_emplace({streams, repeats, write_delay});
  if (is_new)
    entry->second =
        static_cast<double>(cycles_of(streams, repeats, write_delay.count())) / static_cast<double>(repeats);
  return entry->second;
}

}  // namespace ascsim::models
