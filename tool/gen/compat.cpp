#include "gen/compat.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <deque>

#include "gen/c_names.hpp"
#include "gen/compat_handler.hpp"
#include "support/glob.hpp"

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

/// A header's records and ioctls that both sides of a pair have, the user's side first.
struct SharedUnit {
  std::string header;
  std::vector<std::pair<const Record*, const Record*>> records;
  std::vector<std::pair<const Constant*, const Constant*>> ioctls;
};

std::vector<SharedUnit> shared_units(const Interface& user, const Interface& native) {
  std::vector<SharedUnit> units;
  for (const Unit& unit : native.units) {
    const auto other = std::ranges::lower_bound(user.units, unit.header, {}, &Unit::header);
    if (other == user.units.end() || other->header != unit.header) continue;
    SharedUnit& shared = units.emplace_back(SharedUnit{unit.header});
    llvm::StringMap<const Record*> records;
    for (const RecordPtr& record : other->records) records[record->name] = record.get();
    for (const RecordPtr& record : unit.records) {
      if (const Record* narrow = records.lookup(record->name)) {
        shared.records.emplace_back(narrow, record.get());
      }
    }
    llvm::StringMap<const Constant*> constants;
    for (const Constant& constant : other->constants) constants[constant.name] = &constant;
    for (const Constant& constant : unit.constants) {
      const Constant* narrow = constants.lookup(constant.name);
      if (narrow && narrow->is_ioctl && narrow->validity == Validity::Valid &&
          narrow->arguments.empty()) {
        shared.ioctls.emplace_back(narrow, &constant);
      }
    }
  }
  return units;
}

/// What the pairs have in common.
struct Survey {
  /// What differs on one pair is written for all, so that the same calls compile on each.
  std::set<Subject> differing;
  std::set<std::string> matched_patterns;
  std::vector<Unconverted> left;
  std::vector<std::string> notes;
  /// In the branch that is being written. A header may lack a guard.
  std::set<std::string> included;
};

/// The code for one pair. A record's twin and converters follow those of the records in it.
class PairWriter {
 public:
  PairWriter(const SidePair& pair, std::vector<SharedUnit> units, const CompatOptions& options,
             Survey& survey)
      : records_(pair, options), units_(std::move(units)), survey_(survey) {
    for (const SharedUnit& unit : units_) {
      for (const auto& [user, native] : unit.records) {
        if (!shapes_.alike(*user, *native)) survey.differing.insert(subject_of(*native));
      }
      for (const auto& [user, native] : unit.ioctls) {
        if (static_cast<std::uint32_t>(user->value ^ native->value) == 0) continue;
        survey.differing.insert({native->name, native->location.file()});
      }
    }
  }

  Expected<std::string> write(const Interface& user_side, const Interface& native_side,
                              const std::string& for_x32, bool is_for_handler_only) {
    std::string includes;
    for (const SharedUnit& unit : units_) {
      const std::size_t written = records_.twins.size();
      bool is_needed = false;
      for (const auto& [user, native] : unit.records) {
        if (is_wanted(native->name) && survey_.differing.contains(subject_of(*native)) &&
            !is_part_of_hidden(*native)) {
          is_needed = true;
          if (!is_for_handler_only) records_.convert(*user, *native);
        }
      }
      if (!is_for_handler_only) is_needed = records_.twins.size() > written;
      if (!is_needed || !survey_.included.insert(unit.header).second) continue;
      Expected<std::string> include = include_of(unit.header);
      if (!include) return include;
      includes += *include + "\n";
    }
    for (const SharedUnit& unit : units_) {
      for (const auto& [user, native] : unit.ioctls) add_ioctl(*user, *native);
    }
    Expected<std::string> handler =
        write_handler(user_side, native_side, records_, for_x32, survey_.included, survey_.notes);
    report_left();
    if (!handler) return handler;
    std::string hide;
    std::string restore;
    for (const std::string& name : records_.shadowed) {
      hide += text("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
      restore += text("#pragma pop_macro(\"{0}\")\n", name);
    }
    const std::string code =
        records_.twins.empty() ? includes
                               : "\n" + includes + hide + twins_begin + records_.twins + twins_end;
    return code + records_.converters + restore + (ioctls_.empty() ? "" : "\n" + ioctls_) +
           *handler;
  }

 private:
  bool is_wanted(const std::string& name) {
    bool wanted = shapes_.options.records.empty();
    for (const std::string& pattern : shapes_.options.records) {
      if (!matches(pattern, name) && !matches(pattern, bare_name(name))) continue;
      survey_.matched_patterns.insert(pattern);
      wanted = true;
    }
    return wanted;
  }

  /// A typedef in a record that kernel code cannot see may be hidden with it. It is converted
  /// only where another record needs it.
  bool is_part_of_hidden(const Record& part) const {
    if (!shapes_.options.kernel_dialect || part.name != bare_name(part.name)) return false;
    const auto is_part = [&](const Field& field) {
      return field.member->type.record.get() == &part;
    };
    return llvm::any_of(units_, [&](const SharedUnit& unit) {
      return llvm::any_of(llvm::make_second_range(unit.records), [&](const Record* holder) {
        return llvm::any_of(flatten(*holder), is_part) && time_record_in(*holder);
      });
    });
  }

  void add_ioctl(const Constant& user, const Constant& native) {
    const bool has_twin = llvm::any_of(native.measures, [&](const Type& type) {
      return type.record && records_.was_asked_for(*type.record) &&
             survey_.differing.contains(subject_of(*type.record));
    });
    const bool differs = survey_.differing.contains({native.name, native.location.file()});
    if (!(is_wanted(native.name) && differs) && !has_twin) return;
    if (!numbered_.insert(native.name).second) return;
    ioctls_ += text("#define {0}{1} {2:x8}U\n", llvm::StringRef(shapes_.options.prefix).upper(),
                    native.name, static_cast<std::uint32_t>(user.value));
  }

  /// Several pairs may give the same reason.
  void report_left() {
    for (const Unconverted& it : records_.left) {
      const bool is_known = llvm::any_of(survey_.left, [&](const Unconverted& other) {
        return other.record == it.record && other.reason == it.reason &&
               other.location.file() == it.location.file();
      });
      if (!is_known) survey_.left.push_back(it);
    }
  }

  CompatRecords records_;
  CompatShapes& shapes_ = records_.shapes;
  const std::vector<SharedUnit> units_;
  Survey& survey_;
  std::set<std::string> numbered_;
  std::string ioctls_;
};

/// An x86-64 kernel gives the calls of i386 and of x32 to one handler.
bool is_second_abi(const SidePair& pair, const std::vector<SidePair>& pairs,
                   const CompatOptions& options) {
  return !options.handler.empty() && pair.name() == "x32:x86_64" &&
         llvm::any_of(pairs, [](const SidePair& it) { return it.name() == "i386:x86_64"; });
}

Error check_options(const std::vector<SidePair>& pairs, const CompatOptions& options) {
  const llvm::StringRef prefix = options.prefix;
  const auto is_word = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  if (prefix.trim('_').empty() || llvm::isDigit(prefix[0]) || !llvm::all_of(prefix, is_word)) {
    return fail("--prefix takes the start of a C name, such as compat_, not '{0}'", prefix);
  }
  for (const SidePair& pair : pairs) {
    if (pair.user->abi->pointer_bits > pair.kernel->abi->pointer_bits) {
      return fail("name the 32-bit ABI first: --pair {0}:{1}", pair.kernel->abi->name,
                  pair.user->abi->name);
    }
    if (llvm::count_if(pairs, [&](const SidePair& it) {
          return it.kernel->abi == pair.kernel->abi && !is_second_abi(it, pairs, options);
        }) > 1) {
      return fail("two pairs end in {0}; make a header for each, with a --prefix of its own",
                  pair.kernel->abi->name);
    }
  }
  return Error::success();
}

}  // namespace

