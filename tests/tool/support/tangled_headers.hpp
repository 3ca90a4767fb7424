// Seeded headers that interfere with each other in every way that a shortcut could get wrong: they
// include each other, in cycles too, and test, define and declare the same few names.

#pragma once

#include <random>

#include <llvm/ADT/StringExtras.h>
#include <array>
#include "support/error.hpp"
#include "support/workspace.hpp"

namespace abiparity::test {

class TangledHeaders {
 public:
  TangledHeaders(unsigned seed, std::size_t count) : random_(seed), files_(count) {
    for (std::size_t number = 0; number < count; ++number) {
      std::vector<std::string>& lines = files_[number];
      for (std::size_t left = below(3); left > 0; --left) lines.push_back(include(number));
      for (std::size_t left = 1 + below(4); left > 0; --left) lines.push_back(line(number));
    }
  }

  /// Adds, drops, replaces or moves one line, or empties a file, which then is not written.
  void patch(unsigned seed) {
    random_.seed(seed);
    const std::size_t number = below(files_.size());
    std::vector<std::string>& lines = files_[number];
    if (lines.empty()) return lines.push_back(line(number));
    const auto chosen = lines.begin() + static_cast<std::ptrdiff_t>(below(lines.size()));

    switch (below(9)) {
      case 0:
        return lines.clear();
      case 1:
      case 2:
        lines.erase(chosen);
        return;
      case 3: {
        std::string moved = std::move(*chosen);
        lines.erase(chosen);
        return files_[below(files_.size())].push_back(std::move(moved));
      }
      case 4:
      case 5:
        lines.insert(chosen, line(number));
        return;
      default:
        *chosen = line(number);
    }
  }

  void write(const Workspace& workspace, const std::string& folder) const {
    for (const auto& [number, lines] : llvm::enumerate(files_)) {
      if (lines.empty()) continue;
      const std::string body = llvm::join(lines, "\n") + "\n";
      workspace.write(text("{0}/h{1}.h", folder, number),
                      number % 5 == 0
                          ? "#pragma once\n" + body
                          : text("#ifndef H{0}_H\n#define H{0}_H\n{1}#endif\n", number, body));
    }
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// Of a neighbour, so that a change reaches only some of the headers.
  std::string include(std::size_t from) {
    const std::size_t number = (from - from % 6 + below(6)) % files_.size();
    if (below(40) == 0) return text("#undef NEXT\n#define NEXT \"h{0}.h\"\n#include NEXT", number);
    return below(2) == 0 ? text("#include \"h{0}.h\"", number)
                         : text("#include <linux/h{0}.h>", number);
  }

  std::string line(std::size_t file) {
    const std::size_t shared = below(4);
    const std::size_t own = names_++;
    const char* type = std::array{"char", "int", "long", "long long"}[below(4)];
    switch (below(17)) {
      case 0:
        return include(file);
      case 1:
        return text("#undef M{0}\n#define M{0} {1}", shared, 1 + below(3));
      case 2:
        return text("#undef M{0}", shared);
      case 3:
        return text("#ifdef M{0}\nstruct s{1} {{ char c[M{0}]; };\n#endif", shared, own);
      case 4:
        return text("#ifdef H{0}_H\nstruct s{1} {{ {2} v; };\n#endif", file - file % 6 + below(6),
                    own, type);
      case 5:
        return text("#ifndef T{0}\n#define T{0}\ntypedef {1} t{0};\n#endif", shared, type);
      case 6:
        return text("#ifdef T{0}\nstruct s{1} {{ char c; t{0} v; };\n#endif", shared, own);
      case 7:
        return text("struct r{0};\n#define SIZE{1} sizeof(struct r{0})", shared, own);
      case 8:
        return text("#ifndef R{0}\n#define R{0}\nstruct r{0} {{ {1} v; };\n#endif", shared, type);
      case 9:
        return text("#if __has_include(\"h{0}.h\")\n#define FOUND{1} 1\n#endif",
                    below(files_.size()), own);
      case 10:
        return below(4) == 0 ? text("#pragma pack({0})", 1 << below(3))
                             : text("int f{0}(void);", shared);
      case 11:
        return below(4) == 0 ? text("struct s{0} {{ u{1} v; };", own, 8 << below(5))
                             : text("#define C{0} (M{1} + 1)", own, shared);
      case 12:
        return text("#ifdef OPTION{0}\nstruct s{1} {{ {2} v; };\n#endif", shared, own, type);
      case 13:
        return text("#if LEVEL > {0}\n#undef M{0}\n#define M{0} 4\n#endif", shared);
      case 14:
        return text("#define RUN{0} _IOW('t', 1, struct s{1})", own, below(names_));
      default:
        return text("struct s{0} {{ int a; {1} b; };\nenum {{ E{0} = {2} };", own, type, shared);
    }
  }

  std::mt19937 random_;
  std::vector<std::vector<std::string>> files_;
  std::size_t names_ = 0;
};

}  // namespace abiparity::test
