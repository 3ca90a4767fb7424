#include "policy/spec_yaml.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/YAMLTraits.h>

#include "abi/catalog.hpp"
#include "abi/rule_catalog.hpp"
#include "policy/matching.hpp"
#include "policy/user_file.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using llvm::yaml::IO;

constexpr int spec_schema = 1;

/// Checks a value, and may put it in its usual spelling.
using Check = Error (*)(std::string& value);

Error any_text(std::string& value) {
  value = StringRef(value).trim().str();
  const bool is_null = value.empty() || value == "~" || value == "null";
  return is_null ? fail("the value is empty") : Error::success();
}

/// A block scalar's lines become one.
Error a_sentence(std::string& value) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(value, words);
  value = llvm::join(words, " ");
  return any_text(value);
}

Error a_flag(std::string& value) {
  // The compiler would take "-DA -DB" for one odd definition of A, and leave B undefined.
  if (llvm::Regex(" -[-A-Za-z]").match(value) && !StringRef(value).contains('"')) {
    return fail("'{0}' is several flags; give each as an item of the list", value);
  }
  return any_text(value);
}

Error a_glob(std::string& value) {
  if (Error error = any_text(value)) return error;
  if (StringRef(value).contains("\u00a0")) return fail("'{0}' can match no name", value);
  if (Error error = llvm::GlobPattern::create(value).takeError()) {
    return fail("'{0}': {1}", value, toString(std::move(error)));
  }
  return Error::success();
}

Error a_rule(std::string& value) {
  return find_rule(value) ? Error::success() : fail("{0}", describe_unknown_rule(value));
}

Error a_pair(std::string& value) {
  auto pairs = parse_pairs({value});
  if (!pairs) return pairs.takeError();
  if (pairs->size() != 1) return fail("'{0}' is not one pair", value);
  value = pairs->front().name();
  return Error::success();
}

Error an_abi(std::string& value) {
  auto abi = find_abi(value);
  if (!abi) return abi.takeError();
  value = (*abi)->name;
  return Error::success();
}

Error a_side(std::string& value) {
  return value == "user" || value == "kernel" ? Error::success() : an_abi(value);
}

/// A scalar that is checked while the reader still knows its line.
template <Check check>
struct Checked {
  std::string value;
};

struct RuleLevel {
  bool is_given = false;
  std::optional<Level> level;
};

struct RuleLevels {
  std::map<RuleId, std::optional<Level>> by_rule;
};

/// One entry of `roles`, which can make a claim for each role.
struct RecordRoles {
  std::vector<RoleClaim> claims;
};

struct SchemaOnly {
  std::int64_t schema = 0;
};

/// The context of every mapping below.
struct Reader {
  explicit Reader(std::shared_ptr<const SourceFile> source)
      : file(std::move(source)), input(file->content, this, keep_first_error, this) {}

  static void keep_first_error(const llvm::SMDiagnostic& diagnostic, void* context) {
    Reader& reader = *static_cast<Reader*>(context);
    if (!reader.error.empty() || diagnostic.getKind() != llvm::SourceMgr::DK_Error) return;
    StringRef message = diagnostic.getMessage();
    std::string advice;
    if (message.starts_with("unknown key '")) {
      advice = suggest(message.split('\'').second.drop_back(), reader.known_keys);
    }
    if (message == "not a sequence") message = "expected a list, such as [a, b]";
    if (message == "not a mapping") message = "expected 'key: value' lines";
    if (message == "unexpected scalar") message = "expected one value";
    if (message == "unknown node kind" || message == "Got empty alias or anchor") {
      message = "a YAML alias; quote a value that starts with *";
    }
    const StringRef line = diagnostic.getLineContents();
    if (line.contains("\u00a0")) {
      advice = "; the line holds a no-break space";
    } else if (line.take_while(llvm::isSpace).contains('\t')) {
      advice = "; indent with spaces, not tabs";
    } else if (message.starts_with("Unexpected token")) {
      advice = "; check the indentation, and quote a value that holds ': '";
    }
    reader.error = text("{0}:{1}:{2}: {3}{4}", reader.file->path, diagnostic.getLineNo(),
                        diagnostic.getColumnNo() + 1, message, advice);
  }

