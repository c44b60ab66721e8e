// `ascsim cc` as a program of its own: the build needs it before `ascsim` exists, and build tools want one word.
#include <iostream>
#include <sstream>

#include "isa/errors.hpp"
#include "tools/compiler/driver.hpp"
#include "tools/compiler/launch_rewriter.hpp"
#include "tools/compiler/tokens.hpp"

int main(int argc, char** argv) {
  using namespace ascsim::compiler;
  try {
    const Command words(argv + 1, argv + argc);
    if (words == Command{"--rewrite-launches"}) {  // makes plain C++ of standard input, for linters
      std::ostringstream source;
      source << std::cin.rdbuf();
      std::cout << rewrite_launches(source.str(), 0, [](auto&&...) { return Placement::Present; });
    } else {
      const bool is_vendors_name = is_among(std::filesystem::path(argv[0]).filename().native(), {"bisheng", "ccec"});
      run_driver(words, std::cout, std::cerr, is_vendors_name ? Persona::Bisheng : Persona::Own);
    }
    return 0;
  } catch (const ascsim::RequestError& error) {
    std::cerr << "ascsim: " << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "ascsim: internal error, please report it: " << error.what() << '\n';
    return 3;
  }
}
