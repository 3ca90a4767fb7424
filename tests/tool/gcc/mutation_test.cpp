// Changes headers at random, and lets GCC say what changed: neither `drift` nor `check` may then
// give an all-clear. ABIPARITY_MUTATION_ROUNDS sets how many rounds run.

#include <llvm/ADT/StringExtras.h>

#include <random>
#include <set>

#include "drift/changes.hpp"
#include "gcc/gcc_layouts.hpp"
#include "support/compilers.hpp"
#include "support/error.hpp"

namespace abiparity::test {
namespace {

/// A member, an enumerator or a macro, with its type or its value.
struct Item {
  std::string name;
  std::string meaning;
};

/// Its names end in a number of its own, so that GCC can read a round's headers as one.
class Header {
 public:
  Header(int number, std::mt19937& random) : number_(number), random_(&random) {
    for (const Part part : {Inner, Outer, Enumerators, Macros}) {
      for (std::size_t left = 2 + below(3); left > 0; --left) parts_[part].push_back(item(part));
    }
    parts_[Outer].push_back({"inner", text("struct inner{0} @", number)});
    alias_ = pick(scalars);
  }

  void mutate() {
    const auto part = static_cast<Part>(below(parts_.size()));
    std::vector<Item>& items = parts_[part];
    const auto chosen = items.begin() + static_cast<std::ptrdiff_t>(below(items.size()));
    switch (below(8)) {
      case 0:
        return std::swap(*chosen, items[below(items.size())]);
      case 1:
        chosen->name = item(part).name;
        return;
      case 2:
        items.insert(chosen + static_cast<std::ptrdiff_t>(below(2)), item(part));
        return;
      case 3:
        if (items.size() > 1) items.erase(chosen);
        return;
      case 4:
        (below(2) == 0 ? alias_ : attribute_) = "";
        if (alias_.empty()) alias_ = pick(scalars);
        if (attribute_.empty()) attribute_ = pick({"", "__attribute__((packed))"});
        return;
      default:
        chosen->meaning = item(part).meaning;
    }
  }

  std::string file() const { return text("h{0}.h", number_); }

  std::string source() const {
    std::string source = text("#include <linux/types.h>\ntypedef {0} alias{1};\n", alias_, number_);
    for (const Part part : {Inner, Outer}) {
      source += text("struct {0}{1} {{\n", part == Inner ? "inner" : "outer", number_);
      for (const Item& member : parts_[part]) {
        const auto [before, after] = llvm::StringRef(member.meaning).split('@');
        source += text("  {0}{1}{2};\n", before, member.name, after);
      }
      source += text("} {0};\n", attribute_);
    }
    source += text("enum kind{0} {{\n", number_);
    for (const Item& it : parts_[Enumerators]) source += text("  {0}{1},\n", it.name, it.meaning);
    source += "};\n";
    for (const Item& it : parts_[Macros]) source += text("#define {0} {1}\n", it.name, it.meaning);
    return source;
  }

  /// Makes each constant the size of a record, which debug information then tells.
  std::string probes() const {
    std::string source;
    for (const Item& it : llvm::concat<const Item>(parts_[Enumerators], parts_[Macros])) {
      source += text("struct value_{0} {{ char all[(unsigned long long)({0}) % 65521 + 1]; };\n",
                     it.name);
    }
    return source;
  }

 private:
  enum Part : std::uint8_t { Inner, Outer, Enumerators, Macros };
  static inline const Words scalars = {"__u8",  "__u16",         "__u32", "__s32",
                                       "__u32", "__le32",        "float", "__u64",
                                       "long",  "__aligned_u64", "void *"};

  std::size_t below(std::size_t limit) { return (*random_)() % limit; }
  std::string pick(const Words& words) { return words[below(words.size())]; }

  /// Many of the names look like padding, a size or an end marker, and are none.
  std::string fresh_name(const Words& patterns) {
    std::string name = llvm::formatv(pick(patterns).c_str(), number_);
    while (!names_.insert(name).second) name.insert(0, name[0] < 'a' ? "X" : "x");
    return name;
  }

  Item item(Part part) {
    if (part == Inner || part == Outer) {
      const std::string name = fresh_name({"id{0}", "flags{0}", "bytes_reserved", "spare_disks",
                                           "res", "len", "pad_index", "unused_blocks", "value{0}"});
      return {name, pick({pick(scalars) + " @", pick(scalars) + " @", text("alias{0} @", number_),
                          text("{0} @[{1}]", pick(scalars), 1 + below(4)),
                          text("__u32 @ : {0}", 1 + below(31))})};
    }
    const std::string name = fresh_name({"D{0}_READ", "D{0}_MODE", "D{0}_SEEK_END", "D{0}_MAX_QP",
                                         "D{0}_LAST_ERROR", "D{0}_NR_PAGES"});
    if (part == Enumerators) return {name, below(3) == 0 ? text(" = {0}", below(40)) : ""};
    return {name, pick({text("{0}", below(99)), text("GENMASK({0}, {1})", 8 + below(20), below(8)),
                        text("_BITUL({0})", below(31)), text("UINT32_C({0})", below(99)), "(~0UL)",
                        text("sizeof(struct inner{0})", number_),
                        text("_IOR('x', {0}, struct outer{1})", below(9), number_)})};
  }

