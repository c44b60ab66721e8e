// Which names stand for constants and which for variables, at some point of the user's code.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ascsim::compiler {

enum class Meaning : uint8_t { Unknown, Variable, Constant };

class KnownNames {
 public:
  // The local names that are declared during its life end with it.
  class Scope {
   public:
    explicit Scope(KnownNames& names) : names_(names), size_(names.locals_.size()) {}
    ~Scope() { names_.locals_.resize(size_); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    KnownNames& names_;
    size_t size_;
  };

  void declare_local(std::string_view name, Meaning meaning) { locals_.push_back({name, meaning}); }
  // Classes and namespaces are not told apart: the latest of a name holds.
  void declare_lasting(std::string_view name, Meaning meaning) { lasting_[name] = meaning; }

  Meaning meaning_of(std::string_view name) const {
    const auto local = std::find_if(locals_.rbegin(), locals_.rend(), [&](const Local& at) { return at.name == name; });
    if (local != locals_.rend()) return local->meaning;
    const auto lasting = lasting_.find(name);
    return lasting == lasting_.end() ? Meaning::Unknown : lasting->second;
  }

 private:
  struct Local {
    std::string_view name;
    Meaning meaning = Meaning::Unknown;
  };

  std::vector<Local> locals_;
  std::unordered_map<std::string_view, Meaning> lasting_;
};

}  // namespace ascsim::compiler
