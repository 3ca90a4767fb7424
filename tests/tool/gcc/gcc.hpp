// Holds what abiparity read from headers against an ABI's real compiler: layouts against its debug
// information, and constants by static assertions.

#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>

#include "gcc/gcc_layouts.hpp"
#include "input/system_headers.hpp"
#include "model/interface.hpp"
#include "model/layout.hpp"
#include "support/compilers.hpp"
#include "support/workspace.hpp"

namespace abiparity {
/// Or GoogleTest prints its bytes.
inline void PrintTo(const Abi& abi, std::ostream* out) { *out << abi.name; }
}  // namespace abiparity

namespace abiparity::test {

inline std::string abi_name(const testing::TestParamInfo<Abi>& info) {
  std::string name = info.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

inline Layout layout_of(const Record& record) {
  Layout layout{record.size};
  for (const Field& field : flatten(record)) {
    const Member& member = *field.member;
    if (!field.is_leaf()) continue;
    layout.members[field.path] = {member.bit_offset, member.bit_size};
  }
  return layout;
}

/// Asserts each constant, and that no ioctl in the header's text was missed.
inline std::string assertions_for(const Unit& unit, const std::string& content) {
  std::string source;
  std::set<std::string> names;
  for (const Constant& constant : unit.constants) {
    names.insert(constant.name);
    if (constant.validity != Validity::Valid || constant.uses_known_macros) continue;
    source +=
        text("_Static_assert((unsigned long long)({0}) == {1}ULL && (({0}) < 0) == {2}, \"\");\n",
             constant.name + constant.arguments, static_cast<std::uint64_t>(constant.value),
             int{constant.value < 0});
  }
  static const llvm::Regex ioctl("^# *define[ \t]+([A-Za-z0-9_]+)[ \t]+_IO[RW]*\\(");
  for (const llvm::StringRef line : llvm::split(content, '\n')) {
    llvm::SmallVector<llvm::StringRef, 2> parts;
    if (line.contains("_IO") && ioctl.match(line, &parts) && !names.contains(parts[1].str())) {
      source += text("#ifdef {0}\n#error {0} was missed\n#endif\n", parts[1]);
    }
  }
  return source;
}

class Gcc {
 public:
  /// `home` holds the headers; empty for the system's.
  Gcc(const Abi& abi, std::string home, const Words& flags = {}) : home_(std::move(home)) {
    for (const llvm::StringRef word : llvm::split(abi.gcc, ' ')) command_.push_back(word.str());
    command_ = command_ + default_time_flags + flags + Words{"-w"};
    // Another platform's compiler brings its own C library, if it has one.
    if (abi.is_linux) {
      const std::string own = folder_.run(command_ + Words{"-print-file-name=include"}).out;
      command_ = command_ + Words{"-nostdinc", "-isystem", llvm::StringRef(own).trim().str()};
      output_ = {"-ftrack-macro-expansion=0", "-fPIC", "-shared", "-nostdlib"};
    }
    for (const std::string& folder : cantFail(find_system_headers({}, abi)).folders) {
      command_ = command_ + Words{"-isystem", folder};
      if (home_.empty()) home_ = folder;
    }
    command_ = command_ + Words{"-idirafter", source_path("abi-specs/builtin"), "-I", home_};
    // The constants that need those macros are not asserted.
    folder_.write("known_macros.h", "");
    command_ = command_ + Words{"-iquote", folder_.path()};
  }

  /// Many headers in one unit, for speed. Where they clash, it halves them until each is alone.
  void expect_agreement(llvm::ArrayRef<Unit> units) {
    const std::string fault = disagreement(units, plain_);
    if (fault.empty()) return count(units);
    if (units.size() > 1) {
      expect_agreement(units.take_front(units.size() / 2));
      expect_agreement(units.drop_front(units.size() / 2));
    } else if (disagreement(units, with_libc_).empty()) {
      count(units);
    } else if (compiles(units[0], plain_) || compiles(units[0], with_libc_)) {
      ADD_FAILURE() << units[0].header << ": " << fault.substr(0, 2000);
    }
  }

  std::size_t headers = 0, records = 0, constants = 0;

 private:
  void count(llvm::ArrayRef<Unit> units) {
    for (const Unit& unit : units) {
      ++headers;
      records += unit.records.size();
      constants += unit.constants.size();
    }
  }

  Outcome compile(const std::string& source, const Words& options) const {
    folder_.write("unit.c", source);
    return folder_.run(command_ + options + Words{"unit.c"});
  }

  bool compiles(const Unit& unit, const std::string& prelude) const {
    return compile(prelude + "#include <" + unit.header + ">\n", {"-fsyntax-only"}).status == 0;
  }

  std::string disagreement(llvm::ArrayRef<Unit> units, std::string source) const {
    for (const Unit& unit : units) {
      source += "#include <" + unit.header + ">\n" +
                assertions_for(unit, folder_.read(home_ + "/" + unit.header));
    }
    const Outcome outcome =
        compile(source, output_ + Words{"-gdwarf-5", "-fno-eliminate-unused-debug-types",
                                        "-Wfatal-errors", "-o", "unit.so"});
    if (outcome.status != 0) return "GCC says: " + outcome.err;

    const auto layouts = read_layouts(folder_.path("unit.so"));
    std::set<std::string> files, ours;
    for (const Unit& unit : units) {
      files.insert(home_ + "/" + unit.header);
      for (const RecordPtr& record : unit.records) {
        ours.insert(record->name);
        const auto theirs = layouts.find(record->name);
        if (theirs == layouts.end()) return "GCC has no " + record->name;
        if (const Layout layout = layout_of(*record); layout != theirs->second.layout) {
          return text("{0}: {1} {2}, but GCC has {3} {4}", record->name, layout.size,
                      testing::PrintToString(layout.members), theirs->second.layout.size,
                      testing::PrintToString(theirs->second.layout.members));
        }
      }
    }
    for (const auto& [name, theirs] : layouts) {
      if (files.contains(theirs.file) && !ours.contains(name)) return name + " was missed";
    }
    return "";
  }

  const std::string plain_ =
      "#include <stddef.h>\n#include <linux/ioctl.h>\n#define BIT(n) (1UL << (n))\ntypedef "
      "unsigned compat_ulong_t;\ntypedef unsigned long long u64;\n";
  const std::string with_libc_ =
      plain_ + "#include \"" + source_path("abi-specs/libc_prelude.h") + "\"\n";
  Workspace folder_;
  Words command_;
  Words output_ = {"-c"};
  std::string home_;
};

}  // namespace abiparity::test
