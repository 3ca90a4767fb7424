#include "probe/probes.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <set>

#include "abi/resources.hpp"
#include "model/program_input.hpp"
#include "probe/reach.hpp"
#include "report/summary.hpp"
#include "report/words/words.hpp"
#include "support/error.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;
using Shows = Witness::Shows;
using Value = ProgramInput::Value;

/// Room after a record, for a kernel whose state makes it copy more than the witness's does.
constexpr std::int64_t spare_bytes = 65536;
constexpr std::int64_t max_region_bytes = 1 << 24;
constexpr std::size_t max_shown_outputs = 6;
constexpr std::size_t comment_width = 96;

/// For a comment or a string, whatever a file is called.
std::string harmless(StringRef words) {
  std::string result = printable(words);
  for (char& c : result) {
    if (StringRef("*\\\"%?").contains(c)) c = '_';
  }
  return result;
}

std::string wrapped(StringRef words) {
  std::string lines = " *";
  std::size_t width = 2;
  for (const StringRef word : llvm::split(words, ' ')) {
    if (width + word.size() >= comment_width) lines += "\n *  ", width = 4;
    lines += " " + word.str();
    width += word.size() + 1;
  }
  return lines + "\n";
}

std::string number(std::uint64_t value) {
  return value < 4096 ? std::to_string(value) : text(value >> 32 ? "{0:x}ULL" : "{0:x}U", value);
}

std::string by_side(std::uint64_t wide, std::uint64_t narrow) {
  return wide == narrow ? number(wide) : text("SIDE({0}, {1})", number(wide), number(narrow));
}

/// The first two arguments of put() and get().
std::string place_of(std::size_t region, const Value& value) {
  const std::int64_t size = value.target ? 8 : value.native_bytes.size;
  // Plain bytes hold an address as a __u64.
  const bool is_plain = value.target && value.native_bytes.size < 8;
  return text("m[{0}] + {1}, {2}", region,
              by_side(value.native_bytes.offset, value.compat_bytes.offset),
              is_plain ? "sizeof(long)" : by_side(size, value.compat_bytes.size));
}

class ProbeWriter {
 public:
  ProbeWriter(const AuditedCall& call, probe::Reach reach)
      : call_(call),
        facts_(call.facts),
        reach_(std::move(reach)),
        witness_(facts_.witness.value_or(Witness())),
        input_(witness_.whole_input ? *witness_.whole_input : without_witness()) {}

  /// Empty if the input lacks a register that the call needs.
  std::string write() {
    const std::optional<std::string> call = statement();
    if (!call) return "";
    std::string source = introduction() + std::string(resource("kernel/probe.h"));
    if (!reach_.headers.empty()) source += "\n";
    for (const std::string& header : reach_.headers) source += text("#include <{0}>\n", header);
    return source +
           text(
               "\nint main(int argc, char **argv)\n{{\n\tconst char *call = \"{0}\";\n{1}\n{2}\n"
               "\tlong result = {3};\n\tint error = errno, outcome;\n\n{4}}\n",
               harmless(facts_.name), memory(), opening() + loss_of_rights(), *call, judgement());
  }

 private:
  /// Zeros, where no run has shown a successful call.
  static ProgramInput without_witness() {
    return {{{.name = "argument", .target = 0}, {.name = "length", .native = 4096, .compat = 4096}},
            {{}}};
  }

  bool needs_file() const { return StringRef(reach_.call).contains("fd,"); }
  bool opens_path() const { return needs_file() && reach_.socket.empty() && reach_.open.empty(); }
  bool is_rejected() const { return call_.verdict() == CallVerdict::Rejected; }

  std::string introduction() const {
    const std::string abi = StringRef(call_.pair).split(':').first.str();
    std::string lines =
        text("/* Made by 'abiparity audit --probes', for {0}.\n", harmless(facts_.name)) +
        wrapped(
            text("It {0}makes this one call to the running kernel, which may change or harm the "
                 "device and its data. Run it in a guest, or on a machine that can be spared.",
                 !needs_file()  ? ""
                 : opens_path() ? "opens the file that it is given and "
                                : "makes a descriptor and ")) +
        " *\n" + wrapped("The audit says: " + harmless(why(call_))) + " *\n" +
        wrapped(
            text("Build it as a 64-bit program and as one for {0}, and run each{1}. It prints one "
                 "line. Its exit status is 0 if the call works, 1 if it fails, 2 if it could not "
                 "be made, and 3 if only the other side's line can tell.",
                 abi, opens_path() ? " with the file's path" : "")) +
        text(" *\n * ABI: {0}\n * Driver: {1}\n", abi, harmless(call_.driver));
    if (facts_.time_bits == 64) lines += " * It passes what a program with a 64-bit time_t does.\n";
    if (opens_path()) lines += text(" * Path: {0}\n", reach_.path.empty() ? "any" : reach_.path);
    for (const std::string& module : reach_.modules) lines += text(" * Module: {0}\n", module);
    if (!reach_.prepare.empty())
      lines += text(" * Prepare: {0}\n", StringRef(reach_.prepare).trim());
    return lines + " */\n";
  }

