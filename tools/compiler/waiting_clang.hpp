// A clang that is started before its work is known. Loading its libraries takes a fifth of a short compile, and can be
// done on a spare core meanwhile.
#pragma once

#include <array>
#include <future>

#include "tools/compiler/workshop.hpp"

namespace ascsim::compiler {

class WaitingClang {
 public:
  // Throws RequestError.
  WaitingClang(const std::string& program, Workshop& workshop);
  ~WaitingClang();
  WaitingClang(const WaitingClang&) = delete;
  WaitingClang& operator=(const WaitingClang&) = delete;

  // Once, as Workshop::attempt(). The command starts with the program.
  Attempt attempt(const Command& command);

 private:
  void send(std::string_view arguments);

  std::array<int, 2> pipe_{};
  std::future<Attempt> ending_;
};

}  // namespace ascsim::compiler
