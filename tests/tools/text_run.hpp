// Runs .pto text through the command.
#pragma once

#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"

namespace ascsim::test {

class TextRun {
 public:
  // Returns NAME=FILE.
  template <typename Element>
  std::string file(const std::string& name, const std::vector<Element>& values) {
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Element));
    return name + "=" + folder.write(std::to_string(++files_) + ".bin", bytes);
  }

  CommandResult run(const std::string& source, const std::string& options) const {
    return command("run " + folder.write("k.pto", source) + " --no-trace --out " + folder / "out" + " " + options);
  }

  sim::Json summary() const { return sim::Json::parse(folder.read("out/summary.json")); }

  void require_pass(const std::string& source, const std::string& options) const {
    const CommandResult result = run(source, options);
    INFO(result.out + result.err);
    REQUIRE(result.status == 0);
    CHECK(summary()["check"]["status"] == "pass");
    const sim::Json findings = summary()["findings"];
    for (const sim::Json& finding : findings) CHECK(finding["severity"] == "advice");
  }

  ScratchFolder folder;

 private:
  int files_ = 0;
};

}  // namespace ascsim::test
