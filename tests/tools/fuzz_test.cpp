// Seeded fuzzers. ASCSIM_FUZZ_DRAWS sets the number of inputs for each.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "isa/errors.hpp"
#include "sim/files/matrix_file.hpp"
#include "sim/files/npy.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tools/compiler/launch_rewriter.hpp"
#include "tools/compiler/stage_pragmas.hpp"
#include "tools/run/pto_data.hpp"

namespace ascsim::test {
namespace {

using isa::DType;
using Pieces = std::vector<std::string>;

int draws() {
  const char* wanted = std::getenv("ASCSIM_FUZZ_DRAWS");
  return wanted == nullptr ? 3000 : std::max(std::stoi(wanted), 100);
}

// One for each draw, so that a failure is repeated by its number alone.
class Dice {
 public:
  explicit Dice(int draw) : engine_(static_cast<uint64_t>(draw)) {}

  size_t below(size_t bound) { return engine_() % bound; }
  const std::string& one_of(const Pieces& pieces) { return pieces[below(pieces.size())]; }

  std::string mutate(std::string text, const Pieces& pieces) {
    for (size_t edits = 1 + below(3); edits > 0; --edits) {
      const size_t at = below(text.size() + 1), length = 1 + below(6), kind = below(10);
      if (kind < 3) text.insert(at, one_of(pieces));
      if (kind == 3 || kind == 4) text.replace(at, length, one_of(pieces));
      if (kind == 5 || kind == 6) text.erase(at, length);
      if (kind == 7) text.replace(at, 1, 1, static_cast<char>(below(256)));
      if (kind == 8) text.insert(at, text.substr(below(text.size() + 1), 4 * length));
      if (kind == 9) text.resize(at);
    }
    return text;
  }

