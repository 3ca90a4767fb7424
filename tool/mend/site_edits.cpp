#include "mend/site_edits.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace abiparity::mend {
namespace {

/// `test ? one : other` in place of a call.
Splice conditional(const SourceText& source, TokenRange call,
                   const std::vector<std::pair<std::string, std::string>>& branches,
                   const std::string& otherwise = "") {
  const Tokens& tokens = source.tokens;
  const std::string indent = text("\n{0}\t", tokens.indentation(tokens[call.begin].offset));
  std::string words;
  for (const auto& [test, value] : branches) words += text("{0} ?{1}{2} :{1}", test, indent, value);
  words += otherwise.empty() ? tokens.text_of(call) : otherwise;
  const std::string_view before = tokens[call.begin - 1].text;
  const bool stands_alone =
      before == "(" ? tokens[call.end].text == ")"
                    : (before == "return" || before == "=") && tokens[call.end].text == ";";
  return tokens.replace(call, stands_alone ? words : "(" + words + ")");
}

/// The address as one of a twin. An index must count twins too.
std::string as_address_of(const std::string& twin, const Tokens& tokens, TokenRange address) {
  std::string index;
  const bool is_element = tokens[address.begin].text == "&" && tokens[address.end - 1].text == "]";
  for (std::size_t at = address.begin; at < address.end && index.empty(); ++at) {
    const std::string_view word = tokens[at].text;
    const std::size_t end = word == "(" || word == "[" ? tokens.closing(at) : at;
    if (is_element && word == "[" && end + 1 == address.end) {
      index = text(end == at + 2 ? " + {0}" : " + ({0})", tokens.text_of({at + 1, end}));
      address = {address.begin + 1, at};
    } else if (word == "+" && !is_element) {
      index = text(" {0}", tokens.text_of({at, address.end}));
      address.end = at;
    }
    at = end;
  }
  if (const std::size_t cast = tokens.closing(address.begin);
      tokens[address.begin].text == "(" && tokens[cast - 1].text == "*" && cast + 2 == address.end)
    address.begin = cast + 1;
  return text(address.end == address.begin + 1 ? "({0} __user *){1}{2}" : "({0} __user *)({1}){2}",
              twin, tokens.text_of(address), index);
}

Expected<Splice> convert_scalar(const SourceText& source, TokenRange call, const Site& site,
                                Conversions& conversions) {
  const Tokens& tokens = source.tokens;
  auto branches = conversions.twins(site.type);
  if (!branches) return branches.takeError();
  const TypeKind kind = site.type.native.type.kind;
  if (kind != TypeKind::Integer && kind != TypeKind::Pointer)
    return fail("the '{0}' at {1}:{2} is no plain number", site.type.name(), site.at.file(),
                site.at.line);
  const std::vector<TokenRange> arguments = source.arguments_at(call.begin + 1);
  const std::string_view value = tokens.text_of(arguments.front());
  for (std::string& twin : llvm::make_second_range(*branches)) {
    const std::string address = as_address_of(twin, tokens, arguments.back());
    if (kind == TypeKind::Integer) {
      twin = text("{0}({1}, {2})", tokens[call.begin].text, value, address);
    } else if (site.is_outward) {
      twin = text("{0}(ptr_to_compat({1}), {2})", tokens[call.begin].text, value, address);
    } else {
      twin = text("{0}((void __user **)&{1}, {2})", conversions.pointer_getter(), value, address);
    }
  }
  return conditional(source, call, *branches);
}

/// The macro gets a twin for the type.
Expected<Splice> convert_macro(const SourceText& source, std::size_t use, const Site& site,
                               Conversions& conversions) {
  const Tokens& tokens = source.tokens;
  Expected<std::string> copier = conversions.copier(site.type, site.is_outward);
  if (!copier) return copier.takeError();
  const Directive& definition = *tokens.directive_of(site.token);
  const std::vector<TokenRange> arguments = source.arguments_at(site.token + 1);
  const llvm::StringRef content = source.file->content;
  const std::string rest =
      content.slice(tokens[definition.begin + 2].end(), tokens[site.token].offset).str() + *copier +
      content.slice(tokens[site.token].end(), tokens[arguments[1].end - 1].end()).str() +
      content.slice(tokens[arguments[2].end].offset, tokens[definition.end - 1].end()).str();
  return tokens.replace({use, use + 1}, conversions.macro(tokens[use].text, site.type, rest));
}

Expected<Splice> convert_member(const SourceText& source, TokenRange call, const Site& site,
                                Conversions& conversions) {
  auto branches = conversions.twins(site.type);
  if (!branches) return branches.takeError();
  const Tokens& tokens = source.tokens;
  for (std::string& twin : llvm::make_second_range(*branches)) {
    twin = text("{0}{1}(({2} __user *){3}){4}", tokens.text_of({call.begin, site.token}),
                tokens.gap_before(site.token), twin, tokens[site.token].text,
                tokens.text_of({site.token + 1, call.end}));
  }
  return conditional(source, call, *branches);
}

/// The number tells a program with a 32-bit time_t. All others are told by their ABI.
Expected<Splice> convert_time(const SourceText& source, TokenRange call, const Users& users,
                              Conversions& conversions) {
  const Site& site = *users.front().second;
  const std::vector<std::string> arguments = source.texts_of(source.arguments_at(call.begin + 1));
  const auto call_of = [&](const std::string& copier) {
    return text("{0}({1}, {2})", copier, arguments[0], arguments[1]);
  };
  Expected<std::string> copier =
      conversions.copier(site.type, site.type.layouts.front(), site.is_outward);
  if (!copier) return copier.takeError();
  std::string macros;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> tests;
  for (const BrokenCall* user : llvm::make_first_range(users))
    tests.insert(site.command + " == " + conversions.name_of(*user, *user->with_old_time, macros));
  if (!macros.empty()) conversions.add("\n" + macros);

  PassedType recent = site.type;
  std::erase_if(recent.layouts,
                [](const PassedType::Layout& it) { return !it.program.has_wide_time; });
  std::string otherwise;
  if (llvm::any_of(recent.layouts, [&](const PassedType::Layout& it) {
        return !audit::is_laid_out_alike(it.user, recent.native);
      })) {
    if (Error error = conversions.copier(recent, site.is_outward).moveInto(otherwise)) return error;
    otherwise = call_of(otherwise);
  }
  return conditional(source, call, {{llvm::join(tests, " || "), call_of(*copier)}}, otherwise);
}

}  // namespace

