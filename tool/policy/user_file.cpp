#include "policy/user_file.hpp"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "support/encoding.hpp"
#include "support/output_file.hpp"

namespace abiparity {

Expected<std::shared_ptr<const SourceFile>> read_user_file(const std::string& path,
                                                           const char* kind,
                                                           llvm::vfs::FileSystem& files) {
  if (Error error = refuse_output(path)) return error;
  const auto buffer = files.getBufferForFile(path);
  if (!buffer) return fail("cannot read the {0} {1}: {2}", kind, path, buffer.getError().message());

  const std::string decoded = as_text((*buffer)->getBuffer());
  const llvm::StringRef content = decoded;
  if (content.trim().empty()) return fail("{0}: the {1} is empty", path, kind);
  // The YAML scanner would take a NUL for the end, and miss what follows.
  if (const std::size_t nul = content.find('\0'); nul != llvm::StringRef::npos) {
    return fail("{0}:{1}: the {2} is not UTF-8 text; save it as UTF-8", path,
                content.take_front(nul).count('\n') + 1, kind);
  }
  return std::make_shared<const SourceFile>(
      SourceFile{.name = llvm::sys::path::filename(path).str(), .path = path, .content = decoded});
}

Error check_schema(const std::string& path, const char* kind, std::int64_t schema, int newest) {
  if (schema > newest) {
    return fail("{0}: the {1} has schema {2}, newer than the {3} that this abiparity reads", path,
                kind, schema, newest);
  }
  if (schema < 1) return fail("{0}: the {1} must state its format, 'schema: 1'", path, kind);
  return Error::success();
}

}  // namespace abiparity
