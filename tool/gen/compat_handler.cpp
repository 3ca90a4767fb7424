#include "gen/compat_handler.hpp"

#include <llvm/ADT/StringExtras.h>

#include "gen/c_names.hpp"
#include "gen/ioctl_direction.hpp"
#include "model/declaration_index.hpp"

namespace abiparity {
namespace {

/// An ioctl, and what it passes on each side.
struct HandledIoctl {
  std::string header;
  Both<const Constant*> constant;
  Both<Type> type;
  bool copies_in = false;
  bool copies_out = false;

  const std::string& name() const { return constant.right->name; }
  std::uint32_t number(bool of_user) const { return constant.on(of_user)->value; }
};

const Constant* constant_named(const Interface& side, llvm::StringRef name) {
  for (const Unit& unit : side.units) {
    const auto found = std::ranges::find(unit.constants, name, &Constant::name);
    if (found != unit.constants.end() && found->validity == Validity::Valid) return &*found;
  }
  return nullptr;
}

/// A record of the headers, or `long` or `unsigned long`.
std::optional<Type> type_named(const Interface& side, llvm::StringRef name) {
  if (name == "long" || name == "unsigned long") {
    return Type{name.str(), name.str(), TypeKind::Integer, name == "long", side.abi().long_bits};
  }
  for (const Unit& unit : side.units) {
    for (const RecordPtr& record : unit.records) {
      if (record->name != name && bare_name(record->name) != name) continue;
      return Type{.kind = TypeKind::Struct, .element_bits = record->size * 8, .record = record};
    }
  }
  return std::nullopt;
}

/// "NAME=in:struct x".
Error apply_stated_argument(llvm::StringRef stated, const Interface& user, const Interface& native,
                            std::vector<HandledIoctl>& ioctls) {
  const auto [name, rest] = stated.split('=');
  const auto [direction, type] = rest.split(':');
  if (!llvm::is_contained({"in", "out", "inout"}, direction.trim()) || type.trim().empty()) {
    return fail("--argument takes IOCTL=in:TYPE, IOCTL=out:TYPE or IOCTL=inout:TYPE, not '{0}'",
                stated);
  }
  const Both<const Constant*> constant{constant_named(user, name.trim()),
                                       constant_named(native, name.trim())};
  const Both<std::optional<Type>> types{type_named(user, type.trim()),
                                        type_named(native, type.trim())};
  if (!constant.left || !constant.right) return fail("--argument: no header defines '{0}'", name);
  if (!types.left || !types.right) return fail("--argument: no header declares '{0}'", type);
  std::erase_if(ioctls, [&](const HandledIoctl& other) { return other.constant == constant; });
  ioctls.push_back({constant.right->location.file(),
                    constant,
                    {*types.left, *types.right},
                    direction.contains("in"),
                    direction.contains("out")});
  return Error::success();
}

Expected<std::vector<HandledIoctl>> ioctls_of(const Interface& user, const Interface& native,
                                              const CompatOptions& options) {
  std::vector<HandledIoctl> ioctls;
  for (const Unit& unit : native.units) {
    for (const Constant& wide : unit.constants) {
      if (!wide.is_ioctl || wide.measures.empty() || !wide.arguments.empty()) continue;
      const Constant* narrow = constant_named(user, wide.name);
      if (!narrow || narrow->measures.empty() || constant_named(native, wide.name) != &wide)
        continue;
      const IoctlDirection number(wide.value, native.abi());
      ioctls.push_back({unit.header,
                        {narrow, &wide},
                        {narrow->measures.front(), wide.measures.front()},
                        number.copies_in,
                        number.copies_out});
    }
  }
  for (const std::string& stated : options.arguments) {
    if (Error error = apply_stated_argument(stated, user, native, ioctls)) return error;
  }
  return ioctls;
}

bool is_alike(const HandledIoctl& ioctl, CompatShapes& shapes) {
  const auto& [user, native] = ioctl.type;
  return ioctl.number(true) == ioctl.number(false) && user.element_bits == native.element_bits &&
         (!user.record || !native.record || shapes.alike(*user.record, *native.record));
}

/// Empty if a case can be written for it.
std::string obstacle_to(const HandledIoctl& ioctl, CompatRecords& records) {
  const auto& [user, native] = ioctl.type;
  if (native.kind == TypeKind::Pointer) {
    return "its number holds a pointer's size, so name what it passes with --argument";
  }
  if (native.is_array()) return "it passes an array";
  if (native.kind == TypeKind::Integer) return "";
  if (!user.record || !native.record) return "C has no name for its argument";
  const bool is_open = llvm::any_of(flatten(*native.record), [&](const Field& field) {
    return is_open_ended(*field.member, *native.record);
  });
  if (native.record->location.source && native.record->location.source->foreign) {
    return text("'{0}' is declared in a header that was not named", native.record->name);
  }
  if (is_open) return text("'{0}' ends in an array of unknown length", native.record->name);
  return records.convert(*user.record, *native.record)
             ? ""
             : text("'{0}' has no converters", native.record->name);
}

std::string write_case(const HandledIoctl& ioctl, const std::string& function,
                       CompatShapes& shapes) {
  const Type& type = ioctl.type.right;
  std::string twin = shapes.integer(ioctl.type.left.element_bits, type.is_signed);
  std::string widen = "both->native = both->twin;";
  std::string narrow =
      "both->twin = both->native;\n\terror = both->twin == both->native ? 0 : -EOVERFLOW;";
  if (type.record) {
    twin = shapes.twin_name(*type.record);
    widen = text("error = {0}(&both->native, &both->twin);\n\tif (error)\n\t\tgoto done;",
                 shapes.converter_name(*type.record, true));
    narrow = text("error = {0}(&both->twin, &both->native);",
                  shapes.converter_name(*type.record, false));
  }
  std::string code = text(
      "\nstatic inline long {0}(struct file *file, void __user *address)\n{{\n"
      "\tstruct {{\n\t\t{1} twin;\n\t\t{2} native;\n\t} *both = kzalloc(sizeof(*both), "
      "GFP_KERNEL);\n"
      "\tlong result = 0;\n\tint error = 0;\n\n\tif (!both)\n\t\treturn -ENOMEM;\n",
      function, twin, type.record ? type.record->name : type.canonical);
  if (ioctl.copies_in) {
    code +=
        "\tif (copy_from_user(&both->twin, address, sizeof(both->twin))) {\n\t\terror = "
        "-EFAULT;\n\t\tgoto done;\n\t}\n\t" +
        widen + "\n";
  }
  code += text("\tresult = {0}(file, {1}, &both->native);\n\tif (result < 0)\n\t\tgoto done;\n",
               shapes.options.handler, ioctl.name());
  if (ioctl.copies_out) {
    code += "\t" + narrow +
            "\n\tif (!error && copy_to_user(address, &both->twin, sizeof(both->twin)))\n\t\terror "
            "= -EFAULT;\n";
  }
  return code + "done:\n\tkfree(both);\n\treturn error ? error : result;\n}\n";
}

/// An x86-64 kernel gives the calls of two ABIs to one handler, and the twins fit only one.
std::string serve_other_abi(const Abi& user, const std::string& for_x32,
                            const std::set<std::uint32_t>& numbers) {
  if (!for_x32.empty())
    return text("\tif (in_x32_syscall())\n\t\treturn {0}(file, number, argument);\n", for_x32);
  if (user.arch != "x86" || numbers.empty()) return "";
  std::string code = text("\tif ({0}in_x32_syscall()) {{\n\t\tswitch (number) {{\n",
                          user.name == "x32" ? "!" : "");
  for (const std::uint32_t number : numbers) code += text("\t\tcase {0:x8}U:\n", number);
  return code + "\t\t\treturn -ENOIOCTLCMD;\n\t\t}\n\t}\n";
}

/// A number without a size does not say what it passes, so the handler passes it on as it is.
void report_plain_numbers(const Interface& native, const std::vector<HandledIoctl>& handled,
                          bool has_cases, CompatRecords& records, std::vector<std::string>& notes) {
  std::vector<const Constant*> plain;
  for (const Unit& unit : native.units) {
    for (const Constant& it : unit.constants) {
      if (it.is_ioctl && it.arguments.empty() &&
          std::ranges::count(handled, it.name, &HandledIoctl::name) == 0)
        plain.push_back(&it);
    }
  }
  const char* advice =
      "say what it passes with --argument, or have 'abiparity audit --patch' read that from the "
      "driver";
  std::string note;
  if (records.twins.empty() || plain.empty()) {
    if (!has_cases && records.shapes.pair.user->abi->name != "x32")
      note = text("the handler converts nothing on {0}, as no number names a type that differs",
                  records.shapes.pair.name());
  } else if (has_cases || records.shapes.pair.user->abi->name == "x32") {
    note = text("the handler passes {0} on unconverted; if one takes a record that differs, {1}",
                llvm::join(llvm::map_range(plain, std::mem_fn(&Constant::name)), ", "), advice);
  } else {
    for (const Constant* it : plain)
      records.left.push_back({it->name, it->location,
                              text("records differ, but the handler converts none; {0}", advice)});
  }
  if (!note.empty() && !llvm::is_contained(notes, note)) notes.push_back(note);
}

}  // namespace

Expected<std::string> write_handler(const Interface& user, const Interface& native,
                                    CompatRecords& records, const std::string& for_x32,
                                    const std::set<std::string>& included,
                                    std::vector<std::string>& notes) {
  CompatShapes& shapes = records.shapes;
  std::vector<Unconverted>& left = records.left;
  const CompatOptions& options = shapes.options;
  if (options.handler.empty()) {
    if (!options.arguments.empty())
      return fail("--argument is for the handler, so give --handler too");
    return "";
  }
  if (!options.kernel_dialect)
    return fail("--handler writes kernel code, so give --dialect kernel");
  if (llvm::isDigit(options.handler[0]) ||
      !llvm::all_of(options.handler, [](char c) { return llvm::isAlnum(c) || c == '_'; })) {
    return fail("--handler takes the name of a C function, not '{0}'", options.handler);
  }
  auto ioctls = ioctls_of(user, native, options);
  if (!ioctls) return ioctls.takeError();

  const std::string handler = options.prefix + options.handler;
  std::set<std::string> headers;
  std::set<std::uint32_t> served;
  std::set<std::uint32_t> differing;
  std::string functions;
  std::string cases;
  for (const HandledIoctl& ioctl : *ioctls) {
    if (is_alike(ioctl, shapes) || !served.insert(ioctl.number(true)).second) continue;
    differing.insert({ioctl.number(true), ioctl.number(false)});
    if (!included.contains(ioctl.header)) headers.insert(ioctl.header);
    cases += text("\tcase {0:x8}U: /* {1} */\n", ioctl.number(true), ioctl.name());
    if (const std::string obstacle = obstacle_to(ioctl, records); !obstacle.empty()) {
      cases += "\t\treturn -ENOIOCTLCMD;\n";
      if (std::ranges::count(left, ioctl.name(), &Unconverted::record) > 0) continue;
      left.push_back(
          {ioctl.name(), ioctl.constant.right->location, obstacle + "; the handler refuses it"});
      continue;
    }
    const std::string function = handler + "_" + llvm::StringRef(ioctl.name()).lower();
    functions += write_case(ioctl, function, shapes);
    cases += text("\t\treturn {0}(file, compat_ptr(argument));\n", function);
  }

  report_plain_numbers(native, *ioctls, !cases.empty(), records, notes);

  std::string code =
      "\n#ifdef CONFIG_COMPAT\n#include <linux/fs.h>\n#include <linux/slab.h>\n#include "
      "<linux/uaccess.h>\n";
  for (const std::string& header : headers) {
    Expected<std::string> include = include_of(header);
    if (!include) return include;
    code += *include + "\n";
  }
  return code + functions +
         text(
             "\n/* For .compat_ioctl. Declare this before the header is included:\n"
             " * long {0}(struct file *file, unsigned int number, void *argument); */\n"
             "static inline long {1}(struct file *file, unsigned int number, unsigned long "
             "argument)\n{{\n"
             "{2}\tswitch (number) {{\n{3}\tdefault:\n\t\treturn compat_ptr_ioctl(file, number, "
             "argument);\n\t}\n}\n"
             "#else\n#define {1} NULL\n#endif\n",
             options.handler, handler, serve_other_abi(user.abi(), for_x32, differing), cases);
}

}  // namespace abiparity
