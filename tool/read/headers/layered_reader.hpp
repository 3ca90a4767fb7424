// Parses headers that have the same flags, one after another. The includes that a header starts
// with are parsed first, as layers, and stay for the next header that starts alike.

#pragma once

#include "read/headers/header_parser.hpp"
#include "read/headers/leading_includes.hpp"

namespace abiparity {

/// With their brackets or quotes.
using Includes = std::vector<std::string>;

struct ScannedHeader {
  const Header* header = nullptr;
  const SourceFile* source = nullptr;
  LeadingIncludes leading;
};

class LayeredReader {
 public:
  LayeredReader(InvocationPtr invocation, const HeaderSet& set, SourceCache& sources,
                const ReadOptions& options)
      : invocation_(std::move(invocation)), set_(set), sources_(sources), options_(options) {}

  /// Reads the directives, the includes of `prelude`, and the header, with the result that they
  /// have in a parser of their own. `next` is the header that will probably follow.
  Parse read(const std::string& directives, const Includes& prelude, const ScannedHeader& header,
             const ScannedHeader* next);

 private:
  std::optional<Parse> read_shared(const Includes& prelude, const ScannedHeader& header,
                                   const ScannedHeader* next);
  void stack(const Includes& layers);
  bool layers_depend_on(const ScannedHeader& header, std::size_t first) const;

  InvocationPtr invocation_;
  const HeaderSet& set_;
  SourceCache& sources_;
  const ReadOptions& options_;
  FileSet undivided_;
  std::optional<HeaderParser> shared_;
  Includes layers_;
};

}  // namespace abiparity
