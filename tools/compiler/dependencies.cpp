#include "tools/compiler/dependencies.hpp"

namespace ascsim::compiler {
namespace {

std::string escaped(std::string_view name) {
  std::string text;
  for (const char c : name) {
    if (c == ' ' || c == '#' || c == '$') text += c == '$' ? '$' : '\\';
    text += c;
  }
  return text;
}

}  // namespace

FileSet parse_dependencies(std::string_view rule) {
  FileSet files;
  std::string name;
  for (size_t at = rule.find(':') + 1; at <= rule.size(); ++at) {
    const std::string_view rest = rule.substr(at);
    if (rest.starts_with("\\ ") || rest.starts_with("\\#") || rest.starts_with("$$")) {
      name += rule[++at];
    } else if (!rest.empty() && rest[0] != ' ' && rest[0] != '\n' && !rest.starts_with("\\\n")) {
      name += rest[0];
    } else if (!name.empty()) {
      files.insert(std::filesystem::absolute(name));
      name.clear();
    }
  }
  return files;
}

std::string format_dependencies(std::string_view target, const FileSet& files) {
  std::string rule = escaped(target) + ":";
  for (const auto& file : files) rule += " \\\n  " + escaped(file.native());
  return rule + "\n";
}

}  // namespace ascsim::compiler
