#include "run/compiled_inputs.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include "abi/catalog.hpp"
#include "input/paths.hpp"
#include "read/read.hpp"
#include "support/output_file.hpp"

namespace abiparity {
namespace {

using BytesOrError = llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>;

/// Volatile, since a file in /sys cannot be mapped.
BytesOrError read_bytes(const std::string& path, llvm::vfs::FileSystem& files) {
  return files.getBufferForFile(path, -1, /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
}

Expected<CompiledInput> identify(const std::string& path,
                                 std::unique_ptr<llvm::MemoryBuffer> bytes) {
  if (Error error = refuse_output(path)) return error;
  // A git revision names its buffers in its own way.
  if (bytes->getBufferIdentifier() != path) {
    bytes = llvm::MemoryBuffer::getMemBufferCopy(bytes->getBuffer(), path);
  }
  Expected<CompiledFor> traits = compiled_for(*bytes);
  if (!traits) return fail("cannot read '{0}': {1}", path, toString(traits.takeError()));
  CompiledInput input{.bytes = std::move(bytes), .traits = *traits};
  if (traits->abi_name.empty()) return input;
  input.abi = llvm::expectedToStdOptional(find_abi(traits->abi_name)).value_or(nullptr);
  if (!input.abi) {
    return fail("'{0}' was built for {1}, which is none of 'abiparity abis'", path,
                traits->abi_name);
  }
  return input;
}

const Abi* host_abi() {
  const std::string name = llvm::Triple(llvm::sys::getProcessTriple()).getArchName().str();
  return llvm::expectedToStdOptional(find_abi(name)).value_or(nullptr);
}

}  // namespace

bool CompiledInput::may_be_for(const Abi& other) const {
  if (abi) return abi == &other;
  return traits.big_endian == other.big_endian &&
         (traits.long_bits == 0 || traits.long_bits == other.long_bits);
}

Expected<CompiledInput> open_compiled_file(const std::string& path, llvm::vfs::FileSystem& files) {
  BytesOrError bytes = read_bytes(path, files);
  if (!bytes) return fail("cannot read '{0}': {1}", path, bytes.getError().message());
  return identify(path, std::move(*bytes));
}

Expected<std::vector<CompiledInput>> open_compiled(const std::vector<std::string>& paths,
                                                   llvm::vfs::FileSystem& files) {
  std::vector<CompiledInput> inputs;
  std::string other;
  for (const std::string& path : paths) {
    const auto status = files.status(path);
    BytesOrError bytes = status && status->isRegularFile() && !is_header_name(path)
                             ? read_bytes(path, files)
                             : std::errc::invalid_argument;
    if (!bytes || !is_compiled((*bytes)->getBuffer())) {
      other = path;
    } else if (Error error = identify(path, std::move(*bytes)).moveInto(inputs.emplace_back())) {
      return error;
    }
  }
  if (!inputs.empty() && !other.empty()) {
    return fail("'{0}' is a compiled file and '{1}' is not; name one kind or the other",
                inputs.front().bytes->getBufferIdentifier(), other);
  }
  return inputs;
}

Expected<std::vector<std::string>> abi_names_of(const std::vector<CompiledInput>& inputs) {
  llvm::SetVector<const Abi*> abis;
  for (const CompiledInput& input : inputs) {
    if (input.abi) abis.insert(input.abi);
  }
  for (const CompiledInput& input : inputs) {
    if (llvm::any_of(abis, [&](const Abi* abi) { return input.may_be_for(*abi); })) continue;
    if (!host_abi() || !input.may_be_for(*host_abi())) {
      return fail("'{0}' is BTF for another kind of machine, and does not say which; give --abi",
                  input.bytes->getBufferIdentifier());
    }
    abis.insert(host_abi());
  }
  std::vector<std::string> names;
  names.reserve(abis.size());
  for (const Abi* abi : abis) names.push_back(abi->name);
  return names;
}

CompiledFiles files_for(const Abi& abi, const std::vector<CompiledInput>& inputs) {
  const auto fits = [&](const CompiledInput& input) { return input.may_be_for(abi); };
  const bool any_fits = llvm::any_of(inputs, fits);
  CompiledFiles source;
  for (const CompiledInput& input : inputs) {
    if (!any_fits || fits(input)) source.files.push_back(input.bytes);
  }
  return source;
}

Expected<std::vector<Interface>> read_compiled_inputs(const std::vector<CompiledInput>& inputs,
                                                      const InputSettings& settings) {
  auto names = settings.abis.empty() ? abi_names_of(inputs) : settings.abis;
  if (!names) return names.takeError();
  auto abis = parse_abis(*names);
  if (!abis) return abis.takeError();
  for (const CompiledInput& input : inputs) {
    if (llvm::none_of(*abis, [&](const Abi* abi) { return input.may_be_for(*abi); })) {
      return fail("'{0}' was built for {1}, not for {2}", input.bytes->getBufferIdentifier(),
                  input.abi ? input.abi->name : "another word size or byte order",
                  llvm::join(*names, " or "));
    }
  }
  std::vector<SidePtr> sides;
  for (const Abi* abi : *abis) {
    sides.push_back(std::make_shared<const Side>(Side{
        .label = abi->name, .abi = abi, .source = files_for(*abi, inputs), .skip = settings.skip}));
  }
  return read_sides(sides, settings.read);
}

}  // namespace abiparity
