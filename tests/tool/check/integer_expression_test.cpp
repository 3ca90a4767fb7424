// Plain constants are worked out without Clang's parser, and must get the parser's values and
// types.

#include <random>

#include "check/findings.hpp"
#include "support/error.hpp"

namespace abiparity::test {
namespace {

std::string random_expression(std::mt19937& random, int depth) {
  const auto one_of = [&](std::initializer_list<const char*> words) -> std::string {
    return std::data(words)[random() % words.size()];
  };
  const auto operand = [&] { return random_expression(random, depth - 1); };
  switch (depth == 0 ? random() % 3 : random() % 10) {
    case 0:
      return one_of({"0", "1", "2", "7", "31", "32", "63", "017"}) +
             one_of({"", "", "u", "L", "ull"});
    case 1:
      return one_of({"0x7fffffff", "0x80000000", "0XFFFFFFFF", "2147483648", "0x100000000", "255",
                     "0x7fffffffffffffff", "0xffffffffffffffff", "037777777777"}) +
             one_of({"", "", "U", "l", "UL", "lu", "LL", "LLU"});
    case 2:
      return one_of(
          {"'a'", "'\\377'", "LOW", "HIGH", "sizeof(long)", "sizeof(struct pair)", "0b11"});
    case 3:
      return one_of({"- ", "~", "+ "}) + operand();
    case 4:
      return one_of({"(u8)", "(s16)", "(u32)", "(s64)", "(uintptr_t)", "(bool)"}) + operand();
    case 5:
      return "(" + operand() + ")";
    default: {
      const std::string left = operand();
      const std::string sign = one_of({"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<"});
      return left + " " + sign + " " + operand();
    }
  }
}

TEST(IntegerExpressions, HaveTheValuesAndTypesThatTheParserGives) {
  const std::string start = "enum { LOW = -3, HIGH = 9 };\nstruct pair { long a; char b; };\n";
  std::string plain = start;
  std::string parsed = start;
  std::mt19937 random(1);
  for (int number = 0; number < 3000; ++number) {
    const std::string expression = random_expression(random, 1 + number % 3);
    plain += text("#define C{0} {1}\n", number, expression);
    parsed += text("#define C{0} __extension__({1})\n", number, expression);
  }
  const auto constants_of = [](const std::string& header, const char* abi) {
    const Workspace folder;
    folder.write("a.h", header);
    const auto snapshot = folder.abiparity({"dump", "--abi", abi, "a.h"}).json();
    const auto* side = snapshot.getObject("abis")->getObject(abi);
    Words constants;
    for (llvm::json::Value constant : *side->getArray("constants")) {
      constant.getAsObject()->erase("definition");
      constants.push_back(text("{0}", constant));
    }
    return constants;
  };
  for (const char* abi : {"i386", "aarch64", "win64"}) {
    const Words expected = constants_of(parsed, abi);
    const Words actual = constants_of(plain, abi);
    ASSERT_GT(expected.size(), 2500U);
    ASSERT_EQ(actual.size(), expected.size());
    for (const auto& [one, other] : llvm::zip(actual, expected)) ASSERT_EQ(one, other) << abi;
  }
}

}  // namespace
}  // namespace abiparity::test
