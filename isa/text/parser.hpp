// Reads and checks .pto text in one pass. The functions in operations/ each read one operation through this class.
#pragma once

#include "isa/text/module.hpp"
#include "isa/text/notation.hpp"
#include "isa/text/operation_counter.hpp"

namespace ascsim::isa::text {

// A value where the text names it.
struct Use {
  Slot slot = 0;
  Type type;
  std::string_view name;
  Position position;
  std::optional<int64_t> constant;
};

// The operation that ends a block, and where its values go.
struct Ending {
  std::string_view name;  // empty if there is none
  std::vector<Type> types;
  std::vector<Slot> slots;
};

class Parser : public Notation {
 public:
  // Without an architecture it takes the one that the text names.
  Parser(std::string_view text, Module& module, std::optional<Architecture> architecture);

  void read_module();

  Architecture architecture() const { return module_.architecture; }
  Module& module() { return module_; }
  Function& function() { return module_.functions.back(); }
  // Of the enclosing section or function, if the text says.
  std::optional<CoreKind> core() const { return scopes_.back().core; }
  const Ending& ending() const { return scopes_.back().ending; }

  // Of the operation that is being read.
  std::string_view operation() const { return scopes_.back().operation; }
  Position start() const { return scopes_.back().start; }
  Site site() const { return {module_.file.c_str(), start().line}; }
  [[noreturn]] void reject(const std::string& rule) const;

  Use operand();
  Use operand(Type::Kind kind);
  Use integer_operand();
  // One or more, between commas.
  std::vector<Use> operands();
  // Reads the type that the text repeats for a value, and checks it.
  void confirm_type(const Use& use);
  void confirm_types(const std::vector<Use>& uses);
  // Passes attributes that change nothing, and then the sign before the types.
  void skip_attributes_to(std::string_view sign);
  Type type_of_kind(Type::Kind kind);

  Slot new_slot();
  // The operation's next result.
  Slot result(const Type& type, std::optional<int64_t> constant = {});
  void emit(Action action);

  Parameter parameter();
  const Block& block(const std::vector<Parameter>& arguments, Ending ending, std::optional<CoreKind> core = {});

 private:
  struct Definition {
    Use value;
    size_t scope = 0;
  };

  struct ResultName {
    std::string_view name;
    size_t count = 1;
    Position position;
  };

  struct Scope {
    Block* block = nullptr;
    Ending ending;
    std::optional<CoreKind> core;
    std::vector<std::string> names;
    std::map<Slot, size_t> last_steps;  // of the tiles that it defines
    std::string_view operation;
    Position start;
    std::vector<Slot> scalar_operands;
    std::vector<Use> results;
  };

  void read_items(int depth);
  void read_module_attributes();
  void read_function();
  void read_block(Block& block, const std::vector<Parameter>& arguments, Ending ending, std::optional<CoreKind> core);
  void read_operation();
  std::vector<ResultName> result_names();
  void define(const std::string& name, const Use& value, Position position);

  Module& module_;
  bool architecture_is_given_;
  std::deque<Scope> scopes_;
  OperationCounter counter_;
  std::map<std::string, Definition, std::less<>> definitions_;
};

// A view's `?` agrees with any extent, as older text gives the extents in some places only.
bool agree(const Type& one, const Type& other);
void require_type(const Use& use, const Type& type);

}  // namespace ascsim::isa::text
