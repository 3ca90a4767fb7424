#include <llvm/ADT/STLExtras.h>

#include "fix/plan.hpp"

namespace abiparity {
namespace {

/// For a type that is as wide as a pointer, whether it is signed.
std::optional<bool> word_type_sign(TokenRange type, const Tokens& tokens) {
  if (type.begin >= type.end || !tokens[type.begin].is_word()) return {};
  if (tokens[type.end - 1].text == "*") return false;
  unsigned words = 0;
  bool is_signed = true;
  for (std::size_t index = type.begin; index < type.end; ++index) {
    std::string_view word = tokens[index].text;
    if (word.starts_with("__kernel_")) word.remove_prefix(std::string_view("__kernel_").size());
    if (llvm::is_contained({"long", "long_t", "ssize_t", "ptrdiff_t", "intptr_t"}, word)) {
      ++words;
    } else if (llvm::is_contained({"ulong_t", "size_t", "uintptr_t"}, word)) {
      ++words;
      is_signed = false;
    } else if (word == "unsigned") {
      is_signed = false;
    } else if (word != "int" && word != "signed") {
      return {};
    }
  }
  if (words != 1) return {};
  return is_signed;
}

/// `1UL` as `1ULL`; empty for a number of any other type.
std::string with_long_long_suffix(llvm::StringRef number) {
  const std::size_t letter = number.find_first_of("lL");
  if (letter == llvm::StringRef::npos || letter != number.find_last_of("lL")) return "";
  return number.substr(0, letter + 1).str() + number.substr(letter).str();
}

/// What follows a macro's name or an enumerator's `=`.
TokenRange value_of(std::size_t name, const Tokens& tokens) {
  if (const Directive* directive = tokens.directive_of(name)) return {name + 1, directive->end};
  if (tokens[name + 1].text != "=") return {};
  std::size_t end = name + 2;
  while (end < tokens.size() && !llvm::is_contained({",", "}", ";"}, tokens[end].text)) {
    end = (tokens[end].text == "(" ? tokens.closing(end) : end) + 1;
  }
  return {name + 2, end};
}

/// The last argument of the last macro call in an ioctl's definition.
TokenRange last_argument(TokenRange value, const Tokens& tokens) {
  TokenRange argument;
  for (std::size_t open = value.begin + 1; open < value.end; ++open) {
    if (tokens[open].text != "(" || !tokens[open - 1].is_word()) continue;
    const std::size_t close = tokens.closing(open);
    argument = {open + 1, close};
    for (; open < close; ++open) {
      if (tokens[open].text == ",") argument.begin = open + 1;
      if (open >= argument.begin && tokens[open].text == "(") open = tokens.closing(open);
    }
  }
  return argument;
}

Expected<Plan> plan_ioctl(const Type& type, TokenRange argument, const Tokens& tokens,
                          const HeaderStyle& style, bool name_pointee) {
  const std::string old_type(tokens.text_of(argument));
  if (!tokens[argument.begin].is_word() || old_type.empty()) {
    return fail("its argument type is written inside another macro");
  }
  Plan plan;
  std::string written;
  if (name_pointee && tokens[argument.end - 1].text == "*" && !tokens.contains(argument, "void")) {
    written = tokens.text_of({argument.begin, argument.end - 1});
    plan.steps.push_back(text("measure '{0}' instead of a pointer to it", written));
  } else {
    written = style.integer(type.element_bits, type.is_signed);
    for (const std::uint64_t extent : type.extents) written += text("[{0}]", extent);
    plan.uses_integer_types = true;
    plan.steps.push_back(text("measure '{0}' instead of '{1}'", written, old_type));
    if (type.kind != TypeKind::Pointer) {
      plan.cautions.push_back(text("callers must pass '{0}', not '{1}'", written, old_type));
    } else if (old_type.find_first_of("/\n") == std::string::npos) {
      // The pointer type was the header's only word on what the argument is.
      written += text(" /* {0} */", old_type);
    }
  }
  plan.splices.push_back(tokens.replace(argument, written));
  return plan;
}

}  // namespace

std::vector<Splice> widen_expression(TokenRange expression, const Tokens& tokens,
                                     const HeaderStyle& style) {
  std::vector<Splice> splices;
  for (std::size_t index = expression.begin; index < expression.end; ++index) {
    const Token& token = tokens[index];
    std::string written;
    if (token.text == "(") {
      const TokenRange type{index + 1, tokens.closing(index)};
      const bool is_pointer_cast =
          tokens[type.end - 1].text == "*" && tokens[index - 1].text != "sizeof";
      if (const std::optional<bool> sign = word_type_sign(type, tokens); sign && !is_pointer_cast) {
        splices.push_back(tokens.replace(type, style.integer(64, *sign)));
        index = type.end;
      }
    } else if (token.is_number()) {
      written = with_long_long_suffix(token.text);
    } else if (token.text == "__BITS_PER_LONG" || token.text == "BITS_PER_LONG") {
      written = "64";
    } else if (token.text == "_BITUL" || token.text == "_UL") {
      written = std::string(token.text) + "L";
    }
    if (!written.empty()) splices.push_back({token.offset, token.text.size(), written});
  }
  return splices;
}

namespace {

/// An expression, or the body of a macro.
struct Part {
  TokenRange body;
  TokenRange parameters;
  std::string_view macro;
};

/// False if it holds a name that might hide the word size.
bool widen_parts(const Part& first, const Tokens& tokens, const HeaderStyle& style, Plan& widened) {
  std::vector<Part> parts{first};
  for (std::size_t next = 0; next < parts.size(); ++next) {
    const Part part = parts[next];
    const std::vector<Splice> splices = widen_expression(part.body, tokens, style);
    llvm::append_range(widened.splices, splices);
    if (!part.macro.empty()) widened.edited_macros.emplace_back(part.macro);
    if (!splices.empty() && !part.macro.empty()) {
      widened.steps.push_back(text("make {0} count in 64-bit words", part.macro));
      widened.widens_macros = true;
    }
    for (std::size_t index = part.body.begin; index < part.body.end; ++index) {
      const Token& token = tokens[index];
      const auto covers = [&](const Splice& s) {
        return s.offset <= token.offset && token.offset < s.end();
      };
      if (!token.is_word() || token.text == "sizeof" || llvm::any_of(splices, covers) ||
          tokens.contains(part.parameters, token.text) ||
          std::ranges::count(parts, token.text, &Part::macro) > 0) {
        continue;
      }
      const auto defines = [&](const Directive& d) {
        return d.name == "define" && tokens[d.begin + 2].text == token.text;
      };
      if (llvm::count_if(tokens.directives(), defines) != 1) return false;
      const Directive& line = *llvm::find_if(tokens.directives(), defines);
      const std::size_t after_name = line.begin + 3;
      const std::size_t body =
          tokens.defines_function_macro(line) ? tokens.closing(after_name) + 1 : after_name;
      parts.push_back({{body, line.end}, {after_name, body}, token.text});
    }
  }
  return true;
}

/// Whether a macro's body names a width by a number, or shifts a 1 that is no long.
bool assumes_a_width(TokenRange body, const Tokens& tokens) {
  for (std::size_t index = body.begin; index < body.end; ++index) {
    const std::string_view word = tokens[index].text;
    const bool is_narrow =
        tokens[index].is_number() && word.find_first_of("lL") == std::string_view::npos;
    if (is_narrow && (tokens[index + 1].text == "<<" ||
                      llvm::is_contained({"5", "31", "32", "0x1f", "0x1F"}, word)))
      return true;
  }
  return false;
}

}  // namespace

bool widen_with_macros(TokenRange expression, const Tokens& tokens, const HeaderStyle& style,
                       Plan& plan) {
  Plan widened = plan;
  if (!widen_parts({expression}, tokens, style, widened) ||
      widened.splices.size() == plan.splices.size())
    return false;
  plan = std::move(widened);
  plan.uses_integer_types = true;
  return true;
}

Error widen_bitmap_macros(const Tokens& tokens, const HeaderStyle& style, Plan& plan) {
  for (const Directive& directive : tokens.directives()) {
    const std::size_t name = directive.begin + 2;
    if (!tokens.defines_function_macro(directive)) continue;
    const TokenRange body{tokens.closing(name + 1) + 1, directive.end};
    const auto has = [&](const char* word) { return tokens.contains(body, word); };
    const bool splits_a_number = has("/") || has("%") || (has("[") && (has(">>") || has("<<")));
    if (!splits_a_number) continue;
    const bool indexes = has("[") || has("<<") || has("%");
    Plan widened = plan;
    if (widen_parts({body, {name + 1, body.begin}, tokens[name].text}, tokens, style, widened) &&
        !assumes_a_width(body, tokens)) {
      plan = std::move(widened);
    } else if (indexes || !widen_expression(body, tokens, style).empty()) {
      return fail("the macro '{0}' may index it, and cannot be made to follow 64-bit words",
                  tokens[name].text);
    }
  }
  return Error::success();
}

Expected<Plan> plan_constant(const Constant& moved, const Constant& kept, const Tokens& tokens,
                             const HeaderStyle& style, bool name_pointee) {
  if (moved.location.offset != kept.location.offset) {
    return fail("an #if gives each side its own value on purpose");
  }
  const std::size_t name = tokens.index_at(kept.location.offset);
  if (kept.location.in_macro) return fail("it is declared inside a macro");
  const TokenRange value = value_of(name, tokens);

  if (kept.is_ioctl && !kept.measures.empty() && !moved.measures.empty()) {
    const Type& type = kept.measures.front();
    if (type.record && type.record->location.source->foreign) {
      return fail("it passes a '{0}', from someone else's header ({1})", type.record->name,
                  type.record->location.file());
    }
    const bool is_word = type.kind == TypeKind::Integer || type.kind == TypeKind::Pointer;
    if (is_word && type.element_bits != moved.measures.front().element_bits) {
      return plan_ioctl(type, last_argument(value, tokens), tokens, style, name_pointee);
    }
  }
  Plan plan{.splices = widen_expression(value, tokens, style)};
  if (plan.splices.empty()) return fail("its value comes from other macros or types");
  plan.uses_integer_types = llvm::any_of(plan.splices, [&](const Splice& splice) {
    return splice.text == style.integer(64, false) || splice.text == style.integer(64, true);
  });
  plan.steps.emplace_back("compute it in 64 bits");
  return plan;
}

}  // namespace abiparity
