#include "rewrite/compat.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "policy/matching.hpp"
#include "rewrite/c_names.hpp"
#include "rewrite/compat_shape.hpp"
#include "rewrite/index.hpp"

namespace abiparity {
namespace {

constexpr const char* portable_includes =
    "#include <errno.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <string.h>\n";
constexpr const char* kernel_includes =
    "#include <linux/compat.h>\n#include <linux/errno.h>\n#include <linux/string.h>\n";

/// A twin states its alignment, and GCC warns where a packed twin holds a better aligned one.
constexpr const char* twins_begin = R"(
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wpacked-not-aligned"
#endif
#pragma pack(push, 1)
)";
constexpr const char* twins_end = "\n#pragma pack(pop)\n#pragma GCC diagnostic pop\n";

Subject subject_of(const Record& record) { return {record.name, record.location.file()}; }

/// The code for one pair. A record's twin and converters follow those of the records in it.
class PairWriter {
 public:
  PairWriter(AbiPair pair, const CompatOptions& options, std::vector<Unconverted>& left,
             std::set<std::string>& matched)
      : shapes_(pair, options), left_(left), matched_(matched) {}

  Expected<std::string> write(const Interface& user, const Interface& native) && {
    std::string includes;
    for (const Unit& unit : native.units) {
      const auto other = std::ranges::lower_bound(user.units, unit.header, {}, &Unit::header);
      if (other == user.units.end() || other->header != unit.header) continue;
      const std::size_t written = twins_.size();
      add_records(*other, unit);
      add_ioctls(*other, unit);
      if (twins_.size() == written) continue;
      Expected<std::string> include = include_of(unit.header);
      if (!include) return include;
      includes += *include + "\n";
    }
    std::string code = twins_.empty() ? "" : "\n" + includes + twins_begin + twins_ + twins_end;
    return code + converters_ + (ioctls_.empty() ? "" : "\n" + ioctls_);
  }

 private:
  bool is_wanted(const std::string& name) {
    bool wanted = shapes_.options.records.empty();
    for (const std::string& pattern : shapes_.options.records) {
      if (!matches(pattern, name) && !matches(pattern, bare_name(name))) continue;
      matched_.insert(pattern);
      wanted = true;
    }
    return wanted;
  }

  void add_records(const Unit& user, const Unit& native) {
    llvm::StringMap<const Record*> by_name;
    for (const RecordPtr& record : user.records) by_name[record->name] = record.get();
    for (const RecordPtr& record : native.records) {
      const Record* other = by_name.lookup(record->name);
      if (is_wanted(record->name) && other && !shapes_.alike(*other, *record)) {
        convert(*other, *record);
      }
    }
  }

  void add_ioctls(const Unit& user, const Unit& native) {
    llvm::StringMap<const Constant*> by_name;
    for (const Constant& constant : user.constants) by_name[constant.name] = &constant;
    for (const Constant& constant : native.constants) {
      const Constant* other = by_name.lookup(constant.name);
      if (!other || !other->is_ioctl || other->validity != Validity::Valid) continue;
      const auto number = static_cast<std::uint32_t>(other->value);
      if (number == static_cast<std::uint32_t>(constant.value)) continue;
      const auto is_converted = [&](const Type& type) {
        return type.record && converted_.contains(subject_of(*type.record));
      };
      if (!is_wanted(constant.name) && llvm::none_of(constant.measures, is_converted)) continue;
      if (!numbered_.insert(constant.name).second) continue;
      ioctls_ += text("#define {0}{1} {2:x8}U\n", llvm::StringRef(shapes_.options.prefix).upper(),
                      constant.name, number);
    }
  }

  void declare(const Record& user, const Record& native) {
    if (!declared_.insert(subject_of(native)).second) return;
    declare_inner(user.members, native.members);
    twins_ += "\n" + write_twin(user, native, shapes_);
  }

  void declare_inner(const std::vector<Member>& user, const std::vector<Member>& native) {
    for (const auto& [left, right] : pair_members(user, native)) {
      if (!left || !right) continue;
      declare_inner(left->members, right->members);
      if (left->type.record && right->type.record &&
          !shapes_.is_verbatim(*left->type.record, *right->type.record)) {
        declare(*left->type.record, *right->type.record);
      }
    }
  }

