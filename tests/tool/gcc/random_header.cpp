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
    const bool is_union = one_in(6);
    const std::string kind = is_union ? "union" : "struct";
    const std::string name = text("{0} r{1}", kind, count_++);
    const bool is_flexible = !is_union && one_in(10);
    const bool has_pragma = one_in(12);
    std::string body = members(0, is_union);
    if (is_flexible) body += text("  {0} last[];\n", scalar());
    const bool is_plain = !options_.packed_bit_fields && body.find(':') != std::string::npos;
    if (one_in(10))
      body = "#ifdef __cplusplus\n  __u16 in_cxx;\n#else\n  __u8 in_c;\n#endif\n" + body;
    std::string source = text("{0}{1} {{\n{2}}{3};\n", name, is_union ? "" : bases(), body,
                              is_plain ? "" : attribute(10));
    if (options_.gnu_extensions && !options_.cxx && one_in(20)) {
      source = text("{0}{1} r{2};\n{3}", kind, attribute(1), count_ - 1, source);
    }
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

  std::string bases() {
    if (!options_.cxx || usable_.empty() || !one_in(3)) return "";
    const std::string& base = usable_[below(usable_.size())];
    if (!base.starts_with("struct")) return "";
    nests_ = true;
    return " : " + base.substr(base.find(' ') + 1) + (one_in(4) ? ", empty" : "");
  }

  std::string extension() {
    if (options_.cxx || one_in(2)) return text("vector{0}", below(6));
    return one_in(2) ? text("_Atomic struct bytes{0}", 1 << below(5) | below(2))
                     : text("_Atomic({0})", scalar());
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

  std::string member(int depth, bool in_union) {
    const std::string name = text("m{0}", members_++);
    const std::string extent = one_in(5) ? text("[{0}]", 1 + below(3)) : "";
    if (one_in(5) && (options_.packed_bit_fields || !in_union)) return bit_field(name);
    if (depth < 2 && one_in(10)) {
      const bool is_union = one_in(2);
      const char* kind = is_union ? "union" : "struct";
      const std::string body = members(depth + 1, is_union);
      return text("{0} {{\n{1}} {2}", kind, body, one_in(2) ? "" : name + extent);
    }
    const bool is_record = !usable_.empty() && one_in(10);
    nests_ |= is_record;
    std::string type = is_record ? usable_[below(usable_.size())] : scalar();
    if (options_.gnu_extensions && one_in(15)) type = extension();
    return text("{0} {1}{2}{3}", type, name, extent, attribute(20));
  }

  std::string members(int depth, bool in_union) {
    std::string lines;
    for (std::size_t left = 1 + below(5); left > 0; --left)
      lines += "  " + member(depth, in_union) + ";\n";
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
  if (options.gnu_extensions) {
    int index = 0;
    for (const auto& [type, size] : {std::pair("char", 4),
                                     {"short", 8},
                                     {"float", 8},
                                     {"int", 16},
                                     {"float", 16},
                                     {"double", 32}}) {
      header +=
          text("typedef {0} vector{1} __attribute__((vector_size({2})));\n", type, index++, size);
    }
    for (const int size : {1, 2, 3, 4, 5, 8, 9, 16, 17})
      header += text("struct bytes{0} {{ char all[{0}]; };\n", size);
  }
  if (options.cxx) header += "#define _Bool bool\nstruct empty {};\n";
  while (record_count-- > 0) header += generator.record();
  return header;
}

}  // namespace abiparity::test