Expected<Splice> convert_site(const SourceText& source, const Users& users,
                              Conversions& conversions) {
  const Site& site = *users.front().second;
  const std::size_t name = source.tokens.index_at(site.at.offset);
  const TokenRange call{name, source.tokens.closing(name + 1) + 1};
  if (site.kind == Site::Kind::Scalar) return convert_scalar(source, call, site, conversions);
  if (site.kind == Site::Kind::Member) return convert_member(source, call, site, conversions);
  if (site.kind == Site::Kind::Macro) return convert_macro(source, name, site, conversions);
  if (site.kind == Site::Kind::Relay) {
    Expected<std::string> relay = conversions.relay(site, std::string(source.tokens[name].text));
    if (!relay) return relay.takeError();
    return source.tokens.replace({name, name + 1}, *relay);
  }
  std::vector<std::string> arguments = source.texts_of(source.arguments_at(name + 1));
  if (site.skipped) {
    Expected<std::string> size = conversions.sizer(site.skipped->first);
    if (!size) return size.takeError();
    std::string& address = arguments[site.kind == Site::Kind::Copy && !site.is_outward];
    address.replace(address.find(site.skipped->second), site.skipped->second.size(), *size + "()");
  }
  if (site.is_single && !site.command.empty() && depends_on_time(site.type) &&
      llvm::all_of(users, [](const auto& it) { return it.first->with_old_time.has_value(); }))
    return convert_time(source, call, users, conversions);
  if (site.is_sized_by_command) {
    std::vector<std::pair<std::string, std::string>> branches;
    for (const auto& [user, own] : users) {
      Expected<std::string> copier = conversions.copier(own->type, own->is_outward);
      if (!copier) return copier.takeError();
      const std::pair branch(text("{0} == {1}", site.command, user->ioctl.name),
                             text("{0}({1}, {2})", *copier, arguments[0], arguments[1]));
      if (!llvm::is_contained(branches, branch)) branches.push_back(branch);
    }
    return conditional(source, call, branches);
  }
  if (site.is_single_by_test) {
    Expected<std::string> copier = conversions.copier(site.type, site.is_outward);
    if (!copier) return copier.takeError();
    return conditional(
        source, call,
        {{"in_compat_syscall()", text("{0}({1}, {2})", *copier, arguments[0], arguments[1])}});
  }
  if (site.kind == Site::Kind::Size) arguments.clear();
  if (site.kind == Site::Kind::Copy && site.is_single) arguments.pop_back();
  Expected<std::string> function = site.kind == Site::Kind::Size ? conversions.sizer(site.type)
                                   : site.kind == Site::Kind::Duplicate
                                       ? conversions.duplicator(site.type, source.tokens[name].text)
                                   : site.is_single
                                       ? conversions.copier(site.type, site.is_outward)
                                       : conversions.array_copier(site.type, site.is_outward);
  if (!function) return function.takeError();
  return source.tokens.replace(call, text("{0}({1})", *function, llvm::join(arguments, ", ")));
}

}  // namespace abiparity::mend
