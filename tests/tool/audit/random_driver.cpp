#include "audit/random_driver.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

#include "support/error.hpp"

namespace abiparity::test {
namespace {

struct Kind {
  const char* wide;
  const char* narrow;
  bool is_signed = false;
  /// What a careless author writes in the twin.
  const char* wrong = nullptr;
};

constexpr Kind kinds[] = {{"unsigned char", "u8"},
                          {"unsigned short", "u16"},
                          {"unsigned", "u32"},
                          {"int", "s32", true},
                          {"long", "compat_long_t", true, "compat_ulong_t"},
                          {"long", "compat_long_t", true, "compat_s64"},
                          {"unsigned long", "compat_ulong_t", false, "compat_long_t"},
                          {"unsigned long long", "compat_u64", false, "u64"},
                          {"long long", "compat_s64", true, "s64"}};
constexpr Kind pointer{"unsigned *", "compat_uptr_t"};
constexpr int state_size = 12;

struct Member {
  std::string name;
  Kind kind;
  int elements = 0;
  /// The most that a program passes; -1 for a pointer, and 0 for any value.
  int limit = 0;

  bool is_pointer() const { return limit < 0; }
  bool is_plain() const { return limit == 0 && elements == 0; }
};

enum class Spoil : std::uint8_t {
  None,
  OneOperation,
  Mask,
  Shift,
  Swap,
  ShortLoop,
  Refuse,
  NoTest,
  Drop,
  NarrowTemporary,
  WrongTwin,
  Unconverted,
  WrongNumber,
  Count
};

class Ioctl {
 public:
  Ioctl(std::mt19937& random, int index) : random_(random), index_(index) {
    takes_ = below(5) > 0;
    gives_ = !takes_ || below(2);
    operations_ = takes_ ? 1 + below(3) : 1;
    if (operations_ > 1) members_.push_back({"op", kinds[2], 0, operations_});
    members_.push_back({"word", kinds[4 + below(3)]});
    for (int i = below(4); i >= 0; --i)
      members_.push_back({text("m{0}", i), kinds[below(std::size(kinds))]});
    if (below(3) == 0) {
      elements_ = 2 + below(11);
      members_.push_back({"list", kinds[2 + below(std::size(kinds) - 2)], elements_});
      is_counted_ = takes_ && below(2);
      if (is_counted_) members_.push_back({"count", kinds[2], 0, elements_});
    }
    if (takes_ && below(5) == 0) members_.push_back({"buffer", pointer, 0, -1});
    std::ranges::shuffle(members_, random_);
    spoil_ =
        below(2) ? Spoil::None : static_cast<Spoil>(1 + below(static_cast<int>(Spoil::Count) - 1));
    spoils_output_ = gives_ && (!takes_ || below(2));
    victim_ = spoil_ == Spoil::ShortLoop ? "list" : plain().name;
    partner_ = plain().name;
    is_piecewise_ = below(3) == 0;
    asks_ = below(4) == 0;
  }

  std::string api() const {
    std::string result = text("struct r{0} {{", index_) + members(false, false) + " };\n";
    return result + text("#define CALL_{0} {1}\n", index_, number(text("struct r{0}", index_)));
  }

  std::string code() {
    std::string result =
        text("struct twin{0} {{{1} };\n", index_, members(true, spoil_ == Spoil::WrongTwin));
    result += text("static long work{0}(struct r{0} *r)\n{{\n\tlong sum = 0;\n", index_);
    if (is_counted_) result += text("\tif (r->count > {0})\n\t\treturn -EINVAL;\n", elements_);
    result += operations_ > 1 ? "\tswitch (r->op) {\n" : "\tswitch (0) {\n";
    for (int operation = 0; operation < operations_; ++operation) {
      result += text("\tcase {0}:\n", operation);
      for (const Member& member : members_) result += use(member);
      result += "\t\treturn sum & 0xffff;\n";
    }
    result += "\t}\n\treturn -EINVAL;\n}\n";
    result += text(
        "static long wide{0}(void __user *address)\n{{\n\tstruct r{0} r = {{};\n\tlong result;\n",
        index_);
    if (takes_) result += "\tif (copy_from_user(&r, address, sizeof(r)))\n\t\treturn -EFAULT;\n";
    result += own_test("r.word");
    result += text("\tresult = work{0}(&r);\n", index_);
    if (gives_)
      result += "\tif (result >= 0 && copy_to_user(address, &r, sizeof(r)))\n\t\treturn -EFAULT;\n";
    return result + "\treturn result;\n}\n" + converter();
  }

  std::string native_case() const {
    if (asks_)
      return text(
          "\tcase CALL_{0}:\n\t\treturn in_compat_syscall() ? narrow{0}(address) : "
          "wide{0}(address);\n",
          index_);
    return text("\tcase CALL_{0}:\n\t\treturn wide{0}(address);\n", index_);
  }

