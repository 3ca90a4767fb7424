// Chooses the edits for one finding, and applies them to each copy of its header.

#pragma once

#include "fix/member_uses.hpp"
#include "fix/mend.hpp"
#include "fix/plan.hpp"

namespace abiparity {

/// Turns a subject into edits of every copy of its header. Nothing that it gives is proven yet.
class Proposer {
 public:
  Proposer(const std::vector<SidePair>& pairs, const MendOptions& options)
      : pairs_(pairs), options_(options) {}

  /// Adds to `fix`, or fails with the reason to leave it. `index` was read through `pending`.
  Error propose(const Finding& finding, const DeclarationIndex& index, const PendingEdits& pending,
                Fix& fix);

 private:
  using SourcePtr = std::shared_ptr<const SourceFile>;

  /// The pairs that read one text, though perhaps each ABI from a file of its own.
  struct Copies {
    std::vector<SourcePtr> files;
    std::vector<SidePair> pairs;
    bool has_finding = false;
  };

  struct Text {
    explicit Text(SourcePtr file) : source(std::move(file)), tokens(source->content) {}
    SourcePtr source;
    Tokens tokens;
    std::optional<HeaderStyle> style;
  };

  Expected<std::vector<Copies>> copies_of(const Finding& finding, const DeclarationIndex& index);
  Expected<Plan> plan(const Copies& copies, const DeclarationIndex& index, const HeaderStyle& style,
                      const Fix& fix);
  Error check_uses(const Plan& plan, const Record* record, const SourceFile& home, const Fix& fix);
  Text& text_of(const SourcePtr& source);

  const std::vector<SidePair>& pairs_;
  const MendOptions& options_;
  std::map<std::string_view, Text> texts_;
  /// So that two files are compared once, and not for each finding.
  std::map<SourcePtr, Text*> text_by_file_;
  std::optional<MemberUses> uses_;
};

}  // namespace abiparity
