#include "mirror/rust_repr.hpp"

#include <llvm/Support/Regex.h>

#include <string>

namespace abiparity {
namespace {

using llvm::StringRef;

/// Comments and literals may hold anything that looks like code.
std::string code_of(StringRef rest) {
  std::string code;
  while (!rest.empty()) {
    if (rest.starts_with("//")) {
      rest = rest.substr(rest.find_first_of("\r\n"));
    } else if (rest.consume_front("/*")) {
      for (int depth = 1; depth > 0 && !rest.empty();) {
        const int step = rest.starts_with("/*") - rest.starts_with("*/");
        depth += step;
        rest = rest.substr(step == 0 ? 1 : 2);
      }
    } else if (rest.consume_front("r#\"")) {
      rest = rest.split("\"#").second;
    } else if (rest.consume_front("\"")) {
      while (!rest.empty() && !rest.consume_front("\""))
        rest = rest.substr(rest[0] == '\\' ? 2 : 1);
    } else if (rest.size() > 2 && rest[0] == '\'' && (rest[2] == '\'' || rest[1] == '\\')) {
      rest = rest.substr(rest[1] == '\\' ? 3 : 2).split('\'').second;
    } else {
      code += rest.front();
      rest = rest.drop_front();
    }
  }
  return code;
}

/// The brackets that are still open tell.
bool ends_inside_macro(StringRef code) {
  int depth = 0;
  for (std::size_t at = code.size(); at-- > 0;) {
    depth += (code[at] == '}' || code[at] == ')') - (code[at] == '{' || code[at] == '(');
    if (depth >= 0) continue;
    const StringRef opener = code.take_front(at).rtrim();
    if (opener.ends_with("!") || opener.ends_with("=>")) return true;
    depth = 0;
  }
  return false;
}

}  // namespace

RustRepr repr_after(StringRef before) {
  static const llvm::Regex as_in_c(
      "repr[[:space:]]*\\(([^]]*[,[:space:]])?(C|transparent)[,)[:space:]]");
  const std::string code = code_of(before);
  // Its attributes stand after the end of the item before it.
  if (as_in_c.match(StringRef(code).substr(code.find_last_of(";{}") + 1))) return RustRepr::C;
  return ends_inside_macro(code) ? RustRepr::Unknown : RustRepr::Default;
}

}  // namespace abiparity
