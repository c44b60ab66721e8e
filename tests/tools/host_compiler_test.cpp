// Which compiler the driver takes, among made-up ones.
#include "tools/compiler/host_compiler.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

struct System : ScratchFolder {
  System() {
    for (const char* folder : {"first/bin", "bin"}) fs::create_directories(*this / folder);
    setenv("PATH", (*this / "first/bin:" + *this / "bin").c_str(), 1);
    unsetenv("ASCSIM_CXX");
    unsetenv("CXX");
    install("bin/g++");
  }
  ~System() { setenv("PATH", path.c_str(), 1); }
  System(const System&) = delete;
  System& operator=(const System&) = delete;

  void install(const std::string& name) const {
    fs::create_directories(fs::path(*this / name).parent_path());
    fs::permissions(write(name, ""), fs::perms::owner_all);
  }

  // As Debian does, where only the folder of its own headers tells its version.
  void install_default_clang(const std::string& version) const {
    install("llvm/bin/clang");
    fs::create_directories(*this / ("llvm/lib/clang/" + version));
    fs::create_symlink(*this / "llvm/bin/clang", *this / "bin/clang++");
  }

  std::string choice(const compiler::Command& flags = {}) const {
    return compiler::host_compiler(flags).lexically_relative(*this / "");
  }

  std::string path = std::getenv("PATH");
};

TEST_CASE_METHOD(System, "An old clang is passed over for g++, or for the newest with a version in its name") {
  install_default_clang("14.0.6");
  install("bin/clang++-15");
  CHECK(choice() == "bin/g++");
  install("bin/clang++-16");
  install("bin/clang++-19");
  CHECK(choice() == "bin/clang++-19");
}

TEST_CASE_METHOD(System, "The default clang is taken if it is new enough, from the first folder of PATH") {
  install_default_clang("18");
  install("bin/clang++-19");
  CHECK(choice() == "bin/clang++");
  install("first/bin/clang-17");
  fs::create_symlink("clang-17", *this / "first/bin/clang++");
  CHECK(choice() == "first/bin/clang++");
}

TEST_CASE_METHOD(System, "ASCSIM_CXX comes before clang, and CXX only if it is one") {
  install("bin/c++");
  setenv("CXX", "c++", 1);
  CHECK(choice() == "bin/c++");
  install("bin/clang++-19");
  CHECK(choice() == "bin/clang++-19");
  CHECK(choice({"-O2", "-fsanitize=address"}) == "bin/c++");
  install("bin/clang++-17");
  setenv("CXX", "clang++-17", 1);
  CHECK(choice({"-fsanitize=address"}) == "bin/clang++-17");
  setenv("ASCSIM_CXX", "g++", 1);
  CHECK(choice() == "bin/g++");
}

}  // namespace
}  // namespace ascsim::test
