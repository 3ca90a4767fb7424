// Finds the header of the same tree that defines a name which another uses without including it,
// as linux/if_tunnel.h uses the SIOCDEVPRIVATE of linux/sockios.h.

#pragma once

#include <llvm/ADT/StringMap.h>

#include "input/source_cache.hpp"
#include "read/headers/bearing.hpp"

namespace abiparity {

class Providers {
 public:
  Providers(const HeaderSet& set, SourceCache& sources, Outlines& outlines)
      : set_(set), sources_(sources), outlines_(outlines) {}

  /// The path of the one header that defines the name, among the nearest of which any does. Empty
  /// if there is none, or there are several.
  std::string find(const Header& user, llvm::StringRef name);

 private:
  using Paths = std::vector<std::string>;

  /// Of a folder of an include root; for "", among the headers that were named.
  const Paths& definers(const std::string& folder, llvm::StringRef name);
  const Paths& headers_in(const std::string& folder);

  const HeaderSet& set_;
  SourceCache& sources_;
  Outlines& outlines_;
  llvm::StringMap<Paths> folders_;
  std::map<std::pair<std::string, std::string>, Paths> definers_;
};

/// The folders in which a header of an include root may find a provider, the nearest first.
std::vector<std::string> provider_folders(const HeaderSet& set, const Header& user);

}  // namespace abiparity