  std::string value_of(const Value& value) const {
    if (value.target) return text("(uintptr_t)m[{0}]", *value.target);
    if (const auto given = reach_.values.find(facts_.name + "." + value.name);
        given != reach_.values.end())
      return number(given->second);
    return by_side(value.native, value.compat);
  }

  /// A record that the kernel takes for a longer one lies right before a page that is not mapped.
  std::string memory() const {
    std::string declarations;
    std::string stores;
    for (const auto& [index, region] : llvm::enumerate(input_.regions)) {
      const bool is_at_edge = region.is_whole && region.native_size != region.compat_size;
      const auto room = [&](std::int64_t size) {
        return is_at_edge ? size
                          : llvm::alignTo(std::min(size, max_region_bytes) + spare_bytes, 4096);
      };
      declarations +=
          text("\t\tmemory({0}),{1}\n", by_side(room(region.native_size), room(region.compat_size)),
               region.type.empty() ? "" : " /* " + harmless(region.type) + " */");
      for (const Value& value : region.values) {
        if (const std::string words = value_of(value); words != "0") {
          stores += text("\tput({0}, {1});{2}\n", place_of(index, value), words,
                         value.name.empty() ? "" : " /* " + harmless(value.name) + " */");
        }
      }
    }
    if (declarations.empty()) return "";
    return "\tchar *m[] = {\n" + declarations + "\t};\n" + (stores.empty() ? "" : "\n" + stores);
  }

  std::string opening() const {
    if (!needs_file()) return "\t(void)argc, (void)argv;\n";
    std::string code = "\t(void)argc, (void)argv;\n";
    std::string subject = "\"its descriptor\"";
    if (!reach_.open.empty()) {
      code += text("\tint fd = {0};\n", reach_.open);
    } else if (!reach_.socket.empty()) {
      code += text("\tint fd = socket({0});\n", reach_.socket);
    } else {
      subject = "path";
      code = reach_.path.empty()
                 ? "\tif (argc != 2) {\n\t\tfprintf(stderr, \"usage: %s PATH\\n\", argv[0]);\n"
                   "\t\treturn NOT_REACHED;\n\t}\n\tconst char *path = argv[1];\n"
                 : text("\tconst char *path = argc > 1 ? argv[1] : \"{0}\";\n", reach_.path);
      code +=
          "\tint fd = open(path, O_RDWR | O_NONBLOCK | O_NOCTTY);\n\n"
          "\tif (fd < 0)\n\t\tfd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);\n";
    }
    return code + text(
                      "\tif (fd < 0) {{\n\t\tconst char *reason = strerror(errno);\n\n"
                      "\t\tsay(call, NOT_REACHED);\n\t\tprintf(\"%s: %s\\n\", {0}, reason);\n"
                      "\t\treturn NOT_REACHED;\n\t}\n{1}",
                      subject, reach_.then.empty() ? "" : "\t" + reach_.then + "\n");
  }

  std::optional<std::string> statement() const {
    std::string code;
    for (StringRef rest = reach_.call; !rest.empty();) {
      const auto [before, after] = rest.split('$');
      const StringRef word = after.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
      rest = after.drop_front(word.size());
      code += before;
      if (word.empty()) continue;
      const auto value = std::ranges::find(input_.registers, word, &Value::name);
      if (word == "number") {
        code += by_side(facts_.kernel_number, facts_.user_number);
      } else if (word == "name") {
        code += facts_.name;
      } else if (word == "registers") {
        // A 32-bit program passes a wider value in two.
        if (!witness_.whole_input || llvm::any_of(input_.registers, [](const Value& it) {
              return it.compat_bytes.size > 4;
            }))
          return std::nullopt;
        for (const Value& it : llvm::drop_begin(input_.registers))
          code += ", (unsigned long)" + value_of(it);
      } else if (value != input_.registers.end()) {
        code += "(unsigned long)" + value_of(*value);
      } else {
        return std::nullopt;
      }
    }
    return code;
  }

  /// What the call has written, as arguments of get(), by name.
  std::vector<std::pair<const Value*, std::string>> outputs() const {
    std::vector<std::pair<const Value*, std::string>> all;
    for (const auto& [index, region] : llvm::enumerate(input_.regions)) {
      for (const Value& value : region.values) {
        const bool is_wanted = witness_.shows != Shows::Output || value.name == witness_.place;
        // Each side is shown as many bits as both have.
        if (value.is_output && !value.target && is_wanted && all.size() < max_shown_outputs)
          all.emplace_back(&value, text(value.compat_bytes.size < value.native_bytes.size
                                            ? "(get({0}) & 0xffffffff)"
                                            : "get({0})",
                                        place_of(index, value)));
      }
    }
    return all;
  }

