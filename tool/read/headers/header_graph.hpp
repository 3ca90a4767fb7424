// What the text of a library's headers tells before any is parsed: which includes which, which are
// C++, and which macros each defines and tests. umbrella.hpp plans one parse of them all from it.

#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>

#include "input/header_set.hpp"

namespace abiparity {

struct HeaderNode {
  const Header* header = nullptr;
  /// On any branch; outside tests of __cplusplus; and outside any test but its guard.
  std::vector<const HeaderNode*> includes;
  std::vector<const HeaderNode*> plain_includes;
  std::vector<const HeaderNode*> sure_includes;
  bool is_included = false;
  /// An #include of its name finds another file, such as the installed version.
  bool is_shadowed = false;
  /// Its own text, outside tests of __cplusplus.
  bool has_cxx = false;
  bool declares_functions = false;
  /// Its last #pragma pack stays in force after it.
  bool leaves_packing = false;
  std::string guard;
  /// Or undefined.
  llvm::StringSet<> defined;
  llvm::StringSet<> tested;
  /// The macros without which it stops at an #error.
  std::vector<std::string> demands;
  /// Under no condition: it stops at an #error; it includes this file, which is nowhere.
  bool always_refuses = false;
  std::string lacks;

  /// Why it cannot compile in any company, if its text shows that; else empty.
  std::string sure_failure() const;

  /// It and all that it includes.
  llvm::SetVector<const HeaderNode*> closure(
      std::vector<const HeaderNode*> HeaderNode::* edges = &HeaderNode::includes) const;
};

/// One for each header of the set, in order. Empty if one cannot be read.
std::vector<HeaderNode> scan_headers(const HeaderSet& set);

}  // namespace abiparity
