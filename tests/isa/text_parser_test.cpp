#include <algorithm>
#include <cstdlib>
#include <random>

#include "isa/text/kernel.hpp"
#include "isa/text/limits.hpp"
#include "tests/isa/text_samples.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

namespace text = isa::text;

// "LINE:COLUMN: message", or nothing if the text is sound.
std::string fault_in(const std::string& source) {
  try {
    const text::Kernel kernel("k.pto", source, {});
    return "";
  } catch (const text::TextError& error) {
    return std::to_string(error.position().line) + ":" + std::to_string(error.position().column) + ": " + error.what();
  }
}

std::string repeated(const std::string& part, int times) {
  std::string all;
  for (int count = 0; count < times; ++count) all += part;
  return all;
}

bool mentions(const std::string& message, const std::string& part) { return message.find(part) != std::string::npos; }

}  // namespace

TEST_CASE("a fault in .pto text is found where it stands") {
  const std::pair<const char*, const char*> cases[] = {
      {"%a = arith.addi %c0 %c1 : index", "6:21: expected ','"},
      {"%a = arith.addi %c0, %c2 : index", "6:22: %c2 is not defined"},
      {"%a = arith.addi %c0, %c1 : i32", "6:28: %c0 is index, but this says i32"},
      {"%c1 = arith.constant 1 : index", "6:1: %c1 is already defined on line 4"},
      {"%a = arith.constant 256 : i8", "6:21: this is no value of the type i8"},
      {"%a, %b = arith.constant 2 : i8", "6:10: arith.constant gives 1 results"},
      {"  pto.tfrob ins(%c0 : index)", "6:3: 'pto.tfrob' is not an operation"},
      {"%t = pto.alloc_tile : memref<4xf32>", "6:23: ascsim does not support memref"},
      {"%t = pto.alloc_tile : !pto.tile_buf<vec, 1x3xf32>", "6:6: pto.alloc_tile needs a tile whose rows"},
      {"%t = pto.alloc_tile : !pto.tile_buf<vec, 8x8xf32, valid=9x8>", "6:37: a tile's valid shape"},
      {"scf.for %i = %c0 to %c1 step %c1 { %in = arith.addi %i, %i : index }\n%b = arith.addi %in, %in : index",
       "7:17: %in is not defined"},
      {"%r = scf.for %i = %c0 to %c1 step %c1 iter_args(%a = %c0) -> index {\n}",
       "7:1: this region must end with scf.yield"},
      {"func.call @kernel() : () -> ()", "6:11: this call leads back to @kernel"},
      {"func.call @other() : () -> ()", "6:11: @other has no body"},
      {"pto.set_flag[<PIPE_X>, <PIPE_V>, <EVENT_ID0>]", "6:14: expected a pipe"},
      {"%t = pto.alloc_tile : !row\npto.section.cube { pto.texp ins(%t : !row) outs(%t : !row) }",
       "7:20: pto.texp needs a vector core"},
  };
  for (const auto& [body, wanted] : cases) {
    CHECK(fault_in(text_kernel("", body)).substr(0, std::string(wanted).size()) == wanted);
  }
}

TEST_CASE(".pto text may have CRLF") {
  std::string windows;
  for (const char letter : kScaleRows) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  CHECK(fault_in(windows).empty());
  CHECK(mentions(fault_in(windows + "?"), "27:1:"));
}

TEST_CASE("nesting and aliases in .pto text have limits") {
  const auto sections = [](int depth) {
    return text_kernel("", repeated("pto.section.cube {", depth) + repeated("}", depth));
  };
  CHECK(fault_in(sections(text::kDeepestNesting - 1)).empty());
  CHECK(mentions(fault_in(sections(100'000)), "regions nest more than 64"));
  CHECK(mentions(fault_in("#a = " + repeated("[", 100'000)), "attributes nest more than 64"));
  CHECK(mentions(fault_in(repeated("module {", 100'000)), "modules nest more than 64"));

  std::string doubling = "#a0 = 1\n", calls = "func.func @f40() { }\n";
  for (int level = 0; level < 40; ++level) {
    const std::string own = std::to_string(level), next = std::to_string(level + 1);
    doubling.append("#a").append(next).append(" = [#a").append(own).append(", #a").append(own).append("]\n");
    calls.append("func.func @f").append(own).append("() { call @f").append(next).append("() : () -> () }\n");
  }
  CHECK(mentions(fault_in(doubling), "more than 1000000 attributes"));
  CHECK(mentions(fault_in(calls), "calls nest more than 16"));
}

TEST_CASE("a survey sizes each pointer from its views") {
  const text::Kernel kernel("k.pto", kScaleRows, {});
  const auto uses = kernel.survey({{}, {}, {.integer = 5}, {}}, 2);
  CHECK(uses[0].viewed_bytes == int64_t{5} * 64 * 4);
  CHECK(uses[1].shape == std::vector<int64_t>{5, 64});
  CHECK(kernel.runs_on(isa::CoreKind::Vector));
  CHECK_FALSE(kernel.runs_on(isa::CoreKind::Cube));
}

// ASCSIM_FUZZ_ROUNDS asks for a longer run.
TEST_CASE("mutated .pto text is accepted, or refused at a place within it") {
  const char* asked = std::getenv("ASCSIM_FUZZ_ROUNDS");
  const int64_t rounds = asked == nullptr ? 2000 : std::stoll(asked);
  const std::string samples[] = {kScaleRows, kRoundTrip, kScalarCode};
  const std::string oddities[] = {"-1", "0", "?",  "9223372036854775807", "1e999", "\"", "{", "}", "<", "(",
                                  "%",  "#", "\n", std::string(1, '\0'),  "\xff"};
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the run must repeat
  int64_t accepted = 0, misplaced = 0;
  for (int64_t round = 0; round < rounds; ++round) {
    std::string source = samples[random() % std::size(samples)];
    for (auto edits = 1 + random() % 2; edits > 0; --edits) {
      const std::string& donor = samples[random() % std::size(samples)];
      const size_t at = random() % source.size(), from = random() % donor.size();
      switch (random() % 4) {
        case 0: source.erase(at, 1 + random() % 12); break;
        case 1: source.insert(at, donor, from, random() % 40); break;
        case 2: source.replace(at, 1, oddities[random() % std::size(oddities)]); break;
        default:
          source.replace(std::min(source.find_first_of("0123456789", at), source.size()), 1, oddities[random() % 4]);
      }
    }
    try {
      const text::Kernel kernel("k.pto", source, {});
      kernel.survey(std::vector<text::Value>(kernel.parameters().size(), {.integer = 3}), 2);
      ++accepted;
    } catch (const text::TextError& error) {
      const auto [line, column] = error.position();
      misplaced += line < 1 || column < 1 || line > std::ranges::count(source, '\n') + 1 ? 1 : 0;
    } catch (const RequestError& error) {
      CHECK(mentions(error.what(), "--function"));
    }
  }
  CHECK(misplaced == 0);
  CHECK(accepted > rounds / 100);
  CHECK(accepted < rounds / 2);
}

}  // namespace ascsim::test
