// Source files and places in them, so that a finding can quote its line and a fix can edit it.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace abiparity {

struct SourceFile {
  /// Relative to its include root or to the folder that was named; never absolute.
  std::string name;
  /// Where to open it: relative to the working folder when it lies below that, else absolute.
  std::string path;
  /// Not the user's to mend: libc, -isystem, or installed kernel headers outside --system.
  bool foreign = false;
  /// The bytes as read, in any encoding. Empty when the file comes from a snapshot.
  std::string content;
};

/// Where a declaration stands. Inside a macro, that is where the macro is used.
struct Location {
  std::shared_ptr<const SourceFile> source;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t offset = 0;
  bool in_macro = false;

  const std::string& file() const;
  const std::string& path() const;
  /// The line's text without its ending; empty where the content is not known.
  std::string_view source_line() const;
};

/// Whether a SourceFile::name lies in asm/ or asm-generic/.
bool is_architecture_file(std::string_view name);

/// A location for a whole file, or for one whose content is not at hand.
Location location_in(std::string file, std::uint32_t line = 0);

}  // namespace abiparity