  Location here() const {
    const char* start = input.getCurrentNode()->getSourceRange().Start.getPointer();
    return location_at(file, start - file->content.data());
  }

  std::shared_ptr<const SourceFile> file;
  std::string error;
  std::vector<StringRef> known_keys;
  llvm::yaml::Input input;
};

Reader& reader_of(IO& io) { return *static_cast<Reader*>(io.getContext()); }

// Every key is optional here, or a misspelt one would be reported as a missing one, at the wrong
// line. check_entries() asks for those that are needed.
template <typename T>
void map_key(IO& io, const char* key, T& value) {
  reader_of(io).known_keys.emplace_back(key);
  io.mapOptional(key, value);
}

template <Check check>
void map_checked(IO& io, const char* key, std::string& value) {
  Checked<check> read;
  map_key(io, key, read);
  value = std::move(read.value);
}

template <Check check>
void map_checked(IO& io, const char* key, std::vector<std::string>& values) {
  std::vector<Checked<check>> read;
  map_key(io, key, read);
  for (Checked<check>& item : read) values.push_back(std::move(item.value));
}

}  // namespace
}  // namespace abiparity

LLVM_YAML_IS_SEQUENCE_VECTOR(abiparity::Waiver)
LLVM_YAML_IS_SEQUENCE_VECTOR(abiparity::RecordRoles)
LLVM_YAML_IS_SEQUENCE_VECTOR(abiparity::NameClaim)
LLVM_YAML_IS_SEQUENCE_VECTOR(abiparity::Twin)
LLVM_YAML_IS_SEQUENCE_VECTOR(abiparity::CompatChoice)
LLVM_YAML_IS_STRING_MAP(std::string)

namespace llvm::yaml {

using namespace abiparity;

template <Check check>
struct SequenceElementTraits<Checked<check>> {
  static const bool flow = true;
};

template <Check check>
struct ScalarTraits<Checked<check>> {
  static void output(const Checked<check>& scalar, void*, raw_ostream& out) { out << scalar.value; }
  static QuotingType mustQuote(StringRef scalar) { return needsQuotes(scalar); }

  static StringRef input(StringRef written, void*, Checked<check>& scalar) {
    scalar.value = written.str();
    Error error = check(scalar.value);
    if (!error) return {};
    // The message has to outlive this call.
    scalar.value = toString(std::move(error));
    return scalar.value;
  }
};

template <>
struct ScalarTraits<RuleLevel> {
  static void output(const RuleLevel& rule, void*, raw_ostream& out) {
    out << (rule.level ? level_name(*rule.level, ReportKind::Check) : "off");
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }

