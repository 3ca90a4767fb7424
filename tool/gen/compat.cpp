#include "gen/compat.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <deque>

#include "gen/c_names.hpp"
#include "gen/compat_handler.hpp"
#include "gen/compat_shape.hpp"
#include "model/declaration_index.hpp"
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

Subject subject_of(const Record& record) { return {record.name, record.location.file()}; }

/// Linux hides the records that are built on time_t from its own code, and so all that hold them.
/// Null if there is none in this one.
const Record* time_record_in(const Record& record) {
  if (llvm::is_contained({"timeval", "timespec", "itimerval", "itimerspec", "timex", "utimbuf"},
                         llvm::StringRef(record.name).split(' ').second)) {
    return &record;
  }
  for (const Field& field : flatten(record)) {
    const RecordPtr& inner = field.member->type.record;
    if (const Record* found = inner ? time_record_in(*inner) : nullptr) return found;
  }
  return nullptr;
}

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
};

/// The code for one pair. A record's twin and converters follow those of the records in it.
class PairWriter {
 public:
  PairWriter(const SidePair& pair, std::vector<SharedUnit> units, const CompatOptions& options,
             Survey& survey)
      : shapes_(pair, options), units_(std::move(units)), survey_(survey) {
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

  Expected<std::string> write(const Interface& user_side, const Interface& native_side) {
    std::string includes;
    for (const SharedUnit& unit : units_) {
      const std::size_t written = twins_.size();
      for (const auto& [user, native] : unit.records) {
        if (is_wanted(native->name) && survey_.differing.contains(subject_of(*native)) &&
            !is_part_of_hidden(*native)) {
          convert(*user, *native);
        }
      }
      if (twins_.size() == written) continue;
      Expected<std::string> include = include_of(unit.header);
      if (!include) return include;
      includes += *include + "\n";
    }
    for (const SharedUnit& unit : units_) {
      for (const auto& [user, native] : unit.ioctls) add_ioctl(*user, *native);
    }
    Expected<std::string> handler = write_handler(
        user_side, native_side, shapes_,
        [&](const Record& user, const Record& native) { return convert(user, native); },
        survey_.left);
    if (!handler) return handler;
    std::string hide;
    std::string restore;
    for (const std::string& name : shadowed_) {
      hide += text("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
      restore += text("#pragma pop_macro(\"{0}\")\n", name);
    }
    const std::string code =
        twins_.empty() ? "" : "\n" + includes + hide + twins_begin + twins_ + twins_end;
    return code + converters_ + restore + (ioctls_.empty() ? "" : "\n" + ioctls_) + *handler;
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
      return type.record && converted_.contains(subject_of(*type.record)) &&
             survey_.differing.contains(subject_of(*type.record));
    });
    const bool differs = survey_.differing.contains({native.name, native.location.file()});
    if (!(is_wanted(native.name) && differs) && !has_twin) return;
    if (!numbered_.insert(native.name).second) return;
    ioctls_ += text("#define {0}{1} {2:x8}U\n", llvm::StringRef(shapes_.options.prefix).upper(),
                    native.name, static_cast<std::uint32_t>(user.value));
  }

  void note_shadowed(const Record& record) {
    for (const Field& field : flatten(record)) {
      if (field.member->is_shadowed) shadowed_.insert(field.member->name);
    }
  }

  void declare(const Record& user, const Record& native) {
    if (!declared_.insert(subject_of(native)).second) return;
    note_shadowed(native);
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
    if (const Record* hidden = shapes_.options.kernel_dialect ? time_record_in(native) : nullptr) {
      return fail("kernel code has no '{0}', so it declares this record differently or not at all",
                  hidden->name);
    }
    // The twin serves a converter written by hand as well.
    declare(user, native);
    for (const bool from_compat : {true, false}) {
      const auto& broken = shapes_.options.broken_converters;
      const auto found = broken.find(shapes_.converter_name(native, from_compat));
      if (found != broken.end()) return fail("they would not compile: {0}", found->second);
    }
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
    const bool is_known = llvm::any_of(survey_.left, [&](const Unconverted& other) {
      return other.record == record.name && other.reason == reason &&
             other.location.file() == record.location.file();
    });
    if (!is_known) survey_.left.push_back({record.name, record.location, reason});
  }

  CompatShapes shapes_;
  const std::vector<SharedUnit> units_;
  Survey& survey_;
  std::set<Subject> declared_;
  std::map<Subject, bool> converted_;
  std::set<std::string> numbered_;
  /// Members whose names are macros too.
  std::set<std::string> shadowed_;
  std::string twins_;
  std::string converters_;
  std::string ioctls_;
};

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
    if (llvm::count_if(
            pairs, [&](const SidePair& it) { return it.kernel->abi == pair.kernel->abi; }) > 1) {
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
  std::deque<PairWriter> writers;
  for (const SidePair& pair : pairs) {
    writers.emplace_back(
        pair,
        shared_units(interface_of(interfaces, pair.user), interface_of(interfaces, pair.kernel)),
        options, survey);
  }
  std::string body = options.kernel_dialect ? kernel_includes : portable_includes;
  for (auto [pair, writer] : llvm::zip(pairs, writers)) {
    Expected<std::string> code =
        writer.write(interface_of(interfaces, pair.user), interface_of(interfaces, pair.kernel));
    if (!code) return code.takeError();
    body += text("\n#{0} {1}\n{2}", pair == pairs.front() ? "if" : "elif",
                 condition_for({pair.kernel->abi}), *code);
  }
  for (const std::string& pattern : options.records) {
    if (!survey.matched_patterns.contains(pattern)) return fail("no record matches '{0}'", pattern);
  }
  body += "\n#else\n#error \"no compat code for this ABI: add it with --pair\"\n#endif\n";
  CompatCode result{.left = std::move(survey.left)};
  result.header = text(
      "/* Made by 'abiparity gen compat'. A converter clears its target first, and returns 0 or a\n"
      " * negative errno: EOVERFLOW, a value does not fit; EINVAL, a union's tag is unknown;\n"
      " * EMSGSIZE, there are more elements than 'room'. */\n"
      "#ifndef ABIPARITY_COMPAT_{0}\n#define ABIPARITY_COMPAT_{0}\n\n{1}\n#endif\n",
      digest(body), body);
  return result;
}

}  // namespace abiparity