 private:
  std::mt19937_64 engine_;
};

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

const Pieces kLaunches = {"add<<<1, nullptr, s>>>(x);", "ns::add<float, (3 > 2)><<<n >> 1, 0, f(s)>>>(x, y);",
                          "if (a) (add<1>)\n<<<2,\n0, s>>>();", "return T<U<V>>::template k<2><<<1, 0, s>>>(p[0]);"};
const Pieces kOtherCode = {"// k<<<1>>>()\n",
                           "/* k<<<1>>>() \n*/",
                           "s = \"k<<<1>>>(\\\"\";",
                           "s = R\"x(\" k<<<1>>>()\n#pragma ascsim stage raw\n)x\";",
                           "c = '\"'; n = 1'000;",
                           "friend S& operator<<<T>(S&, T);",
                           "A<B<C<int>>>(x);",
                           "\n# 12 \"k.cpp\" 1\n",
                           "[aicore] void f();",
                           "asm volatile(\"MOV %0, SYS_CNT\\n\"\n : \"+l\"(t));",
                           "{ x = 1; }"};
const Pieces kStages = {";\n#pragma ascsim stage load\n", ";\n#pragma ascsim stage(\"加载 \\ A\")\n"};
const Pieces kCodePieces = {"<<<",   ">>>",  "<",    ">",        "(",        ")",      "{",    "}",
                            "[",     "]",    "::",   ";",        "\"",       "'",      "\\",   "R\"",
                            "/*",    "//",   "\n",   "template", "asm",      "\n# ",   "case", "\n#pragma ascsim",
                            "stage", "\r\n", ">>>(", "operator", "[aicore]", "default"};

std::string rewrite(const std::string& source) {
  // Exactly as long as the text, so that a sanitizer sees any read past its end.
  const std::vector<char> text(source.begin(), source.end());
  const std::string staged = compiler::rewrite_stage_pragmas({text.data(), text.size()});
  const std::vector<char> again(staged.begin(), staged.end());
  return compiler::rewrite_launches({again.data(), again.size()}, 7,
                                    [](auto&&...) { return compiler::Placement::Present; });
}

TEST_CASE("fuzzed C++ is rewritten with every line in its place, or refused at a line") {
  int accepted = 0;
  for (int draw = 0; draw < draws(); ++draw) {
    Dice dice(draw);
    std::string sound;
    std::array<size_t, 3> counts{};
    for (size_t pieces = 1 + dice.below(6); pieces > 0; --pieces) {
      const size_t kind = dice.below(counts.size());
      sound += dice.one_of(kind == 0 ? kLaunches : kind == 1 ? kStages : kOtherCode);
      ++counts[kind];
    }
    const std::string damaged = dice.mutate(sound, kCodePieces);
    CAPTURE(draw, sound, damaged);

    const std::string rewritten = rewrite(sound);
    REQUIRE(occurrences(rewritten, "::launcher<") == counts[0]);
    REQUIRE(occurrences(rewritten, "::Stage ") == counts[1]);
    REQUIRE(occurrences(rewritten, "\n") == occurrences(sound, "\n"));
    try {
      const std::string result = rewrite(damaged);
      REQUIRE(occurrences(result, "\n") == occurrences(damaged, "\n"));
      ++accepted;
    } catch (const RequestError& error) {
      const std::string_view message = error.what();
      const size_t end =
          std::min(message.rfind(": a launch"), std::min(message.rfind(": ascsim's"), message.rfind(": `#pragma")));
      REQUIRE((end != std::string_view::npos && std::isdigit(message[end - 1]) != 0));
    }
  }
  CHECK((accepted > draws() / 4 && accepted < draws()));
}

const Pieces kHeaderPieces = {"0",
                              "1,",
                              "-1",
                              "4294967296",
                              "9223372036854775807",
                              "18446744073709551615",
                              "1e9",
                              "(",
                              ")",
                              "[[[[[[[[",
                              "{",
                              "'",
                              "True",
                              "False",
                              "'>f8'",
                              "'|b1'",
                              "'<i8'",
                              "'O'",
                              "'shape'",
                              "\\",
                              "()",
                              "None"};
constexpr std::array<float, 6> kValues = {1, 2, 3, 4, 5, -6.5};

template <typename Stored>
std::string data_of(bool is_big_endian, bool by_columns) {
  std::string bytes;
  for (size_t i = 0; i < kValues.size(); ++i) {
    const Stored value = kValues[by_columns ? i % 2 * 3 + i / 2 : i];
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    if (is_big_endian) std::reverse(bytes.end() - sizeof value, bytes.end());
  }
  return bytes;
}

std::string header_of(bool is_double, bool is_big_endian, bool by_columns, std::string_view shape) {
  return fmt::format("{{'descr': '{}f{}', 'fortran_order': {}, 'shape': ({}), }}\n", is_big_endian ? '>' : '<',
                     is_double ? 8 : 4, by_columns ? "True" : "False", shape);
}

std::string npy_file(char version, const std::string& header, const std::string& data) {
  std::string file = std::string(sim::kNpyMagic) + version + '\0';
  for (int byte = 0; byte < (version == 1 ? 2 : 4); ++byte) file += static_cast<char>(header.size() >> 8 * byte);
  return file + header + data;
}

// The readers for built-in kernels and for .pto text.
std::vector<float> read_as_matrix(const std::string& path) {
  std::vector<float> values(kValues.size());
  sim::read_matrix(path, {"x", DType::F32, 2, 3, reinterpret_cast<std::byte*>(values.data())});
  return values;
}

std::vector<float> read_as_array(const std::string& path) {
  const runner::ArrayFile file(path, {"x", DType::F32});
  std::vector<float> values(static_cast<size_t>(file.count()));
  const runner::Array array{"x", DType::F32, file.shape(), reinterpret_cast<std::byte*>(values.data())};
  REQUIRE(array.count() == file.count());
  if (!values.empty()) file.copy_to(array);
  return values;
}

TEST_CASE("both readers take every form of float32 and float64 where fp16 is wanted") {
  const char version = GENERATE(as<char>(), 1, 2, 3);
  const bool is_double = GENERATE(false, true), is_big_endian = GENERATE(false, true),
             by_columns = GENERATE(false, true);
  const std::string header = header_of(is_double, is_big_endian, by_columns, "2, 3");
  const ScratchFolder folder;
  const std::string path = folder.write(
      "x.npy", npy_file(version, header, (is_double ? data_of<double> : data_of<float>)(is_big_endian, by_columns)));
  CAPTURE(header);

  const std::vector<uint16_t> halves = {0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0xc680};
  std::vector<uint16_t> matrix(halves.size()), array(halves.size());
  sim::read_matrix(path, {"x", DType::F16, 2, 3, reinterpret_cast<std::byte*>(matrix.data())});
  const runner::ArrayFile file(path, {"x", DType::F16});
  REQUIRE(file.shape() == std::vector<int64_t>{2, 3});
  file.copy_to({"x", DType::F16, file.shape(), reinterpret_cast<std::byte*>(array.data())});
  CHECK(matrix == halves);
  CHECK(array == halves);
}

TEST_CASE("a fuzzed .npy file is read whole, or refused by its name") {
  const ScratchFolder folder;
  int accepted = 0;
  for (int draw = 0; draw < draws(); ++draw) {
    Dice dice(draw);
    const bool is_double = dice.below(2) == 0, is_big_endian = dice.below(2) == 0, by_columns = dice.below(2) == 0;
    const auto version = static_cast<char>(1 + dice.below(3));
    const std::string header =
        header_of(is_double, is_big_endian, by_columns, dice.one_of({"2, 3", "1, 2, 3", "2L, 1L, 3L"}));
    const std::string data = (is_double ? data_of<double> : data_of<float>)(is_big_endian, by_columns);
    const std::string sound = npy_file(version, header, data);
    // Damage to the header alone leaves its length right, and so gets further.
    const std::string damaged = dice.below(3) == 0 ? dice.mutate(sound, kHeaderPieces)
                                                   : npy_file(version, dice.mutate(header, kHeaderPieces), data);
    CAPTURE(draw, header);

    // New files, as some file systems write a truncated one out at once.
    const std::string sound_path = folder.write("sound.npy", sound), path = folder.write("damaged.npy", damaged);
    for (const auto read : {read_as_matrix, read_as_array}) {
      REQUIRE(std::ranges::equal(read(sound_path), kValues));
      try {
        const size_t count = read(path).size();
        REQUIRE(count <= damaged.size());
        ++accepted;
      } catch (const RequestError& error) {
        REQUIRE_THAT(error.what(), Mentions(path));
      }
    }
    for (const std::string& file : {sound_path, path}) std::filesystem::remove(file);
  }
  CHECK((accepted > 0 && accepted < draws()));

  // As signed numbers these extents are -1, and their product is right.
  const std::string wrapping =
      "{'descr': '<f4', 'fortran_order': True, 'shape': (18446744073709551615, 6, 18446744073709551615)}";
  CHECK_THROWS_WITH(read_as_array(folder.write("x.npy", npy_file(1, wrapping, data_of<float>(false, false)))),
                    Mentions("damaged"));
}

}  // namespace
}  // namespace ascsim::test
