#include "mend/conversions.hpp"

#include <llvm/ADT/StringExtras.h>

#include "gen/c_names.hpp"
#include "gen/ioctl_direction.hpp"
#include "model/ioctl_number.hpp"

namespace abiparity::mend {
namespace {

using audit::is_laid_out_alike;
using Layout = PassedType::Layout;

/// A larger twin does not go on the stack.
constexpr std::uint64_t max_stack_bytes = 512;

bool is_identifier(llvm::StringRef name) {
  return !llvm::isDigit(name.front()) &&
         llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

bool is_x32(const Layout& layout) { return layout.program.pair.user->name == "x32"; }

std::string stem_of(const PassedType& type) {
  const Type& native = type.native.type;
  if (native.record) return llvm::StringRef(bare_name(native.record->name)).lower();
  if (native.kind == TypeKind::Pointer) return "pointer";
  return native.is_signed ? "long" : "ulong";
}

std::vector<std::string> copy_parameters(bool is_outward) {
  if (is_outward) return {"void __user *to", "const void *from"};
  return {"void *to", "const void __user *from"};
}

const char* way_word(bool is_outward) { return is_outward ? "to" : "from"; }

/// The first program that has the same layout, and so gives it its name.
const Layout& first_like(const PassedType& type, const Layout& layout) {
  return *llvm::find_if(type.layouts,
                        [&](const Layout& it) { return is_laid_out_alike(it.user, layout.user); });
}

std::string flavour_of(const PassedType& type, const Layout& layout) {
  const Layout& first = first_like(type, layout);
  if (is_x32(first)) return "x32";
  return first.program.has_wide_time ? "compat_time64" : "compat";
}

}  // namespace

std::string native_number(const audit::Ioctl& ioctl) {
  // Kernel code may know the number by a name of its own, and be unable to use the programs'.
  for (const code::NamedConstant& it : ioctl.constant
                                           ? llvm::ArrayRef<code::NamedConstant>()
                                           : llvm::ArrayRef(ioctl.where.file->constants)) {
    const std::string& name = ioctl.where.file->strings[it.name];
    if (it.is_ioctl && !it.takes_arguments &&
        static_cast<std::uint32_t>(it.value) == ioctl.number && name.starts_with(ioctl.name))
      return name;
  }
  const bool is_macro =
      is_identifier(ioctl.name) && !(ioctl.constant && ioctl.constant->takes_arguments);
  return is_macro ? ioctl.name : text("{0:x}", ioctl.number);
}

bool depends_on_time(const PassedType& type) {
  return llvm::any_of(type.layouts, [&](const Layout& one) {
    return llvm::any_of(type.layouts, [&](const Layout& other) {
      return one.program.pair == other.program.pair && !is_laid_out_alike(one.user, other.user);
    });
  });
}

Conversions::Conversions(std::function<bool(const std::string&)> is_taken,
                         const std::vector<CompatChoice>& choices)
    : options_{.kernel_dialect = true,
               .for_patch = true,
               .is_taken = std::move(is_taken),
               .choices = choices} {}

std::string Conversions::fresh(std::string name) const {
  const std::string stem = name;
  for (int count = 2; options_.is_taken(name); ++count) name = text("{0}_{1}", stem, count);
  return name;
}

std::string Conversions::name_of(const BrokenCall& call, const BrokenCall::Number& number,
                                 std::string& macros) {
  std::string native = native_number(call.ioctl);
  if (number.value == call.ioctl.number) return native;
  const IoctlDirection parts(number.value, *number.program.pair.kernel);
  const std::uint32_t size = ioctl_size(number.value);
  if (!is_identifier(native)) return text("{0:x}", number.value);
  std::string name = native + (llvm::isDigit(native.back()) ? "_32" : "32");
  if (number.is_for_x32()) name = native + "_X32";
  if (number.program.has_wide_time) name += "_TIME64";
  name = fresh(name);
  if (!numbers_.insert(name).second) return name;

  std::string type = text("u8[{0}]", size);
  for (const PassedType::Layout& layout :
       number.measured ? number.measured->layouts : std::vector<PassedType::Layout>()) {
    if (layout.program.pair == number.program.pair && layout.user.bit_size / 8 == size &&
        layout.program.has_wide_time == number.program.has_wide_time)
      type = twin(*number.measured, layout);
  }
  const char letter = static_cast<char>(number.value >> 8);
  const std::string group = llvm::isPrint(letter) && letter != '\'' && letter != '\\'
                                ? text("'{0}'", letter)
                                : text("{0:x2}", number.value >> 8 & 0xff);
  macros += parts.copies_in || parts.copies_out
                ? text("#define {0} {1}({2}, {3:x2}, {4})\n", name, parts.macro(), group,
                       number.value & 0xff, type)
                : text("#define {0} {1:x}\n", name, number.value);
  return name;
}

Expected<std::vector<Conversions::Variant>> Conversions::variants_of(const PassedType& type) {
  if (depends_on_time(type)) {
    return fail(
        "'{0}' changes with the size of time_t, and nothing tells where it is copied "
        "which a program has; give the call a new number with a __kernel_timespec",
        type.name());
  }
  const Layout& own = type.layouts.front();
  const auto x32 = llvm::find_if(type.layouts, is_x32);
  if (x32 == type.layouts.end() || is_laid_out_alike(own.user, x32->user))
    return std::vector<Variant>{{&own, "in_compat_syscall()"}};
  // This is how code for all architectures asks for x32.
  std::vector<Variant> variants{{&own, "in_compat_syscall() && !COMPAT_USE_64BIT_TIME"},
                                {&*x32, "in_compat_syscall() && COMPAT_USE_64BIT_TIME"}};
  std::erase_if(variants,
                [&](const Variant& it) { return is_laid_out_alike(it.layout->user, type.native); });
  return variants;
}

Expected<std::vector<std::pair<std::string, std::string>>> Conversions::twins(
    const PassedType& type) {
  auto variants = variants_of(type);
  if (!variants) return variants.takeError();
  std::vector<std::pair<std::string, std::string>> all;
  for (const auto& [layout, test] : *variants) all.emplace_back(test, twin(type, *layout));
  return all;
}

CompatRecords& Conversions::records_for(const PassedType& type, const Layout& layout) {
  const std::string prefix = flavour_of(type, layout) + "_";
  Flavour& flavour = flavours_[prefix];
  if (flavour.records) return *flavour.records;
  flavour.options = options_;
  flavour.options.prefix = prefix;
  const auto side_on = [](const Abi* abi) {
    return std::make_shared<const Side>(Side{.label = abi->name, .abi = abi});
  };
  const AbiPair pair = first_like(type, layout).program.pair;
  return flavour.records.emplace(SidePair{side_on(pair.user), side_on(pair.kernel)},
                                 flavour.options);
}

void Conversions::collect(CompatRecords& records) {
  code_ += std::exchange(records.twins, "");
  code_ += std::exchange(records.converters, "");
}

std::string Conversions::twin(const PassedType& type, const Layout& layout) {
  const Type& user = first_like(type, layout).user.type;
  const Type& native = type.native.type;
  if (native.kind == TypeKind::Pointer) return "compat_uptr_t";
  if (!user.record || !native.record) {
    if (user.element_bits != 32) return text("u8[{0}]", layout.user.bit_size / 8);
    return native.is_signed ? "compat_long_t" : "compat_ulong_t";
  }
  CompatRecords& records = records_for(type, layout);
  records.declare(*user.record, *native.record);
  collect(records);
  return records.shapes.twin_name(*native.record);
}

Expected<std::string> Conversions::converter(const PassedType& type, const Layout& layout,
                                             bool is_outward) {
  const Record& native = *type.native.type.record;
  CompatRecords& records = records_for(type, layout);
  if (!records.convert(*first_like(type, layout).user.type.record, native,
                       is_outward ? Ways::ToCompat : Ways::FromCompat)) {
    const Unconverted& left = records.left.back();
    return fail("'{0}' has no converter: {1}", left.record,
                llvm::StringRef(left.reason).split(":\n").first);
  }
  collect(records);
  return records.shapes.converter_name(native, !is_outward);
}

Expected<std::pair<std::string, std::string>> Conversions::through_twin(const PassedType& type,
                                                                        const Layout& layout,
                                                                        bool is_outward) {
  const Type& user = first_like(type, layout).user.type;
  const Type& native = type.native.type;
  const std::string name = twin(type, layout);
  if (native.kind == TypeKind::Pointer) {
    return std::pair(std::string(),
                     is_outward ? "\treturn put_user(ptr_to_compat(*(void __user *const *)from),\n"
                                  "\t\t\t(compat_uptr_t __user *)to);\n"
                                : text("\treturn {0}(to, from);\n", pointer_getter()));
  }
  if (!user.record || !native.record) {
    const char* wide = native.is_signed ? "long" : "unsigned long";
    return std::pair(
        std::string(),
        is_outward
            ? text("\treturn put_user(*(const {0} *)from, ({1} __user *)to);\n", wide, name)
            : text("\treturn get_user(*({0} *)to, (const {1} __user *)from);\n", wide, name));
  }
  std::string converter;
  if (Error error = this->converter(type, layout, is_outward).moveInto(converter)) return error;
  if (user.record->size <= max_stack_bytes) {
    return std::pair(
        text(is_outward ? "\t{0} twin;\n\n" : "\t{0} twin;\n\tunsigned long left;\n\n", name),
        text(is_outward ? "\t{0}(&twin, from);\n\treturn copy_to_user(to, &twin, sizeof(twin));\n"
                        // Drivers count on zeros where a copy has failed.
                        : "\tleft = copy_from_user(&twin, from, sizeof(twin));\n"
                          "\t{0}(to, &twin);\n\treturn left;\n",
             converter));
  }
  headers.insert("<linux/slab.h>");
  return std::pair(
      text("\t{0} *twin;\n\tunsigned long left;\n\n", name),
      "\ttwin = kvmalloc(sizeof(*twin), GFP_KERNEL);\n\tif (!twin)\n\t\treturn sizeof(*twin);\n" +
          text(is_outward
                   ? "\t{0}(twin, from);\n\tleft = copy_to_user(to, twin, sizeof(*twin));\n"
                   : "\tleft = copy_from_user(twin, from, sizeof(*twin));\n\t{0}(to, twin);\n",
               converter) +
          "\tkvfree(twin);\n\treturn left;\n");
}

Expected<std::string> Conversions::once(
    const std::string& name, llvm::function_ref<Expected<std::string>(const std::string&)> write) {
  if (written_.contains(name)) return written_[name];
  const std::string own = fresh(name);
  Expected<std::string> code = write(own);
  if (!code) return code;
  code_ += *code;
  return written_[name] = own;
}

Expected<std::string> Conversions::copier(const PassedType& type, const Layout& layout,
                                          bool is_outward) {
  return once(
      text("copy_{0}_{1}_{2}", stem_of(type), way_word(is_outward), flavour_of(type, layout)),
      [&](const std::string& name) -> Expected<std::string> {
        auto body = through_twin(type, layout, is_outward);
        if (!body) return body.takeError();
        return function_head("static unsigned long", name, copy_parameters(is_outward)) +
               body->first + body->second + "}\n";
      });
}

Expected<std::string> Conversions::copier(const PassedType& type, bool is_outward) {
  const auto write = [&](const std::string& name) -> Expected<std::string> {
    auto variants = variants_of(type);
    if (!variants) return variants.takeError();
    const std::string plain = with_arguments(text("\treturn copy_{0}_user", way_word(is_outward)),
                                             {"to", "from", text("sizeof({0})", type.name())}) +
                              ";\n";
    const std::string head =
        function_head("static unsigned long", name, copy_parameters(is_outward));
    if (variants->size() == 1) {
      const auto [layout, test] = variants->front();
      auto body = through_twin(type, *layout, is_outward);
      if (!body) return body.takeError();
      const std::string otherwise = test.find(' ') == std::string::npos ? test : "(" + test + ")";
      return head + body->first + text("\tif (!{0})\n\t", otherwise) +
             llvm::join(llvm::split(llvm::StringRef(plain).rtrim(), '\n'), "\n\t") + "\n" +
             body->second + "}\n";
    }
    std::string branches;
    for (const auto& [layout, test] : *variants) {
      Expected<std::string> own = copier(type, *layout, is_outward);
      if (!own) return own;
      branches += text("\tif ({0})\n\t\treturn {1}(to, from);\n", test, *own);
    }
    return head + branches + plain + "}\n";
  };
  return once(text("copy_{0}_{1}_user", stem_of(type), way_word(is_outward)), write);
}

Expected<std::string> Conversions::sizer(const PassedType& type) {
  return once(stem_of(type) + "_user_size", [&](const std::string& name) -> Expected<std::string> {
    auto all = twins(type);
    if (!all) return all.takeError();
    std::string branches;
    for (const auto& [test, own] : *all)
      branches += text("\tif ({0})\n\t\treturn sizeof({1});\n", test, own);
    return function_head("static size_t", name, {"void"}) + branches +
           text("\treturn sizeof({0});\n}\n", type.name());
  });
}

Expected<std::string> Conversions::with_payload(const PassedType& type, bool is_outward) {
  const auto element_of = [](const Member& record) {
    Member element = record.type.record->members.back();
    element.type.extents.erase(element.type.extents.begin());
    element.type.spelling = llvm::StringRef(element.type.spelling).split('[').first.rtrim();
    element.bit_size = element.type.element_bits * element.type.element_count();
    return element;
  };
  PassedType element{element_of(type.native)};
  bool differs = false;
  for (const Layout& layout : type.layouts) {
    element.layouts.push_back({layout.program, element_of(layout.user)});
    differs |= !is_laid_out_alike(element.layouts.back().user, element.native);
  }
  const char* way = way_word(is_outward);
  Expected<std::string> head = copier(type, is_outward);
  if (!head) return head;
  Expected<std::string> rest =
      differs ? array_copier(element, is_outward) : text("copy_{0}_user", way);
  if (!rest) return rest;
  auto all = twins(type);
  if (!all) return all.takeError();
  const std::string& member = element.native.name;
  std::string code = text(
      "\tconst size_t start = offsetof({0}, {1});\n\tsize_t own = start;\n\n"
      "\tif (!in_compat_syscall())\n\t\treturn copy_{2}_user(to, from, size);\n"
      "\tif (size < sizeof({0}) || {3}(to, from))\n\t\treturn size;\n",
      type.name(), member, way, *head);
  for (const auto& [test, own] : *all)
    code += text("\tif ({0})\n\t\town = offsetof({1}, {2});\n", test, own, member);
  return code +
         with_arguments("\treturn " + *rest, {is_outward ? "to + own" : "to + start",
                                              is_outward ? "from + start" : "from + own",
                                              text("size - sizeof({0})", type.name())}) +
         ";\n";
}

Expected<std::string> Conversions::array_copier(const PassedType& type, bool is_outward) {
  std::vector<std::string> parameters = copy_parameters(is_outward);
  parameters.emplace_back("size_t size");
  const auto has_payload = [](const Member& it) {
    const RecordPtr& record = it.type.record;
    return record && !record->members.empty() && record->members.back().type.is_flexible();
  };
  if (has_payload(type.native) &&
      llvm::all_of(type.layouts, [&](const Layout& it) { return has_payload(it.user); })) {
    return once(text("copy_whole_{0}_{1}_user", stem_of(type), way_word(is_outward)),
                [&](const std::string& name) -> Expected<std::string> {
                  Expected<std::string> body = with_payload(type, is_outward);
                  if (!body) return body;
                  return "\n/* The size is that of the kernel's record with its array. */" +
                         function_head("static unsigned long", name, parameters) + *body + "}\n";
                });
  }
  const auto write = [&](const std::string& name) -> Expected<std::string> {
    Expected<std::string> single = copier(type, is_outward);
    if (!single) return single;
    Expected<std::string> size = sizer(type);
    if (!size) return size;
    return "\n/* The size is that of the kernel's array. */" +
           function_head("static unsigned long", name, parameters) +
           text(
               "\tconst size_t each = sizeof({0});\n\n"
               "\tif (!in_compat_syscall())\n\t\treturn copy_{1}_user(to, from, size);\n"
               "\tfor (; size >= each; size -= each) {{\n\t\tif ({2}(to, from))\n\t\t\tbreak;\n"
               "\t\t{3} += each;\n\t\t{1} += {4}();\n\t}\n\treturn size;\n}\n",
               type.name(), way_word(is_outward), *single, way_word(!is_outward), *size);
  };
  return once(text("copy_{0}_array_{1}_user", stem_of(type), way_word(is_outward)), write);
}

Expected<std::string> Conversions::relay(const Site& site, const std::string& function) {
  const Site::Relay& relay = site.relay;
  const auto write = [&](const std::string& name) -> Expected<std::string> {
    auto variants = variants_of(site.type);
    if (!variants) return variants.takeError();
    std::vector<std::string> arguments = relay.names;
    arguments[relay.memory] = "&twin";
    arguments[relay.size] = "sizeof(twin)";
    if (const auto given = relay.size_in_number) {
      arguments[*given] =
          text("{0} == {1} ? sizeof(twin) : {0}", relay.names[*given], relay.names[relay.size]);
    }
    const std::string call = text("{0}({1})", function, llvm::join(arguments, ", "));
    std::string branches;
    for (const auto& [layout, test] : *variants) {
      if (layout->user.bit_size / 8 > max_stack_bytes)
        return fail("'{0}' is too large for the stack", site.type.name());
      Expected<std::string> convert = converter(site.type, *layout, site.is_outward);
      if (!convert) return convert;
      branches += text(
          site.is_outward
              ? "\tif ({0}) {{\n\t\t{1} twin;\n\n\t\t{2}(&twin, {3});\n\t\treturn {4};\n\t}\n"
              : "\tif ({0}) {{\n\t\t{1} twin = {{};\n\t\t{5} ret = {4};\n\n\t\t{2}({3}, "
                "&twin);\n\t\treturn ret;\n\t}\n",
          test, twin(site.type, *layout), *convert, relay.names[relay.memory], call, relay.result);
    }
    return function_head("static " + relay.result, name, relay.parameters) + branches +
           with_arguments("\treturn " + function, relay.names) + ";\n}\n";
  };
  return once(function + "_" + stem_of(site.type), write);
}

Expected<std::string> Conversions::duplicator(const PassedType& type, llvm::StringRef function) {
  const auto write = [&](const std::string& name) -> Expected<std::string> {
    Expected<std::string> copy = array_copier(type, /*is_outward=*/false);
    if (!copy) return copy;
    headers.insert("<linux/slab.h>");
    const bool is_array = function.contains("_array_");
    std::vector<std::string> parameters{"const void __user *from", "size_t size"};
    if (is_array) parameters.insert(parameters.begin() + 1, "size_t count");
    return function_head("static void *", name, parameters) +
           text(
               "\tvoid *to;\n\n\tif (!in_compat_syscall())\n\t\treturn {1}(from, {2}size);\n{3}"
               "\tto = {4}malloc(size, GFP_USER | __GFP_NOWARN);\n"
               "\tif (!to)\n\t\treturn ERR_PTR(-ENOMEM);\n"
               "\tif ({0}(to, from, size)) {{\n\t\t{4}free(to);\n\t\treturn "
               "ERR_PTR(-EFAULT);\n\t}\n"
               "\treturn to;\n}\n",
               *copy, function, is_array ? "count, " : "",
               is_array ? "\tif (check_mul_overflow(count, size, &size))\n\t\treturn "
                          "ERR_PTR(-EOVERFLOW);\n"
                        : "",
               function.starts_with("v") ? "kv" : "k");
  };
  return once(text("{0}_{1}_user", function.rsplit('_').first, stem_of(type)), write);
}

std::string Conversions::pointer_getter() {
  return llvm::cantFail(once("get_compat_pointer", [](const std::string& name) {
    return function_head("static int", name,
                         {"void __user **to", "const compat_uptr_t __user *from"}) +
           "\tcompat_uptr_t address;\n\tint ret = get_user(address, from);\n\n"
           "\t*to = compat_ptr(address);\n\treturn ret;\n}\n";
  }));
}

std::string Conversions::macro(llvm::StringRef original, const PassedType& type,
                               const std::string& rest) {
  const std::string stem = stem_of(type);
  const bool is_upper = original.upper() == original;
  return llvm::cantFail(
      once(text("{0}_{1}", original, is_upper ? llvm::StringRef(stem).upper() : stem),
           [&](const std::string& name) { return "\n#define " + name + rest + "\n"; }));
}

}  // namespace abiparity::mend
