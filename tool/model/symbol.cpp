#include "model/symbol.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace abiparity {

ScopedName scoped_name_of(std::string_view symbol_name) {
  llvm::StringRef rest = llvm::StringRef(symbol_name).split('@').first;
  ScopedName name;
  // "vtable for X", "typeinfo name for X", "non-virtual thunk to X::f()".
  const llvm::StringRef lead = rest.take_until([](char c) { return c == '<' || c == '('; });
  if (const std::size_t at = std::min(lead.find(" for "), lead.find(" to ")); at != lead.npos) {
    name.is_class_data =
        llvm::is_contained({"vtable", "VTT", "typeinfo", "construction"}, rest.split(' ').first);
    rest = rest.drop_front(at + 1).split(' ').second;
  }
  std::string plain;
  for (int depth = 0; !rest.empty(); rest = rest.drop_front()) {
    const char letter = rest.front();
    if (depth == 0 &&
        (letter == '(' || llvm::StringRef(plain).ends_with("::operator") || plain == "operator"))
      break;
    if (letter == '<' || letter == '[') {
      name.is_instance |= letter == '<';
      ++depth;
    } else if (letter == '>' || letter == ']') {
      --depth;
    } else if (depth == 0) {
      // A function template's result type stands before it.
      plain += letter;
      if (letter == ' ') plain.clear();
    }
  }
  const std::size_t last = plain.rfind("::");
  name.scope = last == std::string::npos ? "" : plain.substr(0, last);
  name.identifier =
      llvm::StringRef(plain).substr(last == std::string::npos ? 0 : last + 2).ltrim('~');
  return name;
}

bool is_source_file(std::string_view name) {
  return llvm::is_contained({"c", "cc", "cp", "cpp", "cxx", "c++", "C"},
                            llvm::StringRef(name).rsplit('.').second);
}

}  // namespace abiparity
