#pragma once

#include "rewrite/member_uses.hpp"
#include "rewrite/mend.hpp"
#include "rewrite/plan.hpp"

namespace abiparity {

/// Turns a subject into edits of every copy of its header. Nothing that it gives is proven yet.
class Proposer {
 public:
  Proposer(const Request& request, const std::vector<AbiPair>& pairs, const MendOptions& options)
      : request_(request), pairs_(pairs), options_(options) {}

  /// Adds to `fix`, or fails with the reason to leave it. `index` was read through `draft`.
  Error propose(const Finding& finding, const Index& index, const Draft& draft, Fix& fix);

 private:
  using SourcePtr = std::shared_ptr<const SourceFile>;

  /// The pairs that read one text, though perhaps each ABI from a file of its own.
  struct Copies {
    std::vector<SourcePtr> files;
    std::vector<AbiPair> pairs;
    bool has_finding = false;
  };

  struct Text {
    explicit Text(SourcePtr file) : source(std::move(file)), tokens(source->content) {}
    SourcePtr source;
    Tokens tokens;
    std::optional<HeaderStyle> style;
  };

  Expected<std::vector<Copies>> copies_of(const Finding& finding, const Index& index) const;
  Expected<Plan> plan(const Copies& copies, const Index& index, const HeaderStyle& style,
                      const Fix& fix);
  Text& text_of(const SourcePtr& source);

  const Request& request_;
  const std::vector<AbiPair>& pairs_;
  const MendOptions& options_;
  std::map<std::string_view, Text> texts_;
  std::optional<MemberUses> uses_;
};

}  // namespace abiparity
