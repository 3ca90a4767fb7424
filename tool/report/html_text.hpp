// What every part of the HTML report needs: escaping, and markup that depends on the chosen pair.

#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

namespace abiparity {

/// A longer list starts folded.
inline constexpr std::size_t most_unfolded = 12;

/// The page has a view for each pair or ABI, named after it, and this one of them all. A finding
/// of several rules also has "VIEW@RULE" for each, and one of several calls "call@PAIR@NAME".
inline constexpr const char* whole_view = "all";

/// For content and for quoted attributes.
std::string html_escaped(llvm::StringRef words);

/// For a sentence, in which `this` is code.
std::string html_prose(llvm::StringRef words);

/// The attributes of an element that only these views show. Without a script that is whole_view.
std::string shown_in(const std::vector<std::string>& views);

/// One place on the page, and what each view has there. Views that agree share an element.
class ByView {
 public:
  void add(const std::string& view, const std::string& markup) { views_[markup].push_back(view); }
  void write(llvm::StringRef tag, llvm::raw_ostream& out) const;

 private:
  llvm::MapVector<std::string, std::vector<std::string>, llvm::StringMap<unsigned>> views_;
};

}  // namespace abiparity