Expected<CompatCode> generate_compat(const std::vector<Interface>& interfaces,
                                     const std::vector<SidePair>& pairs,
                                     const CompatOptions& options) {
  if (Error error = check_options(pairs, options)) return error;
  Survey survey;
  CompatOptions for_x32 = options;
  for_x32.prefix += "x32_";
  std::deque<PairWriter> writers;
  for (const SidePair& pair : pairs) {
    writers.emplace_back(
        pair,
        shared_units(interface_of(interfaces, pair.user), interface_of(interfaces, pair.kernel)),
        is_second_abi(pair, pairs, options) ? for_x32 : options, survey);
  }
  std::string body = options.kernel_dialect ? kernel_includes : portable_includes;
  const auto write = [&](std::size_t index, const std::string& x32_handler) {
    return writers[index].write(interface_of(interfaces, pairs[index].user),
                                interface_of(interfaces, pairs[index].kernel), x32_handler,
                                is_second_abi(pairs[index], pairs, options));
  };
  const auto second = llvm::find_if(
      pairs, [&](const SidePair& pair) { return is_second_abi(pair, pairs, options); });
  const char* directive = "if";
  for (const auto& [index, pair] : llvm::enumerate(pairs)) {
    if (is_second_abi(pair, pairs, options)) continue;
    body +=
        text("\n#{0} {1}\n", std::exchange(directive, "elif"), condition_for({pair.kernel->abi}));
    survey.included.clear();
    const bool has_second = second != pairs.end() && second->kernel->abi == pair.kernel->abi;
    if (has_second) {
      Expected<std::string> code = write(second - pairs.begin(), "");
      if (!code) return code.takeError();
      body += *code;
    }
    Expected<std::string> code = write(index, has_second ? for_x32.prefix + options.handler : "");
    if (!code) return code.takeError();
    body += *code;
  }
  for (const std::string& pattern : options.records) {
    if (!survey.matched_patterns.contains(pattern)) return fail("no record matches '{0}'", pattern);
  }
  body += "\n#else\n#error \"no compat code for this ABI: add it with --pair\"\n#endif\n";
  CompatCode result{.left = std::move(survey.left), .notes = std::move(survey.notes)};
  result.header = text(
      "/* Made by 'abiparity gen compat'. A converter clears its target first, and returns 0 or a\n"
      " * negative errno: EOVERFLOW, a value does not fit; EINVAL, a union's tag is unknown;\n"
      " * EMSGSIZE, there are more elements than 'room'. */\n"
      "#ifndef ABIPARITY_COMPAT_{0}\n#define ABIPARITY_COMPAT_{0}\n\n{1}\n#endif\n",
      digest(body), body);
  return result;
}

}  // namespace abiparity
