// A library's headers are made to be included together, and most of what each costs alone is what
// all of them include. So a folder of them is read through an umbrella: a header, made in memory,
// that includes its entry headers. What does not fit in there is left to be read alone.

#pragma once

#include "read/headers/batch.hpp"
#include "read/headers/header_graph.hpp"
#include "read/headers/invocation.hpp"

namespace abiparity {

/// Of one language. It is tried until it compiles, each time with what the last failure has shown.
class Umbrella {
 public:
  Umbrella(Language language, std::vector<const HeaderNode*> entries, llvm::StringSet<> defined);

  bool is_settled() const { return is_settled_; }
  /// `whole`, with the umbrella for its only header.
  HeaderSet next_try(const HeaderSet& whole) const;
  /// Once it compiles, this gives one unit for each header of `whole` that it has read.
  std::vector<Unit> take_result(HeaderResult result, const HeaderSet& whole);

 private:
  std::string source() const;

  Language language_;
  std::vector<const HeaderNode*> entries_;
  /// Those that failed once. They follow the others, and the C library's common headers.
  std::vector<const HeaderNode*> late_;
  /// The macros that any of the library's headers defines.
  llvm::StringSet<> defined_;
  unsigned tries_ = 0;
  bool is_settled_ = false;
};

/// At most one for each language. The nodes must outlive them.
std::vector<Umbrella> plan_umbrellas(const HeaderSet& set, llvm::ArrayRef<HeaderNode> nodes,
                                     const ReadOptions& options);

}  // namespace abiparity
