#include "kernel_audit/verdict/sources.hpp"

#include "input/generated_headers.hpp"
#include "kernel_audit/ir/lower.hpp"

namespace abiparity::audit {
namespace {

/// Each costs one more parse.
constexpr std::size_t max_undeclared = 6;
constexpr const char* undeclared_header = "/<undeclared>.h";

}  // namespace

Expected<code::File> compile(KernelBuild& build, const KernelAuditRequest& request,
                             const std::string& path, std::map<std::string, std::string> overlay) {
  Expected<Flags> flags = request.flags_for(path);
  if (!flags) return flags.takeError();
  llvm::append_range(*flags, build.compiler_flags());
  overlay.merge(generated_headers(build, path));
  std::vector<std::string> undeclared;
  while (true) {
    Expected<code::File> file = lower_file({path, request.pairs.front().kernel, *flags, overlay},
                                           {build.source_folder(), build.build_folder()});
    if (file) file->undeclared = undeclared;
    if (file || build.holds(path)) return file;
    // A module that has fallen behind the kernel mostly calls what is gone far from its handlers.
    const std::string error = toString(file.takeError());
    const std::string name = llvm::StringRef(error)
                                 .split("call to undeclared function '")
                                 .second.split('\'')
                                 .first.str();
    if (name.empty() || undeclared.size() == max_undeclared) return fail("{0}", error);
    if (undeclared.empty()) flags->insert(flags->end(), {"-include", undeclared_header});
    overlay[undeclared_header] += text("long {0}();\n", name);
    undeclared.push_back(name);
  }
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
  return {roots, [&build](const std::string& path) { return build.original_of(path); }};
}

}  // namespace abiparity::audit
