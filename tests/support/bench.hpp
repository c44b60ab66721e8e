// A test bench: a session on which lambdas run as kernels, with every event recorded. The checks are off by default,
// as tests of timing and of values leave out the flags that they do not need.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/run/session.hpp"

namespace ascsim::test {

enum class Values : uint8_t { Computed, Skipped };

using Body = std::function<void()>;

// A built-in chip, with "KEY=VALUE" settings.
models::ChipSpec chip(std::string_view name = "910b1", std::initializer_list<std::string_view> settings = {});

class Bench : private models::Listener {
 public:
  explicit Bench(const models::ChipSpec& spec = chip(), Values values = Values::Computed,
                 const sim::RunOptions& options = {.no_checks = true}, models::L2Start l2 = models::L2Start::Warm);

  // Either body may be empty. With both, each block is a cube core and its two vector cores.
  void run(const Body& cube, const Body& vector, int64_t blocks = 1);
  void run_cube(const Body& body, int64_t blocks = 1) { run(body, {}, blocks); }
  void run_vector(const Body& body, int64_t blocks = 1) { run({}, body, blocks); }

  // Zeroed global memory.
  template <typename T>
  std::span<T> allocate(size_t count, std::string name = "buffer") {
    std::byte* data = session.memory().allocate(std::move(name), isa::Bytes(static_cast<int64_t>(count * sizeof(T))));
    return {reinterpret_cast<T*>(data), count};
  }

  // The instructions of that name, or the syncs of that kind, in the order of their completion.
  std::vector<models::Event> named(std::string_view name) const;
  std::vector<models::Event> syncs(isa::SyncKind kind) const;

  sim::Session session;
  std::vector<models::Event> events;

 private:
  void on_event(const models::Event& event) override { events.push_back(event); }
};

}  // namespace ascsim::test
