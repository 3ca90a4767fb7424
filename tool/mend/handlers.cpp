#include "mend/handlers.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include "gen/c_names.hpp"
#include "gen/ioctl_direction.hpp"
#include "mend/survey.hpp"

namespace abiparity::mend {
namespace {

using llvm::StringRef;

constexpr std::uint64_t max_stack_bits = std::uint64_t{512} * 8;

/// The type of a table's member, such as "long (*)(struct file *, unsigned int, unsigned long)".
StringRef member_type(const audit::Table& table, const std::string& member) {
  const code::File& file = *table.file;
  for (const code::Field& field : file.fields) {
    if (file.strings[field.name] == member &&
        file.strings[file.types[field.record].record_name] == table.kind->record)
      return file.strings[file.types[field.type].spelling];
  }
  return "";
}

std::string name_for(StringRef type) {
  const StringRef word = type.rtrim(" *").rsplit(' ').second;
  const std::map<StringRef, const char*> usual{{"socket", "sock"},    {"block_device", "bdev"},
                                               {"tty_struct", "tty"}, {"fb_info", "info"},
                                               {"snd_hwdep", "hw"},   {"scsi_device", "sdev"}};
  if (usual.contains(word)) return usual.at(word);
  return type.contains("mode_t") ? "mode" : word.empty() ? "value" : word.str();
}

}  // namespace

std::optional<OpeningSwitch> opening_switch(const SourceText& source, const Location& function) {
  const Tokens& tokens = source.tokens;
  const std::size_t name = tokens.index_at(function.offset);
  OpeningSwitch place{&source, source.declaration_at(name), 0, parameter_names(source, name)};
  const std::size_t body = tokens.closing(name + 1) + 1;
  const std::size_t keyword = source.find({body, place.function.end}, "switch");
  if (place.parameters.size() < 2 || tokens[body].text != "{" || keyword >= place.function.end ||
      tokens[keyword + 2].text != place.parameters[place.parameters.size() - 2] ||
      tokens[keyword + 4].text != "{")
    return std::nullopt;
  for (std::size_t at = body + 1; at < keyword; ++at) {
    if (tokens[at].in_directive ||
        (tokens[at].is_word() && tokens[at + 1].text == "(" && tokens[at].text != "compat_ptr"))
      return std::nullopt;
  }
  place.brace = keyword + 4;
  return place;
}

bool only_passes_on(const audit::Table& table) {
  return table.compat &&
         (table.compat == table.native || table.compat.name() == table.kind->pass_through);
}

Error HandlerWriter::read_signature() {
  const audit::TableKind& kind = *entry_.table.kind;
  const StringRef own = member_type(entry_.table, kind.compat);
  const auto [result, parameters] = own.split("(*)(");
  if (parameters.empty()) return fail("'{0}' has no member for a compat handler", kind.record);
  if (member_type(entry_.table, kind.native).split("(*)(").second != parameters) {
    return fail(
        "the core copies the argument for .{0} but not for .{1}, which needs a copy of its own",
        kind.native, kind.compat);
  }
  result_ = result.trim();
  for (const StringRef type : llvm::split(parameters.drop_back(), ", ")) {
    types_.push_back(type.str());
    names_.push_back(name_for(type));
  }
  names_[names_.size() - 2] = "cmd";
  names_.back() = "arg";
  return Error::success();
}

std::string HandlerWriter::call_of(const std::string& function, const std::string& number,
                                   const std::string& argument) const {
  std::vector<std::string> arguments(names_.begin(), names_.end() - 2);
  arguments.insert(arguments.end(), {number, argument});
  return with_arguments("\t\treturn " + function, arguments) + ";\n";
}

std::string HandlerWriter::pointer() const {
  return StringRef(types_.back()).contains('*')
             ? names_.back()
             : text("(unsigned long)compat_ptr({0})", names_.back());
}

/// DRM copies for its drivers, and has an entry that takes a record in the kernel's memory.
Expected<std::string> HandlerWriter::through_core(const BrokenCall& call) {
  const PassedType& type = *call.copied_by_core;
  if (type.native.bit_size > max_stack_bits)
    return fail("'{0}' is too large for the stack", type.name());
  const IoctlDirection parts(call.ioctl.number, *type.layouts.front().program.pair.kernel);
  std::string copies[2];
  for (const bool is_outward : {false, true}) {
    if (!(is_outward ? parts.copies_out : parts.copies_in)) continue;
    Expected<std::string> copier = conversions_.copier(type, is_outward);
    if (!copier) return copier;
    copies[is_outward] = text("\tif ({0}({1}))\n\t\treturn -EFAULT;\n", *copier,
                              is_outward ? "argp, &data" : "&data, argp");
  }
  conversions_.headers.insert(
      {"<drm/drm_drv.h>", "<drm/drm_file.h>", "<drm/drm_ioctl.h>", "<linux/uaccess.h>"});
  const std::string name = conversions_.fresh("compat_" + StringRef(call.ioctl.name).lower());
  functions_ += function_head("static long", name, {"struct file *file", "void __user *argp"}) +
                text(
                    "\tstruct drm_file *priv = file->private_data;\n"
                    "\tconst struct drm_ioctl_desc *desc = priv->minor->dev->driver->ioctls;\n"
                    "\t{0} data = {{};\n\tlong ret;\n\n"
                    "\tdesc += DRM_IOCTL_NR({1}) - DRM_COMMAND_BASE;\n{2}"
                    "\tret = drm_ioctl_kernel(file, desc->func, &data, desc->flags);\n{3}"
                    "\treturn ret;\n}\n",
                    type.name(), native_number(call.ioctl), copies[0], copies[1]);
  return with_arguments("\t\treturn " + name,
                        {names_.front(), text("compat_ptr({0})", names_.back())}) +
         ";\n";
}

Expected<std::string> HandlerWriter::cases(bool is_passed_on) {
  const std::string& native = entry_.table.native.name();
  const std::string& command = names_[names_.size() - 2];
  // By statement, the labels for all architectures and those for x32 alone.
  llvm::MapVector<std::string, std::pair<std::string, std::string>, std::map<std::string, unsigned>>
      labels;
  // Two names may stand for one number.
  std::set<std::uint32_t> taken;
  for (const BrokenCall* call : calls_) {
    if (!call->ioctl.header.empty()) {
      const auto [before, name] = StringRef(call->ioctl.header).split("/include/uapi/");
      if (!name.empty() && !llvm::is_contained(entry_.table.file->strings, call->ioctl.header))
        conversions_.headers.insert("<" + name.str() + ">");
    }
    std::string served;
    if (call->copied_by_core) {
      if (Error error = through_core(*call).moveInto(served)) return error;
    }
    const std::string argument =
        call->extends_sign ? text("(compat_long_t){0}", names_.back()) : pointer();
    for (const BrokenCall::Number& number : call->numbers) {
      if (!taken.insert(number.value).second) continue;
      const bool is_native = number.value == call->ioctl.number ||
                             (call->with_old_time && call->with_old_time->value == number.value);
      if (is_passed_on && is_native && !call->extends_sign && served.empty()) continue;
      const std::string statement =
          !served.empty()
              ? served
              : call_of(native, is_native ? command : native_number(call->ioctl), argument);
      auto& [for_all, for_x32] = labels[statement];
      (number.is_for_x32() ? for_x32 : for_all) +=
          text("\tcase {0}:\n", conversions_.name_of(*call, number, macros_));
    }
  }
  std::string code;
  for (const auto& [statement, own] : labels) {
    const auto& [for_all, for_x32] = own;
    // Elsewhere x32's number may be that of another label.
    if (!for_x32.empty())
      code += text("#ifdef CONFIG_X86_X32_ABI\n{0}{1}#endif\n", for_x32,
                   for_all.empty() ? statement : "");
    if (!for_all.empty()) code += for_all + statement;
  }
  return code;
}

Expected<HandlerWriter::Written> HandlerWriter::add_cases(const OpeningSwitch& place) {
  if (Error error = read_signature()) return error;
  if (place.parameters.size() != names_.size()) return fail("its parameters are not the table's");
  names_ = place.parameters;
  Expected<std::string> added = cases(/*is_passed_on=*/false);
  if (!added) return added.takeError();
  return Written{(macros_.empty() ? "" : "\n" + macros_) + functions_,
                 {place.source->edit({place.source->line_after(place.brace), 0, *added})},
                 text("give {0}() a case that calls {1}()", entry_.table.compat.name(),
                      entry_.table.native.name())};
}

Expected<Edit> HandlerWriter::fill_slot(const SourceText& source, const Location& slot,
                                        const std::string& handler, bool is_conditional) const {
  const audit::TableKind& kind = *entry_.table.kind;
  const Tokens& tokens = source.tokens;
  std::size_t value = tokens.index_at(slot.offset);
  // An assignment's place is where its statement starts.
  const std::size_t equals = source.find({value, tokens.index_at(source.line_after(value))}, "=");
  // GCC's old form of a designator is `member: value`.
  if (!llvm::is_contained({"=", "&", ":"}, tokens[value - 1].text)) value = equals + 1;
  const std::size_t member = value - 2 - (tokens[value - 1].text == "&");
  if (tokens[member].text != (entry_.table.compat ? kind.compat : kind.native))
    return fail("a macro fills in the table at {0}:{1}", slot.file(), slot.line);
  if (tokens[value].text == "&") ++value;
  if (entry_.table.compat) return source.edit(tokens.replace({value, value + 1}, handler));

  const std::size_t start = tokens.line_start(tokens[member].offset);
  const std::string_view ending = tokens[value + 1].text;
  const std::string_view before = tokens[tokens.index_at(start) - 1].text;
  const bool is_last = ending == "}" && tokens[value].next_line;
  const bool is_own_line =
      (is_last || tokens[value + 1].next_line) && tokens[tokens.index_at(start) - 1].next_line &&
      (ending == "," || is_last
           ? tokens.index_at(start) + (tokens[member - 1].text == ".") == member
           : ending == ";" && before != ")" && before != "else");
  const auto guarded = [&](const std::string& line) {
    return is_conditional ? "#ifdef CONFIG_COMPAT\n" + line + "#endif\n" : line;
  };
  if (!is_own_line) {
    if (ending != "," && ending != "}")
      return fail("{0}:{1} sets the handler under a condition", slot.file(), slot.line);
    const std::string added = text(", .{0} = {1}", kind.compat, handler);
    return source.edit(
        {tokens[value].end(), 0, is_conditional ? "\n" + guarded("\t" + added + "\n") : added});
  }
  // The equals signs stay in one column.
  const StringRef content = source.file->content;
  std::string gap = content.slice(tokens[member].end(), tokens[member + 1].offset).str();
  const bool is_lined_up = gap.size() > 1 || (gap == " " && content.contains("   ="));
  if (gap.find('\t') != std::string::npos) {
    const std::size_t column = (kind.native.size() + 1) / 8 + gap.size();
    gap.assign(std::max<std::size_t>(column - std::min(column, (kind.compat.size() + 1) / 8), 1),
               '\t');
  } else if (is_lined_up) {
    gap.resize(
        std::max(gap.size() + kind.native.size(), kind.compat.size() + 1) - kind.compat.size(),
        ' ');
  }
  return source.edit(
      // The last member may lack its comma.
      {is_last ? start : source.line_after(value + 1), 0,
       guarded(text("{0}{1}{2}{3}{4}{5}\n", content.slice(start, tokens[member].offset),
                    kind.compat, gap,
                    content.slice(tokens[member + 1].offset, tokens[member + 2].offset), handler,
                    is_last ? "," : ending))});
}

Expected<HandlerWriter::Written> HandlerWriter::add_handler(SourceTexts& texts, bool passes_rest) {
  if (Error error = read_signature()) return error;
  const audit::Table& table = entry_.table;
  const std::string& pass_through = table.kind->pass_through;
  Expected<std::string> added = cases(passes_rest || only_passes_on(table));
  if (!added) return added.takeError();
  Written written;
  if (added->empty() && table.compat) return written;

  std::string handler = pass_through;
  written.words = text("set .{0} to {1}", table.kind->compat, handler);
  if (!added->empty() || pass_through.empty()) {
    StringRef stem = table.native.name();
    if (!stem.consume_back("_unlocked_ioctl")) stem.consume_back("_ioctl");
    // A core's handler says nothing of the driver.
    if (llvm::any_of(calls_, [](const BrokenCall* it) { return it->copied_by_core.has_value(); }))
      stem = StringRef(table.owner.name()).rsplit('_').first;
    handler = stem.str() + "_compat_ioctl";
    if (conversions_.fresh(handler) != handler)
      handler = conversions_.fresh(stem.str() + "_ioctl32");

    std::string rest = "\t\treturn -ENOIOCTLCMD;\n";
    if (table.compat) {
      rest = call_of(table.compat.name(), "cmd", "arg");
    } else if (passes_rest) {
      rest = pass_through.empty() ? call_of(table.native.name(), "cmd", pointer())
                                  : call_of(pass_through, "cmd", "arg");
    }
    std::vector<std::string> parameters;
    for (const auto& [type, name] : llvm::zip(types_, names_))
      parameters.push_back(StringRef(type).rtrim().str() +
                           (StringRef(type).rtrim().ends_with("*") ? "" : " ") + name);
    const std::string body =
        added->empty() ? StringRef(llvm::join(llvm::split(rest, "\n\t"), "\n")).drop_front().str()
                       : text("\tswitch (cmd) {{\n{0}\tdefault:\n{1}\t}\n", *added, rest);
    const std::string code = (macros_.empty() ? "" : "\n" + macros_) + functions_ +
                             function_head("static " + result_, handler, parameters) + body + "}\n";
    const bool is_always_named =
        table.compat && llvm::any_of(entry_.slots, [&](const Location& it) {
          const SourceText& source = texts.of(it);
          const std::size_t index = source.tokens.index_at(it.offset);
          return !source.is_conditional_within(source.declaration_at(index), index);
        });
    written.code = code;
    written.without_compat = is_always_named ? text("#else\n#define {0} NULL\n", handler) : "";
    written.words =
        table.compat && !only_passes_on(table)
            ? text("add {0}(), which takes it ahead of {1}()", handler, table.compat.name())
            : text("set .{0} to a new {1}()", table.kind->compat, handler);
  }
  for (const Location& slot : entry_.slots) {
    Expected<Edit> edit = fill_slot(texts.of(slot), slot, handler, handler != pass_through);
    if (!edit) return edit.takeError();
    written.edits.push_back(std::move(*edit));
  }
  return written;
}

}  // namespace abiparity::mend
