#include "sim/checks/source/debug_lines.hpp"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "sim/out_of_memory.hpp"

namespace ascsim::sim {
namespace {

template <typename Visit>
void for_each_child(Dwarf_Die parent, Visit visit) {
  Dwarf_Die child;
  for (int more = dwarf_child(&parent, &child); more == 0; more = dwarf_siblingof(&child, &child)) visit(child);
}

Dwarf_Word number_of(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &value);
  return value;
}

std::string text_of(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr(&die, name, &attribute));
  return text == nullptr ? "" : text;
}

// The loader's own name for it may be relative to a folder that the program has left.
std::string file_mapped_at(uintptr_t address) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    char* dash = nullptr;
    const bool starts_before = std::strtoull(line.c_str(), &dash, 16) <= address;
    const size_t path = line.find('/');
    if (starts_before && address < std::strtoull(dash + 1, nullptr, 16) && path != std::string::npos)
      return line.substr(path);
  }
  return {};
}

// One compiled file.
class Unit {
 public:
  explicit Unit(Dwarf_Die die) : die_(die), folder_(text_of(die, DW_AT_comp_dir)) {
    // The lines keep the spelling of the command line, which is what __FILE__ has too.
    if (!text_of(die, DW_AT_name).starts_with('/')) prefix_ = folder_ + "/";
  }

  bool holds(Dwarf_Addr address) { return dwarf_haspc(&die_, address) == 1; }
  const std::string& folder() const { return folder_; }

  std::vector<SourceLine> lines_at(Dwarf_Addr address) {
    Dwarf_Line* row = dwarf_getsrc_die(&die_, address);
    int number = 0;
    if (row == nullptr || dwarf_lineno(row, &number) != 0) return {};
    if (functions_.empty()) index_functions(die_);
    std::vector<SourceLine> lines;
    if (const auto above = functions_.upper_bound(address); above != functions_.begin()) {
      add_inlined_calls(std::prev(above)->second, address, lines);
    }
    lines.push_back(line_of(dwarf_linesrc(row, nullptr, nullptr), number));
    std::ranges::reverse(lines);
    return lines;
  }

 private:
  // libdw's own search reads the whole unit for each address.
  void index_functions(Dwarf_Die scope) {
    for_each_child(scope, [&](Dwarf_Die die) {
      if (dwarf_tag(&die) == DW_TAG_inlined_subroutine) return;
      Dwarf_Addr base = 0, first = 0, end = 0;
      for (ptrdiff_t next = 0;
           dwarf_tag(&die) == DW_TAG_subprogram && (next = dwarf_ranges(&die, next, &base, &first, &end)) > 0;) {
        functions_.emplace(first, die);
      }
      index_functions(die);
    });
  }

  void add_inlined_calls(Dwarf_Die scope, Dwarf_Addr address, std::vector<SourceLine>& lines) {
    for_each_child(scope, [&](Dwarf_Die die) {
      if (dwarf_haspc(&die, address) != 1) return;
      Dwarf_Files* files = nullptr;
      if (dwarf_tag(&die) == DW_TAG_inlined_subroutine && dwarf_getsrcfiles(&die_, &files, nullptr) == 0) {
        lines.push_back(line_of(dwarf_filesrc(files, number_of(die, DW_AT_call_file), nullptr, nullptr),
                                static_cast<int>(number_of(die, DW_AT_call_line))));
      }
      add_inlined_calls(die, address, lines);
    });
  }

  SourceLine line_of(const char* path, int number) const {
    std::string_view file = path == nullptr ? "" : path;
    if (file.starts_with(prefix_)) file.remove_prefix(prefix_.size());
    return {std::string(file), number};
  }

  Dwarf_Die die_;
  std::string folder_;
  std::string prefix_;
  std::map<Dwarf_Addr, Dwarf_Die> functions_;  // by the start of each range of their code
};

}  // namespace

// A program or a shared library.
class DebugLines::Module {
 public:
  explicit Module(const char* path) : file_(open(path, O_RDONLY | O_CLOEXEC)) {
    errno = 0;
    dwarf_ = dwarf_begin(file_, DWARF_C_READ);
    if (dwarf_ == nullptr && errno == ENOMEM) OutOfMemoryGuard::leave();
    if (dwarf_ != nullptr) dwarf_new_oom_handler(dwarf_, OutOfMemoryGuard::leave);
    Dwarf_Die die;
    for (Dwarf_CU* unit = nullptr;
         dwarf_ != nullptr && dwarf_get_units(dwarf_, unit, &unit, nullptr, nullptr, &die, nullptr) == 0;) {
      units_.emplace_back(die);
    }
  }
  ~Module() {
    dwarf_end(dwarf_);
    if (file_ >= 0) close(file_);
  }
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  Unit* unit_at(Dwarf_Addr address) {
    const auto found = std::ranges::find_if(units_, [&](Unit& unit) { return unit.holds(address); });
    return found == units_.end() ? nullptr : &*found;
  }

 private:
  int file_;
  Dwarf* dwarf_ = nullptr;
  std::vector<Unit> units_;
};

DebugLines::DebugLines() = default;
DebugLines::~DebugLines() = default;

const std::vector<SourceLine>& DebugLines::lines_at(uintptr_t address) {
  const auto [entry, is_new] = known_.try_emplace(address);
  if (!is_new) return entry->second;

  Dl_info symbol, own;
  link_map* object = nullptr;
  dladdr(reinterpret_cast<void*>(&number_of), &own);
  if (dladdr1(reinterpret_cast<void*>(address), &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0 ||
      symbol.dli_fbase == own.dli_fbase) {
    return entry->second;
  }
  std::unique_ptr<Module>& module = modules_[object->l_addr];
  if (!module) module = std::make_unique<Module>(file_mapped_at(address).c_str());
  if (Unit* unit = module->unit_at(address - object->l_addr)) {
    folders_.insert(unit->folder());
    entry->second = unit->lines_at(address - object->l_addr);
  }
  return entry->second;
}

}  // namespace ascsim::sim
