// Turns the present treatment of each broken call into edits, and says in words what they do.

#pragma once

#include "fix/pending_edits.hpp"
#include "mend/handlers.hpp"

namespace abiparity::mend {

struct Patch {
  PendingEdits edits{llvm::vfs::getRealFileSystem()};
  std::map<const BrokenCall*, std::vector<std::string>> words;
  /// Why a call's edits cannot be written. If there is any, the patch is not whole.
  std::map<const BrokenCall*, std::string> failures;
};

struct PatchRequest {
  const std::deque<BrokenCall>& calls;
  SourceTexts& texts;
  /// Which member of a union is in use.
  const std::vector<CompatChoice>& choices;
  /// Where a case can be added to the entry's compat handler.
  llvm::function_ref<std::optional<OpeningSwitch>(const Entry&)> switch_of;
  /// Whether all the ioctls of an entry are known, and treated.
  llvm::function_ref<bool(const Entry&)> is_all_treated;
};

Patch write_patch(const PatchRequest& request);

}  // namespace abiparity::mend