  int number_;
  std::mt19937* random_;
  std::array<std::vector<Item>, 4> parts_;
  std::string alias_;
  std::string attribute_;
  std::set<std::string> names_;
};

/// By header, then by record.
using Layouts = std::map<std::string, std::map<std::string, Layout>>;

Layouts ask_gcc(const Workspace& folder, const std::string& gcc, const std::string& version,
                const std::vector<Header>& headers) {
  std::string unit =
      "#include <linux/const.h>\n#include <linux/ioctl.h>\n#include <stdint.h>\n"
      "#define GENMASK(high, low) ((2UL << (high)) - (1UL << (low)))\n";
  for (const Header& header : headers) {
    folder.write(version + "/" + header.file(), header.source());
    unit += text("#line 1 \"{0}\"\n{1}{2}", header.file(), header.source(), header.probes());
  }
  folder.write("unit.c", unit);
  EXPECT_TRUE(succeeds(folder.run({gcc, "-w", "-gdwarf-5", "-fno-eliminate-unused-debug-types",
                                   "-shared", "-nostdlib", "-o", "unit.so", "unit.c"})));
  Layouts layouts;
  for (const auto& [name, declared] : read_layouts(folder.path("unit.so"))) {
    layouts[declared.file.substr(declared.file.rfind('/') + 1)][name] = declared.layout;
  }
  return layouts;
}

bool all_survive(const std::map<std::string, Layout>& before,
                 const std::map<std::string, Layout>& after) {
  return llvm::all_of(before, [&](const auto& record) {
    const auto now = after.find(record.first);
    return now != after.end() && now->second.size == record.second.size &&
           std::ranges::includes(now->second.members, record.second.members);
  });
}

/// The files with a finding whose `key` is none of `mild`.
std::set<std::string> files_flagged(const Outcome& outcome, const char* key, const Words& mild) {
  std::set<std::string> files;
  for (const auto& finding : all_changes(outcome.json())) {
    const std::string file = string(finding, "file");
    if (!llvm::is_contained(mild, string(finding, key)))
      files.insert(file.substr(file.rfind('/') + 1));
  }
  return files;
}

TEST(MutatedHeaders, NeverGetAWrongAllClear) {
  REQUIRE_PROGRAMS(x86.programs())
  const char* setting = std::getenv("ABIPARITY_MUTATION_ROUNDS");
  const unsigned rounds = setting ? std::stoul(setting) : 4;
  int changed = 0;
  int differing = 0;
  for (unsigned seed = 0; seed < rounds && !HasFailure(); ++seed) {
    SCOPED_TRACE(text("seed {0}", seed));
    std::mt19937 random(seed);
    std::vector<Header> before;
    before.reserve(200);
    for (int number = 0; number < 200; ++number) before.emplace_back(number, random);
    std::vector<Header> after = before;
    for (Header& header : after) header.mutate();

    const Workspace folder;
    const Layouts old_kernel = ask_gcc(folder, x86.kernel_compiler, "old", before);
    const Layouts new_kernel = ask_gcc(folder, x86.kernel_compiler, "new", after);
    const Layouts new_user = ask_gcc(folder, x86.user_compiler, "new", after);
    const auto drifted = files_flagged(drift_json(folder, {"--abi", x86.kernel, "old", "new"}),
                                       "verdict", {"compatible"});
    // A member whose name may be that of padding gives a warning.
    const auto failing =
        files_flagged(folder.abiparity({"check", "--format", "json", "--pair", x86.pair(), "new"}),
                      "severity", {"note"});

    for (const auto& [was, is] : llvm::zip(before, after)) {
      const std::string file = is.file();
      if (!all_survive(old_kernel.at(file), new_kernel.at(file))) {
        ++changed;
        EXPECT_TRUE(drifted.contains(file)) << was.source() << "became\n" << is.source();
      }
      if (new_user.at(file) != new_kernel.at(file)) {
        ++differing;
        EXPECT_TRUE(failing.contains(file)) << is.source();
      }
    }
  }
  EXPECT_TRUE(changed > 0 && differing > 0);
  std::cout << text("{0} mutants: {1} changed, {2} differ between the sides\n", rounds * 200,
                    changed, differing);
}

}  // namespace
}  // namespace abiparity::test
