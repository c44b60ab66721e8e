// The kernels that also exist as PTO text.
#include <fmt/format.h>

#include <fstream>
#include <iterator>

#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

std::string contents_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string text_of(const std::string& kernel) {
  return contents_of(fmt::format("{0}/kernels/{1}/{1}.pto", source_folder(), kernel));
}

// What follows the header of an .npy file, which ends with its first newline.
std::string elements_of(const fs::path& path) {
  const std::string bytes = contents_of(path);
  constexpr size_t kPreamble = 10;
  return bytes.substr(bytes.find('\n', kPreamble) + 1);
}

// Runs the built-in kernel, which checks its values, and then the text on the same inputs.
void check_same_bits(const std::string& kernel, const std::string& options, const std::string& source,
                     const std::string& text_options, const std::vector<std::string>& inputs,
                     const std::string& output) {
  const ScratchFolder folder;
  const fs::path cpp = folder / "cpp", text = folder / "text";
  REQUIRE(command(fmt::format("run {} {} --no-trace --save --out", kernel, options), {cpp}).status == 0);

  std::vector<std::string> words = {folder.write("kernel.pto", source)};
  std::istringstream stream(text_options + " --json --no-trace --save --out");
  words.insert(words.end(), std::istream_iterator<std::string>(stream), {});
  words.push_back(text);
  for (const std::string& input : inputs)
    words.insert(words.end(), {"--in", input + "=" + (cpp / (input + ".npy")).string()});
  const CommandResult result = command("run", words);
  INFO(result.err);
  REQUIRE(result.status == 0);
  const sim::Json summary = sim::Json::parse(result.out);
  for (const sim::Json& finding : summary["findings"]) CHECK(finding["severity"] == "advice");

  const std::string expected = elements_of(cpp / (output + ".npy"));
  REQUIRE_FALSE(expected.empty());
  CHECK((elements_of(text / (output + ".npy")) == expected));
}

TEST_CASE("softmax as text gives the bits of its C++ form") {
  const std::string chip = GENERATE(" --chip 910b1", " --chip 950");
  const int cols = GENERATE(77, 1024);
  check_same_bits("softmax", fmt::format("--rows 67 --cols {}", cols) + chip, text_of("softmax"),
                  fmt::format("--arg rows=67 --arg cols={} --blocks 3", cols) + chip, {"x"}, "y");
}

TEST_CASE("MatMul as text gives the bits of its C++ form") {
  const std::string chip = GENERATE(" --chip 910b1", " --chip 950");
  const std::string source = text_of("matmul");
  check_same_bits("matmul", "--dtype f16 --m 256 --k 512 --n 384 --tile-m 128 --tile-k 128 --tile-n 128" + chip, source,
                  "--arg m=256 --arg k=512 --arg n=384 --blocks 4" + chip, {"a", "b"}, "c");
}

}  // namespace
}  // namespace ascsim::test
