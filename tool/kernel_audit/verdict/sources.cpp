#include "kernel_audit/verdict/sources.hpp"

#include "input/generated_headers.hpp"
#include "kernel_audit/ir/lower.hpp"

namespace abiparity::audit {

Expected<code::File> compile(KernelBuild& build, const KernelAuditRequest& request,
                             const std::string& path, std::map<std::string, std::string> overlay) {
  Expected<Flags> flags = request.flags_for(path);
  if (!flags) return flags.takeError();
  llvm::append_range(*flags, build.compiler_flags());
  overlay.merge(generated_headers(build, path));
  return lower_file({path, request.pairs.front().kernel, std::move(*flags), std::move(overlay)},
                    {build.source_folder(), build.build_folder()});
}

std::vector<std::string> given_files(const KernelBuild& build, const KernelAuditRequest& request) {
  std::vector<std::string> files;
  for (const auto& [path, is_named] : request.sources) {
    if (is_named || !build.holds(path)) files.push_back(path);
  }
  return files;
}

Locator locator_for(const KernelBuild& build, const KernelAuditRequest& request) {
  std::vector<std::string> roots{build.source_folder(), build.build_folder()};
  llvm::append_range(roots, request.roots);
  return Locator(roots);
}

}  // namespace abiparity::audit