  std::string compat_case() const {
    const std::string own = spoil_ == Spoil::WrongNumber ? text("_IO('r', {0})", index_)
                                                         : number(text("struct twin{0}", index_));
    if (asks_ || spoil_ == Spoil::Unconverted) {
      return text("\tcase {0}:\n\t\treturn {1};\n", own,
                  asks_ ? text("native(file, CALL_{0}, argument)", index_)
                        : text("wide{0}(compat_ptr(argument))", index_));
    }
    return text("\tcase {0}:\n\t\treturn narrow{1}(compat_ptr(argument));\n", own, index_);
  }

  /// The record as an i386 program has it, checked against that compiler.
  std::string program_record() const {
    std::string result = text(
        "struct p{0} {{{1} };\n#ifdef __i386__\n_Static_assert(sizeof(struct p{0}) == "
        "sizeof(struct r{0})",
        index_, members(true, false));
    for (const Member& member : members_)
      result +=
          text(" && __builtin_offsetof(struct p{0}, {1}) == __builtin_offsetof(struct r{0}, {1})",
               index_, member.name);
    return result + ", \"\");\n#endif\n";
  }

  std::string description() const {
    std::string result =
        text("{{\"CALL_{0}\", CALL_{0}, {1}, sizeof(struct r{0}), sizeof(struct p{0}), {{", index_,
             number(text("struct p{0}", index_)));
    for (const Member& member : members_) {
      for (int i = 0; i < std::max(member.elements, 1); ++i) {
        result += text("{{AT(r{0}, {1}), AT(p{0}, {1}), {2}, {3}}, ", index_,
                       member.elements ? text("list[{0}]", i) : member.name,
                       int{member.kind.is_signed}, member.limit);
      }
    }
    return result + "}},\n";
  }

 private:
  int below(std::size_t count) { return static_cast<int>(random_() % count); }

  const Member& plain() {
    for (;;) {
      if (const Member& member = members_[below(members_.size())]; member.is_plain()) return member;
    }
  }

  std::string number(const std::string& type) const {
    return text("_IO{0}{1}('r', {2}, {3})", takes_ ? "W" : "", gives_ ? "R" : "", index_, type);
  }

  std::string members(bool is_narrow, bool is_wrong) const {
    std::string result;
    for (const Member& member : members_) {
      const bool errs =
          is_wrong && member.kind.wrong && (member.name == victim_ || member.name == partner_);
      result += text(" {0} {1}{2};",
                     errs        ? member.kind.wrong
                     : is_narrow ? member.kind.narrow
                                 : member.kind.wide,
                     member.name, member.elements ? text("[{0}]", member.elements) : "");
    }
    return result;
  }

  /// A test that each handler makes for itself.
  std::string own_test(const char* word) const {
    if (index_ % 3 == 0) return "\tif (device.values[0] & 4)\n\t\treturn -1; /* EPERM */\n";
    return index_ % 3 == 1 && takes_ ? text("\tif ({0} == 5)\n\t\treturn -EINVAL;\n", word) : "";
  }

  std::string state() { return text("device.values[{0}]", below(state_size)); }
  std::string loop(bool is_short) {
    const std::string end = is_counted_ ? "r->count" : std::to_string(elements_);
    return text("for (unsigned i = 0; i < {0}{1}; i++)", end,
                is_short ? text(" && i < {0}", 1 + below(elements_ - 1)) : "");
  }

  std::string use(const Member& member) {
    const std::string name = "r->" + member.name;
    if (member.is_pointer())
      return below(2) ? text("\t\tif (put_user({0}, (u32 __user *){1}))\n\t\t\treturn -EFAULT;\n",
                             state(), name)
                      : "";
    if (member.limit > 0 || below(4) == 0) return "";
    const bool is_output = gives_ && (!takes_ || below(2));
    if (member.elements) {
      const char* const bodies[] = {"r->list[i] = device.values[i]",
                                    "device.values[i] = r->list[i]", "sum += r->list[i] * (i + 1)"};
      return text("\t\t{0}\n\t\t\t{1};\n", loop(false), bodies[is_output ? 0 : 1 + below(2)]);
    }
    if (is_output) return text("\t\t{0} = {1}{2};\n", name, state(), below(3) ? "" : " + 5");
    switch (below(6)) {
      case 0:
        return text("\t\tif ({0} > {1})\n\t\t\treturn -EINVAL;\n\t\t{2} = {0};\n", name,
                    member.kind.narrow[1] == '8' ? 200 : 60000, state());
      case 1:
        return text("\t\t{0} += {1} * {2};\n", state(), name, 3 + below(9));
      case 2:
        return text("\t\tif ({0} & {1})\n\t\t\t{2} ^= 9;\n", name, 1 << below(16), state());
      case 3:
        return text("\t\tsum += {0} / {1};\n", name, 1 + below(9));
      default:
        return text("\t\t{0} = {1};\n", state(), name);
    }
  }