  static StringRef input(StringRef written, void*, RuleLevel& rule) {
    rule.is_given = true;
    rule.level = level_named(written);
    if (rule.level || written == "off") return {};
    return "expected error, warning, note, breaking, review, compatible or off";
  }
};

template <>
struct MappingTraits<RuleLevels> {
  static void mapping(IO& io, RuleLevels& levels) {
    for (const Rule& rule : all_rules()) {
      RuleLevel read;
      map_key(io, rule.name.c_str(), read);
      if (read.is_given) levels.by_rule[rule.id] = read.level;
    }
  }
};

template <>
struct MappingTraits<Waiver> {
  static void mapping(IO& io, Waiver& waiver) {
    waiver.location = reader_of(io).here();
    std::string rule;
    map_checked<a_rule>(io, "rule", rule);
    if (const Rule* known = find_rule(rule)) waiver.rule = known->id;
    map_checked<a_glob>(io, "subject", waiver.subject);
    map_checked<a_glob>(io, "member", waiver.member);
    map_checked<a_glob>(io, "file", waiver.file);
    map_checked<a_pair>(io, "pairs", waiver.scopes);
    map_checked<an_abi>(io, "abis", waiver.scopes);
    map_checked<a_sentence>(io, "reason", waiver.reason);
  }
};

template <>
struct MappingTraits<RecordRoles> {
  static void mapping(IO& io, RecordRoles& entry) {
    RoleClaim blank{.location = reader_of(io).here()};
    map_checked<a_glob>(io, "record", blank.record);
    for (const Role role :
         {Role::Address, Role::Counter, Role::Bitmask, Role::Live, Role::Bounded}) {
      RoleClaim claim = blank;
      claim.role = role;
      map_checked<a_glob>(io, role_name(role), claim.members);
      if (!claim.members.empty()) entry.claims.push_back(std::move(claim));
    }
    if (entry.claims.empty()) entry.claims.push_back(std::move(blank));
  }
};

template <>
struct MappingTraits<NameClaim> {
  static void mapping(IO& io, NameClaim& claim) {
    claim.location = reader_of(io).here();
    map_checked<a_glob>(io, "record", claim.record);
    const auto map_names = [&](const char* key, auto& claims, auto meaning) {
      std::vector<std::string> patterns;
      map_checked<a_glob>(io, key, patterns);
      for (const std::string& pattern : patterns) claims.emplace_back(pattern, meaning);
    };
    map_names("padding", claim.members, Purpose::Padding);
    map_names("data", claim.members, Purpose::StatedData);
    map_names("own-size", claim.members, Purpose::StatedOwnSize);
    map_names("end-markers", claim.constants, ConstantRole::EndMarker);
    map_names("architectural", claim.constants, ConstantRole::Architectural);
    map_names("values", claim.constants, ConstantRole::Value);
  }
};

template <>
struct MappingTraits<Twin> {
  static void mapping(IO& io, Twin& twin) {
    twin.location = reader_of(io).here();
    map_checked<any_text>(io, "record", twin.record);
    map_checked<a_side>(io, "abi", twin.abi);
    map_checked<any_text>(io, "equals", twin.equals);
    map_checked<a_side>(io, "equals-abi", twin.equals_abi);
    map_checked<any_text>(io, "system-header", twin.system_header);
    map_key(io, "members", twin.members);
    map_key(io, "may-be-longer", twin.may_be_longer);
  }
};

template <>
struct MappingTraits<CompatChoice> {
  static void mapping(IO& io, CompatChoice& choice) {
    choice.location = reader_of(io).here();
    map_checked<any_text>(io, "record", choice.record);
    map_checked<any_text>(io, "member", choice.member);
    map_checked<any_text>(io, "use", choice.use);
    map_checked<any_text>(io, "tag", choice.tag);
    map_key(io, "cases", choice.cases);
    map_checked<any_text>(io, "count", choice.count);
  }
};

template <>
struct MappingTraits<SchemaOnly> {
  static void mapping(IO& io, SchemaOnly& file) { map_key(io, "schema", file.schema); }
};

template <>
struct MappingTraits<Spec> {
  static void mapping(IO& io, Spec& spec) {
    std::int64_t schema = 0;
    map_key(io, "schema", schema);
    map_checked<any_text>(io, "headers", spec.headers);
    map_key(io, "system", spec.system);
    map_checked<a_flag>(io, "flags", spec.flags);
    map_checked<any_text>(io, "compile-commands", spec.compile_commands);
    map_checked<a_flag>(io, "user-flags", spec.side_flags.left);
    map_checked<a_flag>(io, "kernel-flags", spec.side_flags.right);
    map_checked<any_text>(io, "user-compile-commands", spec.side_compile_commands.left);
    map_checked<any_text>(io, "kernel-compile-commands", spec.side_compile_commands.right);
    map_key(io, "crossing", spec.crossing);
    map_checked<a_glob>(io, "records", spec.records);
    map_checked<a_glob>(io, "skip", spec.skip);
    map_checked<a_pair>(io, "pairs", spec.pairs);
    map_checked<an_abi>(io, "abis", spec.abis);
    map_key(io, "strict", spec.strict);
    map_checked<any_text>(io, "baseline", spec.baseline);
    map_key(io, "waivers", spec.waivers);
    map_key(io, "names", spec.names);
    map_key(io, "twins", spec.twins);
    map_key(io, "compat", spec.compat);

    RuleLevels levels;
    map_key(io, "rules", levels);
    spec.levels = std::move(levels.by_rule);

    std::vector<RecordRoles> roles;
    map_key(io, "roles", roles);
    for (const RecordRoles& entry : roles) append_range(spec.roles, entry.claims);
  }
};

}  // namespace llvm::yaml