  /// Whether the record has converters afterwards.
  bool convert(const Record& user, const Record& native) {
    const auto [known, is_new] = converted_.try_emplace(subject_of(native), false);
    if (!is_new) return known->second;
    Error error = add_converters(user, native);
    known->second = !error;
    if (error) leave(native, toString(std::move(error)));
    return known->second;
  }

  Error add_converters(const Record& user, const Record& native) {
    if (!is_c_record(native)) return fail("it is declared in C++, and converters are C");
    if (!can_be_named(native)) return fail("C has no name for it; give it a tag");
    if (user.is_union != native.is_union) return fail("it is a union on one side only");
    // The twin serves a converter written by hand as well.
    declare(user, native);
    Expected<Converters> converters = write_converters(user, native, shapes_);
    if (!converters) return converters.takeError();
    for (const MemberSides& call : converters->calls) {
      if (convert(*call.user->type.record, *call.native->type.record)) continue;
      return fail("its member '{0}' is a '{1}', which has none", call.native->name,
                  call.native->type.record->name);
    }
    converters_ += converters->code;
    return Error::success();
  }

  void leave(const Record& record, const std::string& reason) {
    const bool is_known = llvm::any_of(left_, [&](const Unconverted& other) {
      return other.record == record.name && other.reason == reason &&
             other.location.file() == record.location.file();
    });
    if (!is_known) left_.push_back({record.name, record.location, reason});
  }

  CompatShapes shapes_;
  std::vector<Unconverted>& left_;
  std::set<std::string>& matched_;
  std::set<Subject> declared_;
  std::map<Subject, bool> converted_;
  std::set<std::string> numbered_;
  std::string twins_;
  std::string converters_;
  std::string ioctls_;
};

Error check_options(const std::vector<AbiPair>& pairs, const CompatOptions& options) {
  const llvm::StringRef prefix = options.prefix;
  const auto is_word = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  if (prefix.trim('_').empty() || llvm::isDigit(prefix[0]) || !llvm::all_of(prefix, is_word)) {
    return fail("--prefix takes the start of a C name, such as compat_, not '{0}'", prefix);
  }
  for (const AbiPair& pair : pairs) {
    if (pair.user->long_bits > pair.kernel->long_bits) {
      return fail("name the 32-bit ABI first: --pair {0}:{1}", pair.kernel->name, pair.user->name);
    }
    if (pair.user->big_endian != pair.kernel->big_endian) {
      return fail("{0} has two byte orders, and converters swap no bytes", pair.name());
    }
    if (std::ranges::count(pairs, pair.kernel, &AbiPair::kernel) > 1) {
      return fail("two pairs end in {0}; make a header for each, with a --prefix of its own",
                  pair.kernel->name);
    }
  }
  return Error::success();
}

}  // namespace

Expected<CompatCode> generate_compat(const std::vector<Interface>& interfaces,
                                     const std::vector<AbiPair>& pairs,
                                     const CompatOptions& options) {
  if (Error error = check_options(pairs, options)) return error;
  const auto side = [&](const Abi* abi) -> const Interface& {
    return *std::ranges::find(interfaces, abi, &Interface::abi);
  };
  CompatCode result;
  std::set<std::string> matched;
  std::string body = options.kernel_dialect ? kernel_includes : portable_includes;
  for (const AbiPair& pair : pairs) {
    Expected<std::string> code =
        PairWriter(pair, options, result.left, matched).write(side(pair.user), side(pair.kernel));
    if (!code) return code.takeError();
    body += text("\n#{0} {1}\n{2}", pair == pairs.front() ? "if" : "elif",
                 condition_for({pair.kernel}), *code);
  }
  for (const std::string& pattern : options.records) {
    if (!matched.contains(pattern)) return fail("no record matches '{0}'", pattern);
  }
  body += "\n#else\n#error \"no compat code for this ABI: add it with --pair\"\n#endif\n";
  result.header = text(
      "/* Made by 'abiparity gen compat'. A converter clears its target first, and returns 0 or a\n"
      " * negative errno: EOVERFLOW, a value does not fit; EINVAL, a union's tag is unknown;\n"
      " * EMSGSIZE, there are more elements than 'room'. */\n"
      "#ifndef ABIPARITY_COMPAT_{0}\n#define ABIPARITY_COMPAT_{0}\n\n{1}\n#endif\n",
      digest(body), body);
  return result;
}

}  // namespace abiparity