  std::string loss_of_rights() const {
    const bool is_denied = witness_.shows == Shows::Acceptance &&
                           llvm::is_contained({EPERM, EACCES}, -witness_.native);
    return is_denied ? "\t/* Root is refused nothing. */\n\tif (geteuid() == 0 && setuid(65534))\n"
                       "\t\treturn NOT_REACHED;\n"
                     : "";
  }

  /// For a call that works by being refused.
  std::string judgement_of_refusal() const {
    return text(
        "\toutcome = say(call, result == -1 && error == {0} ? SIDE(WORKS, CANNOT_TELL) : FAILS);\n"
        "\tputs(result == -1 ? strerror(error) : \"it is not refused\");\n\treturn outcome;\n",
        -witness_.native);
  }

  std::string judgement() const {
    if (witness_.shows == Shows::Acceptance) return judgement_of_refusal();
    const auto written = outputs();
    std::string outcome = "SIDE(WORKS, CANNOT_TELL)";
    if (llvm::is_contained({Shows::Error, Shows::Overrun, Shows::Address}, witness_.shows)) {
      outcome = "WORKS";
    } else if (input_.is_decisive && witness_.shows == Shows::Result) {
      outcome =
          text("(int)result == {0} ? WORKS : FAILS", static_cast<std::int32_t>(witness_.native));
    } else if (input_.is_decisive && witness_.shows == Shows::Output && written.size() == 1) {
      const std::uint64_t mask =
          llvm::maskTrailingOnes<std::uint64_t>(written[0].first->compat_bytes.size * 8);
      outcome =
          text("{0} == {1} ? WORKS : FAILS", written[0].second, number(witness_.native & mask));
    }
    std::string code = text(
        "\tif (result == -1) {{\n\t\tsay(call, FAILS);\n\t\tputs(strerror(error));\n"
        "\t\treturn FAILS;\n\t}\n\toutcome = say(call, {0});\n\t",
        outcome);
    // The two sides say the same with two sizes of one record.
    if (const auto length = std::ranges::find(input_.registers, "length", &Value::name);
        length != input_.registers.end() && length->native != length->compat) {
      code += text("if (result == {0})\n\t\tprintf(\"returned the length\");\n\telse\n\t\t",
                   value_of(*length));
    }
    code += "printf(\"returned %d\", (int)result);\n";
    for (const auto& [value, expression] : written) {
      code += text("\tprintf(\", {0} = %#llx\", {1});\n",
                   value->name.empty() || value->name[0] == '+' ? "argument" + value->name
                                                                : harmless(value->name),
                   expression);
    }
    return code + "\tputs(\"\");\n\treturn outcome;\n";
  }

  const AuditedCall& call_;
  const CallFacts& facts_;
  probe::Reach reach_;
  Witness witness_;
  ProgramInput input_;
};

std::string as_file_name(StringRef words) {
  std::string name = words.take_front(100).str();
  for (char& c : name) {
    if (!llvm::isAlnum(c)) c = '_';
  }
  return name;
}

}  // namespace

Probes write_probes(const std::vector<AuditedCall>& calls) {
  Probes probes;
  std::set<std::tuple<std::string, std::string, std::string, std::string>> known;
  std::map<std::string, unsigned> names;
  // Few machines run x32.
  std::vector<std::reference_wrapper<const AuditedCall>> in_order(calls.begin(), calls.end());
  std::ranges::stable_partition(in_order,
                                [](const AuditedCall& it) { return !it.pair.starts_with("x32:"); });
  for (const AuditedCall& call : in_order) {
    const CallFacts& facts = call.facts;
    if ((call.verdict() != CallVerdict::Rejected && call.verdict() != CallVerdict::Misread) ||
        !known
             .emplace(call.driver, call.handler, facts.name,
                      facts.kind == CallKind::Ioctl ? "" : facts.when)
             .second)
      continue;
    probe::Reach reach = probe::reach_of(call);
    std::string source = reach.call.empty() ? "" : ProbeWriter(call, std::move(reach)).write();
    if (source.empty()) {
      probes.left_out.push_back(facts.name);
      continue;
    }
    const StringRef folder = llvm::sys::path::filename(llvm::sys::path::parent_path(call.driver));
    std::string name =
        text("{0}{1}-{2}", folder.empty() ? "" : as_file_name(folder) + "-",
             as_file_name(llvm::sys::path::stem(call.driver)), as_file_name(facts.name));
    if (const unsigned count = ++names[name]; count > 1) name += text("-{0}", count);
    probes.all.push_back({name + ".c", std::move(source)});
  }
  return probes;
}

}  // namespace abiparity