namespace abiparity {
namespace {

Error fail_at(const Location& location, const std::string& message) {
  return fail("{0}:{1}:{2}: {3}", location.path(), location.line, location.column, message);
}

Error check_choice(const CompatChoice& choice) {
  const Location& at = choice.location;
  const int answers = !choice.use.empty() + !choice.tag.empty() + !choice.count.empty();
  if (choice.record.empty() || answers != 1 || choice.tag.empty() != choice.cases.empty()) {
    return fail_at(at,
                   "a compat entry needs a 'record', and 'use', 'count', or 'tag' with 'cases'");
  }
  // These go into C as they are.
  for (const auto& [value, member] : choice.cases) {
    const StringRef word = StringRef(value).drop_front(value.starts_with('-') ? 1 : 0);
    if (word.empty() || !llvm::all_of(word, [](char c) { return llvm::isAlnum(c) || c == '_'; })) {
      return fail_at(at, text("a case is a number, a constant or 'default', not '{0}'", value));
    }
  }
  return Error::success();
}

Error check_entries(const Spec& spec) {
  for (const Twin& twin : spec.twins) {
    if (twin.record.empty() || twin.equals.empty() || twin.abi.empty() != twin.equals_abi.empty()) {
      return fail_at(
          twin.location,
          "a twin needs 'record' and 'equals', and both 'abi' and 'equals-abi' or neither");
    }
  }
  for (const NameClaim& claim : spec.names) {
    if (claim.record.empty() != claim.members.empty() ||
        (claim.members.empty() && claim.constants.empty())) {
      return fail_at(
          claim.location,
          "an entry of 'names' needs a 'record' with 'padding', 'data' or 'own-size'; or else "
          "'end-markers', 'architectural' or 'values'");
    }
  }
  for (const CompatChoice& choice : spec.compat) {
    if (Error error = check_choice(choice)) return error;
  }
  for (const Waiver& waiver : spec.waivers) {
    const Location& at = waiver.location;
    if (!waiver.rule) return fail_at(at, "a waiver needs a 'rule'");
    if (waiver.subject.empty() && waiver.file.empty()) {
      return fail_at(at, "a waiver needs a 'subject' or a 'file'");
    }
    if (waiver.reason.empty()) return fail_at(at, "a waiver needs a 'reason'");
    const bool takes_pairs = kind_of(rule_of(*waiver.rule)) == ReportKind::Check;
    for (const StringRef scope : waiver.scopes) {
      if (scope.contains(':') == takes_pairs) continue;
      return fail_at(at, text("a waiver of {0} is narrowed by '{1}'", rule_name(*waiver.rule),
                              takes_pairs ? "pairs" : "abis"));
    }
  }
  for (const RoleClaim& claim : spec.roles) {
    if (claim.record.empty() || claim.members.empty()) {
      return fail_at(claim.location,
                     "a role needs a 'record', and members as 'address', 'counter' or 'bitmask'");
    }
  }
  return Error::success();
}

/// Finds what the reader below would miss: it recurses without a limit, and it blames the next
/// line for a key that has no value.
class ShapeCheck {
 public:
  explicit ShapeCheck(std::shared_ptr<const SourceFile> file) : file_(std::move(file)) {}

