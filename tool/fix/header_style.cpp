#include "fix/header_style.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

#include <array>

#include "support/error.hpp"

namespace abiparity {
namespace {

/// The directives that stand before the first declaration, outside every #if but the guard.
std::vector<Directive> opening_directives(const Tokens& tokens) {
  const std::vector<Directive>& all = tokens.directives();
  const bool guarded = all.size() > 1 && all[0].name.starts_with("if") && all[1].name == "define" &&
                       tokens.contains(all[0], tokens[all[1].begin + 2].text);
  std::vector<Directive> opening;
  int depth = guarded ? -1 : 0;
  std::size_t next = 0;
  for (const Directive& directive : all) {
    if (depth <= 0 && directive.begin != next) break;
    next = directive.end;
    if (directive.name.starts_with("if")) ++depth;
    if (depth <= 0) opening.push_back(directive);
    if (directive.name == "endif") --depth;
  }
  return opening;
}

/// After the last opening #include; else after the guard; else before the first token.
Splice include_line(const Tokens& tokens, std::string_view header, const std::string& newline) {
  const std::string line = text("#include <{0}>{1}", header, newline);
  const std::vector<Directive> opening = opening_directives(tokens);
  const auto after = [&](const Directive& d) { return tokens[d.end - 1].next_line; };
  for (const Directive& directive : llvm::reverse(opening)) {
    if (directive.name == "include") return {after(directive), 0, line};
  }
  if (opening.size() > 1 && opening[0].name.starts_with("if")) {
    return {after(opening[1]), 0, newline + line};
  }
  if (!opening.empty() && tokens.contains(opening[0], "once")) {
    return {after(opening[0]), 0, newline + line};
  }
  return {tokens[0].offset, 0, line + newline};
}

bool includes(const Tokens& tokens, std::string_view header_start) {
  return llvm::any_of(tokens.directives(), [&](const Directive& d) {
    return d.name == "include" && tokens.text_of({d.begin + 2, d.end}).starts_with(header_start);
  });
}

}  // namespace

HeaderStyle::HeaderStyle(const Tokens& tokens) {
  const llvm::StringRef source = tokens.source();
  newline_ = 2 * source.count("\r\n") > source.count('\n') ? "\r\n" : "\n";

  static const llvm::Regex kernel_type("^__(aligned_)?(u|s|le|be)(8|16|32|64)$");
  static const llvm::Regex standard_type("^u?int(8|16|32|64)_t$");
  std::array<std::size_t, 3> uses{};
  bool defines_its_own = false;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.in_directive) continue;
    defines_its_own |= tokens[index + 1].text == ";" &&
                       (kernel_type.match(token.text) || standard_type.match(token.text));
    if (token.text.starts_with("__") && kernel_type.match(token.text)) {
      ++uses[static_cast<int>(Dialect::Kernel)];
      has_aligned_aliases_ |= token.text.starts_with("__aligned_");
    } else if (token.text.ends_with("_t") && standard_type.match(token.text)) {
      const bool namespaced = tokens[index - 1].text == "::";
      ++uses[static_cast<int>(namespaced ? Dialect::Namespaced : Dialect::Standard)];
    }
  }
  // A header that makes up its own __u32 may have no __u64.
  if (defines_its_own) uses = {};
  const bool has_kernel_types = includes(tokens, "<linux/types.h>");
  has_aligned_aliases_ |= has_kernel_types;

  if (const auto* most = std::ranges::max_element(uses); *most > 0) {
    dialect_ = static_cast<Dialect>(most - uses.begin());
  } else if (has_kernel_types) {
    dialect_ = Dialect::Kernel;
  } else if (includes(tokens, "<cstdint>")) {
    dialect_ = Dialect::Namespaced;
  } else if (includes(tokens, "<stdint.h>")) {
    dialect_ = Dialect::Standard;
  } else if (includes(tokens, "<linux/") || includes(tokens, "<asm") ||
             source.contains("Linux-syscall-note")) {
    dialect_ = Dialect::Kernel;
    // linux/types.h reads the posix_types.h headers before it defines those macros.
    has_aligned_aliases_ = !source.contains("POSIX_TYPES_H");
    missing_include_ = include_line(tokens, "linux/types.h", newline_);
  } else {
    missing_include_ = include_line(tokens, "stdint.h", newline_);
  }
}

std::string HeaderStyle::integer(std::uint64_t bits, bool is_signed) const {
  if (dialect_ == Dialect::Kernel) return text("__{0}{1}", is_signed ? "s" : "u", bits);
  return text("{0}{1}int{2}_t", dialect_ == Dialect::Namespaced ? "std::" : "",
              is_signed ? "" : "u", bits);
}

std::optional<std::string> HeaderStyle::aligned_alias(std::string_view type) const {
  if (!has_aligned_aliases_ || (type != "__u64" && type != "__le64" && type != "__be64")) return {};
  return text("__aligned_{0}", type.substr(2));
}

}  // namespace abiparity
