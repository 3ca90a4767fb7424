// The makefile reader against GNU make: a value is make's own, or it carries a doubt.

#include "input/makefile.hpp"

#include <llvm/ADT/StringExtras.h>

#include <random>

#include "input/doubts.hpp"
#include "input/make_text.hpp"
#include "support/workspace.hpp"

namespace abiparity::test {
namespace {

constexpr unsigned variable_count = 5;

/// Each variable refers only to those before it, so that none refers to itself.
class RandomMakefile {
 public:
  RandomMakefile(unsigned seed, bool uses_shell) : random_(seed), uses_shell_(uses_shell) {}

  std::string lines(unsigned depth = 0) {
    std::string made;
    for (unsigned left = depth == 0 ? 8 : 2; left > 0; --left) made += line(depth);
    return made;
  }

 private:
  unsigned below(unsigned limit) { return random_() % limit; }
  const char* one_of(std::initializer_list<const char*> all) {
    return all.begin()[below(all.size())];
  }

  std::string value(unsigned limit, unsigned depth = 0) {
    const auto inner = [&] { return value(limit, depth + 1); };
    const char* word = one_of({"a.o", "b.c", "d/e.o", "y", ""});
    switch (below(depth > 2 ? 3 : 13)) {
      case 0:
        return word;
      case 1:
        return limit == 0 ? word : text("$(V{0})", below(limit));
      case 2:
        return uses_shell_ && below(3) == 0 ? text("$(shell echo {0})", word) : word;
      case 3:
        return inner() + " " + inner();
      case 4:
        return text("$({0} {1})",
                    one_of({"strip", "sort", "dir", "notdir", "basename", "suffix", "words",
                            "firstword", "lastword"}),
                    inner());
      case 5:
        return text("$({0} {1},{2})", one_of({"filter", "filter-out", "addprefix", "addsuffix"}),
                    one_of({"%.o", "y"}), inner());
      case 6:
        return text(
            "$({0},{1})",
            one_of({"patsubst %.o,%.c", "subst .,-", "findstring y", "word 2", "wordlist 2,3"}),
            inner());
      case 7:
        return text("$(if $(strip {0}),{1},{2})", inner(), inner(), inner());
      case 8:
        return text("$({0} $(strip {1}),$(strip {2}))", one_of({"or", "and"}), inner(), inner());
      case 9:
        return text("$(foreach w,{0},<$(w)>)", inner());
      case 10:
        return text("$(call twice,{0})", inner());
      case 11:
        return limit == 0 ? word : text("${{V{0}:.o=.s}", below(limit));
      default:
        return text("$(notdir $(wildcard {0}))", one_of({"Make*", "absent", "Makefile"}));
    }
  }

  std::string line(unsigned depth) {
    const unsigned number = below(variable_count);
    const std::string assignment =
        text("V{0} {1} {2}", number, one_of({"=", ":=", "+=", "+=", "?="}), value(number));
    switch (below(depth > 1 ? 5 : 9)) {
      case 0:
        return assignment + " \\\n\t" + value(number) + "# remark\n";
      case 1:
        return "$(eval " + assignment + ")\n";
      case 2:
        return text("{0} W := y\n", one_of({"export", "override"}));
      case 3:
        return text("all: ; @:\nother:\n\tV0 = in a recipe\n{0}\n", assignment);
      case 4:
        return assignment + "\n";
      case 5:
        return text("{0} ($(strip {1}),{2})\n{3}else\n{4}endif\n", one_of({"ifeq", "ifneq"}),
                    value(variable_count), one_of({"", "y"}), lines(depth + 1), lines(depth + 1));
      case 6:
        return text("ifeq \"$(strip {0})\" 'y'\n{1}else ifdef W\n{2}endif\n", value(variable_count),
                    lines(depth + 1), lines(depth + 1));
      case 7:
        return text("define V{0}\n{1}\nendef\n", number, value(number));
      default:
        return text("V$(if $(strip {0}),{1},{1}) += y\n", value(variable_count), number);
    }
  }

  std::mt19937 random_;
  bool uses_shell_;
};

std::string tidy(llvm::StringRef value) { return llvm::join(words_in(value), " "); }

TEST(Makefile, GivesMakesValueOrADoubt) {
  if (!has_program("make")) GTEST_SKIP() << "make is not installed";
  const Workspace folder;
  unsigned sure_beside_a_shell = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    const bool uses_shell = seed % 2 == 1;
    std::string content = "twice = $(1) $(1)\nall:\n" + RandomMakefile(seed, uses_shell).lines();
    for (unsigned i = 0; i < variable_count; ++i) content += text("$(info $(V{0}))\n", i);
    folder.write("Makefile", content);
    const Outcome real = folder.run({"make", "-s", "all"});
    ASSERT_EQ(real.status, 0) << real.err << content;
    llvm::SmallVector<llvm::StringRef> values;
    llvm::StringRef(real.out).split(values, '\n');
    Makefile makefile({.folder = folder.path()});
    ASSERT_TRUE(makefile.read(folder.path("Makefile")));
    for (unsigned i = 0; i < variable_count; ++i) {
      const std::string value = makefile.value_of(text("V{0}", i));
      if (uses_shell && (has_doubt(value) || !makefile.general_doubt().empty())) continue;
      sure_beside_a_shell += static_cast<unsigned>(uses_shell);
      ASSERT_EQ(tidy(value), tidy(values[i])) << "V" << i << ", seed " << seed << ":\n" << content;
    }
  }
  EXPECT_GT(sure_beside_a_shell, 200U);
}

TEST(Makefile, AValueWithoutEndIsADoubt) {
  std::string doubling = "A := xx\n";
  for (int i = 0; i < 60; ++i) doubling += "A := $(A)$(A)\n";
  for (const std::string& content :
       Words{"A = $(A) $(A)\n", "f = $(call f)\nA := $(call f)\n", doubling}) {
    Makefile makefile({});
    makefile.run(content);
    EXPECT_TRUE(contains(doubt_in(makefile.value_of("A")), "does not end"));
  }
}

}  // namespace
}  // namespace abiparity::test