  Error run() {
    llvm::SourceMgr sources;
    sources.setDiagHandler([](const llvm::SMDiagnostic&, void*) {});
    llvm::yaml::Stream stream(file_->content, sources);
    bool has_content = false;
    for (llvm::yaml::Document& document : stream) {
      has_content |= !llvm::isa_and_present<llvm::yaml::NullNode>(document.getRoot());
      if (!nests_within(document.getRoot(), kLevels)) {
        return fail("{0}: the spec nests more than {1} levels deep", file_->path, kLevels);
      }
    }
    // The reader words a syntax error better.
    if (stream.failed()) return Error::success();
    if (!has_content) return fail("{0}: the spec is empty", file_->path);
    if (bare_key_.empty()) return Error::success();
    return fail_at(location_at(file_, bare_key_.data() - file_->content.data()),
                   text("'{0}' has no value", bare_key_));
  }

 private:
  static constexpr int kLevels = 32;

  /// Nodes are parsed as they are visited, so this stops before the stack runs out.
  bool nests_within(llvm::yaml::Node* node, int levels) {
    if (levels == 0) return false;
    if (auto* list = llvm::dyn_cast_or_null<llvm::yaml::SequenceNode>(node)) {
      for (llvm::yaml::Node& item : *list) {
        if (!nests_within(&item, levels - 1)) return false;
      }
    } else if (auto* map = llvm::dyn_cast_or_null<llvm::yaml::MappingNode>(node)) {
      for (llvm::yaml::KeyValueNode& entry : *map) {
        if (!nests_within(entry.getKey(), levels - 1)) return false;
        if (!nests_within(entry.getValue(), levels - 1)) return false;
        note_if_bare(entry);
      }
    }
    return true;
  }

  void note_if_bare(llvm::yaml::KeyValueNode& entry) {
    static constexpr StringRef may_be_empty[] = {"flags",        "skip",  "rules",  "roles",
                                                 "waivers",      "twins", "compat", "user-flags",
                                                 "kernel-flags", "names"};
    const auto* key = llvm::dyn_cast_or_null<llvm::yaml::ScalarNode>(entry.getKey());
    if (!key || !bare_key_.empty() || llvm::is_contained(may_be_empty, key->getRawValue())) return;
    // "key:" and a no-break space is one long unknown key, and is reported as that.
    if (key->getRawValue().contains(':')) return;
    if (llvm::isa_and_present<llvm::yaml::NullNode>(entry.getValue())) {
      bare_key_ = key->getRawValue();
    }
  }

  std::shared_ptr<const SourceFile> file_;
  StringRef bare_key_;
};

/// Read on its own, since a newer format may have keys that this one lacks.
std::int64_t schema_of(const std::shared_ptr<const SourceFile>& file) {
  Reader reader(file);
  reader.input.setAllowUnknownKeys(true);
  SchemaOnly head;
  reader.input >> head;
  return head.schema;
}

}  // namespace

Expected<Spec> parse_spec(const std::shared_ptr<const SourceFile>& file) {
  if (Error error = ShapeCheck(file).run()) return error;
  const std::int64_t schema = schema_of(file);
  Reader reader(file);
  Spec spec{.path = file->path};
  reader.input >> spec;
  if (!reader.input.error() && reader.input.nextDocument() && reader.input.setCurrentDocument()) {
    return fail_at(reader.here(), "a spec is one YAML document; remove the '---' above");
  }
  if (schema <= spec_schema && !reader.error.empty()) return fail("{0}", reader.error);
  if (Error error = check_schema(file->path, "spec", schema, spec_schema)) return error;
  if (Error error = check_entries(spec)) return error;
  return spec;
}

}  // namespace abiparity
