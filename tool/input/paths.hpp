// Path arithmetic, on whichever file system a side reads.

#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <optional>
#include <string>

namespace abiparity {

std::string join_path(llvm::StringRef folder, llvm::StringRef name);

/// Where the name leads from that folder, without "." and ".." steps or a closing slash.
std::string path_from(llvm::StringRef folder, llvm::StringRef name);

/// Absolute, without "." and ".." steps or a closing slash.
std::string absolute_path(llvm::vfs::FileSystem& files, llvm::StringRef path);

/// Relative to the working folder, if the absolute `path` lies below it.
std::string display_path(llvm::vfs::FileSystem& files, llvm::StringRef path);

/// The rest of `path`, if it lies below `folder`.
std::optional<llvm::StringRef> path_below(llvm::StringRef path, llvm::StringRef folder);

bool is_folder(llvm::vfs::FileSystem& files, llvm::StringRef path);

/// For an entry that could not be looked at, such as a link to what was not generated yet.
bool may_be_a_folder(llvm::StringRef path, std::error_code error);
/// A file or folder whose name starts with a dot.
bool is_hidden(llvm::StringRef path);
/// A hidden folder that holds no work of the user's: version control's, or one marked as a cache.
bool is_a_tools_folder(llvm::vfs::FileSystem& files, llvm::StringRef folder);
constexpr llvm::StringLiteral hidden_folder_reason =
    "it is a hidden folder; name it to have it read, or leave it out with --skip";

bool is_header_name(llvm::StringRef path);
bool is_cxx_header_name(llvm::StringRef path);

}  // namespace abiparity