  std::string conversion(const Member& member, bool is_output) {
    const bool is_spoilt = is_output == spoils_output_;
    const bool is_victim = is_spoilt && member.name == victim_;
    std::string source = member.name;
    if (spoil_ == Spoil::Swap && is_spoilt && (source == victim_ || source == partner_))
      source = source == victim_ ? partner_ : victim_;
    const std::string index = member.elements ? "[i]" : "";
    std::string value = (is_output ? "r->" : "c.") + source + index;
    if (member.is_pointer())
      value = is_output ? "(unsigned long)" + value : "(unsigned *)compat_ptr(" + value + ")";
    std::string guard = member.elements ? loop(is_victim && spoil_ == Spoil::ShortLoop) + " " : "";
    if (is_victim && spoil_ == Spoil::Drop) return "";
    if (is_victim && spoil_ == Spoil::Mask)
      value += text(" & {0:x}", ~(1ULL << below(16)) & ~0ULL >> 8 * below(7));
    if (is_victim && spoil_ == Spoil::Shift) value += below(2) ? " >> 1" : " << 1";
    if (is_victim && spoil_ == Spoil::NarrowTemporary)
      value = text("({0}){1}", kinds[1 + below(3)].narrow, value);
    if (is_victim && spoil_ == Spoil::OneOperation && operations_ > 1)
      guard = text("if (c.op {0} {1}) ", below(2) ? "==" : "!=", below(operations_));
    const std::string target = member.name + index;
    if (is_output && is_piecewise_)
      return text("\t{0}if (put_user({1}, &twin->{2}))\n\t\treturn -EFAULT;\n", guard, value,
                  target);
    return text("\t{0}{1}{2} = {3};\n", guard, is_output ? "c." : "r->", target, value);
  }

  std::string converter() {
    std::string result = text(
        "static long narrow{0}(struct twin{0} __user *twin)\n{{\n\tstruct r{0} wide = {{}, *r = "
        "&wide;\n\tstruct twin{0} c = {{};\n\tlong result;\n",
        index_);
    if (takes_) result += "\tif (copy_from_user(&c, twin, sizeof(c)))\n\t\treturn -EFAULT;\n";
    if (is_counted_)
      result +=
          text("\tif (c.count > {0})\n\t\treturn -EINVAL;\n\tr->count = c.count;\n", elements_);
    if (spoil_ == Spoil::Refuse && operations_ > 1)
      result += text("\tif (c.op == {0})\n\t\treturn -EINVAL;\n", below(operations_));
    for (const Member& member : takes_ ? members_ : std::vector<Member>())
      result += conversion(member, false);
    if (spoil_ != Spoil::NoTest) result += own_test("r->word");
    result += text("\tresult = work{0}(r);\n\tif (result < 0)\n\t\treturn result;\n", index_);
    for (const Member& member : gives_ ? members_ : std::vector<Member>())
      result += conversion(member, true);
    if (gives_ && !is_piecewise_)
      result += "\tif (copy_to_user(twin, &c, sizeof(c)))\n\t\treturn -EFAULT;\n";
    return result + "\treturn result;\n}\n";
  }

  std::mt19937& random_;
  int index_;
  bool takes_ = false;
  bool gives_ = false;
  int operations_ = 1;
  std::vector<Member> members_;
  int elements_ = 0;
  bool is_counted_ = false;
  Spoil spoil_ = Spoil::None;
  bool spoils_output_ = false;
  std::string victim_;
  std::string partner_;
  bool is_piecewise_ = false;
  /// The native handler asks who calls.
  bool asks_ = false;
};

}  // namespace

RandomDriver random_driver(unsigned seed, int ioctls) {
  std::mt19937 random(seed);
  RandomDriver result{
      "#ifndef _IOC\n#include <linux/ioctl.h>\n#endif\n",
      text("#include <tiny.h>\n#include \"api.h\"\nstruct device {{ long values[{0}]; } device;\n",
           state_size),
      "#define AT(type, member) __builtin_offsetof(struct type, member), sizeof(((struct type "
      "*)0)->member)\n"};
  std::string native;
  std::string compat;
  std::string descriptions;
  for (int index = 0; index < ioctls; ++index) {
    Ioctl ioctl(random, index);
    result.api += ioctl.api();
    result.driver += ioctl.code();
    result.cases += ioctl.program_record();
    native += ioctl.native_case();
    compat += ioctl.compat_case();
    descriptions += ioctl.description();
  }
  const char* head = "(struct file *file, unsigned int number, unsigned long argument)\n{\n";
  result.driver += text(
      "static long native{0}\tvoid __user *address = (void __user *)argument;\n\tswitch (number) "
      "{{\n{1}\t}\n\treturn -ENOTTY;\n}\n",
      head, native);
  result.driver +=
      text("static long compat{0}\tswitch (number) {{\n{1}\t}\n\treturn -ENOIOCTLCMD;\n}\n", head,
           compat);
  result.driver +=
      "const struct file_operations operations = { .unlocked_ioctl = native, .compat_ioctl = "
      "compat };\n";
  result.cases += "static const struct call calls[] = {\n" + descriptions + "};\n";
  return result;
}

}  // namespace abiparity::test
