#include "gcc/random_header.hpp"

#include <random>
#include <vector>

#include "support/error.hpp"

namespace abiparity::test {
namespace {

class Generator {
 public:
  Generator(unsigned seed, const RandomOptions& options) : random_(seed), options_(options) {}

  std::string record() {
    const std::string name = text("{0} r{1}", one_in(6) ? "union" : "struct", count_++);
    const bool is_flexible = name[0] == 's' && one_in(10);
    const bool has_pragma = one_in(12);
    std::string body = members(0);
    if (is_flexible) body += text("  {0} last[];\n", scalar());
    const bool is_plain = !options_.packed_bit_fields && body.find(':') != std::string::npos;
    std::string source = text("{0} {{\n{1}}{2};\n", name, body, is_plain ? "" : attribute(10));
    if (has_pragma && !is_plain) {
      source = text("#pragma pack(push, {0})\n{1}#pragma pack(pop)\n", 1 << below(4), source);
    }
    if (!is_flexible && !nests_) usable_.push_back(name);
    nests_ = false;
    return source + text("#define R{0} _IOWR('r', {1}, {2})\n", count_, count_ % 256, name);
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  bool one_in(std::size_t cases) { return below(cases) == 0; }

  const char* scalar() {
    static const char* const fixed[] = {"__u8",   "__u16", "__u32",         "__s32",
                                        "__u64",  "__s64", "__aligned_u64", "float",
                                        "double", "_Bool", "enum kind"};
    static const char* const varying[] = {"long", "void *", "__kernel_size_t", "long double"};
    return one_in(10) ? varying[below(std::size(varying))] : fixed[below(std::size(fixed))];
  }

  std::string attribute(std::size_t rarity) {
    if (!one_in(rarity)) return "";
    if (one_in(2)) return " __attribute__((packed))";
    return one_in(5) ? " __attribute__((aligned))"
                     : text(" __attribute__((aligned({0})))", 1 << below(5));
  }

  std::string bit_field(const std::string& name) {
    static const std::pair<const char*, std::size_t> types[] = {
        {"__u8", 8}, {"__u16", 16}, {"__u32", 32}, {"__u64", 64}, {"unsigned long", 32}};
    const auto [type, bits] = types[below(std::size(types))];
    const std::size_t width = 1 + below(bits);
    const std::string named = text("{0} {1} : {2}", type, name, width);
    return one_in(6) ? text("{0}; {1} : {2}", named, type, one_in(2) ? 0 : width) : named;
  }

  std::string member(int depth) {
    const std::string name = text("m{0}", members_++);
    const std::string extent = one_in(5) ? text("[{0}]", 1 + below(3)) : "";
    if (one_in(5)) return bit_field(name);
    if (depth < 2 && one_in(10)) {
      const char* kind = one_in(2) ? "union" : "struct";
      const std::string body = members(depth + 1);
      return text("{0} {{\n{1}} {2}", kind, body, one_in(2) ? "" : name + extent);
    }
    const bool is_record = !usable_.empty() && one_in(10);
    nests_ |= is_record;
    const std::string type = is_record ? usable_[below(usable_.size())] : scalar();
    return text("{0} {1}{2}{3}", type, name, extent, attribute(20));
  }

  std::string members(int depth) {
    std::string lines;
    for (std::size_t left = 1 + below(5); left > 0; --left) lines += "  " + member(depth) + ";\n";
    return lines;
  }

  std::mt19937 random_;
  const RandomOptions options_;
  /// Those that hold no other, so that sizes stay within an ioctl's 13 bits.
  std::vector<std::string> usable_;
  bool nests_ = false;
  int count_ = 0;
  int members_ = 0;
};

}  // namespace

std::string random_header(unsigned seed, int record_count, const RandomOptions& options) {
  Generator generator(seed, options);
  std::string header = "#include <linux/ioctl.h>\n#include <linux/types.h>\nenum kind { KIND };\n";
  while (record_count-- > 0) header += generator.record();
  return header;
}

}  // namespace abiparity::test
