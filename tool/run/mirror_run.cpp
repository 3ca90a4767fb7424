#include "run/mirror_run.hpp"

#include <llvm/Support/BuryPointer.h>

#include <deque>

#include "abi/catalog.hpp"
#include "input/paths.hpp"
#include "input/system_headers.hpp"
#include "mirror/mirror.hpp"
#include "policy/names.hpp"
#include "policy/policy.hpp"
#include "read/debug/btf.hpp"
#include "read/debug/debug_reader.hpp"
#include "read/read.hpp"
#include "run/compiled_inputs.hpp"
#include "run/mirror_readings.hpp"
#include "run/unchecked_parts.hpp"

namespace abiparity {
namespace {

class MirrorRun {
 public:
  MirrorRun(const MirrorSettings& settings, const Spec& spec) : settings_(settings), spec_(spec) {}

  Expected<Report> run() {
    MirrorOptions options{.on_own_abi = [this] { return read_on_own_abi(); },
                          .c_library = [this] { return read_c_library(); }};
    for (const llvm::StringRef pair : settings_.names) {
      const auto [own, other] = pair.split('=');
      if (own.trim().empty() || other.trim().empty())
        return fail("--map takes MINE=THEIRS, not '{0}'", pair);
      options.names.push_back({own.trim().str(), other.trim().str()});
    }
    auto sides = make_sides();
    if (!sides) return sides.takeError();
    auto interfaces = read_both(*sides, options);
    if (!interfaces) return interfaces.takeError();
    apply_names(spec_.names, *interfaces);
    const Interface& program = interfaces->front();
    const Interface& originals = interfaces->back();

    Report report{
        .scopes = {sides->name()}, .header_count = originals.units.size(), .is_mirror = true};
    report.unchecked = program.unchecked;
    llvm::append_range(report.unchecked, originals.unchecked);
    const bool is_one_side_lost =
        !report.unchecked.empty() && (program.units.empty() || originals.units.empty());
    if (is_one_side_lost) return report;

    options.are_installed = input_.system;
    auto mirroring = mirror_in_every_reading(*interfaces, options);
    if (!mirroring) return mirroring.takeError();
    report.findings = std::move(mirroring->findings);
    report.record_count = mirroring->compared;
    llvm::append_range(report.unchecked, mirroring->unchecked);
    llvm::append_range(report.unchecked, unread_on_own_abi_);
    report.read_nothing = mirroring->compared == 0 && report.findings.empty();
    if (mirroring->compared == 0) {
      report.unchecked.push_back(
          {settings_.object, program.abi().name,
           "it has no record in common with the originals. Compilers leave unused records out of "
           "the debug information; --map MINE=THEIRS pairs two of different names"});
    }
    apply_policy(spec_, {}, Coverage{}, report);
    if (Error error = use_baseline(settings_.baseline, spec_, {}, report)) return error;
    list_unchecked_parts(report);
    report.findings = fold_by_subject(std::move(report.findings));
    // Freeing the model piece by piece would only delay the exit.
    llvm::BuryPointer(std::make_unique<std::vector<Interface>>(std::move(*interfaces)));
    return report;
  }

 private:
  /// Of a kernel's many thousand records, only those that the program may have copied are built.
  Expected<std::vector<Interface>> read_both(const SidePair& sides, MirrorOptions& options) const {
    const auto* compiled = std::get_if<CompiledFiles>(&sides.kernel->source);
    constexpr std::size_t smallest_kernel = 1 << 16;
    if (!compiled || compiled->files.size() != 1 || !spec_.names.empty() ||
        compiled->files[0]->getBufferSize() < smallest_kernel ||
        !is_raw_btf(compiled->files[0]->getBuffer())) {
      return read_sides({sides.user, sides.kernel}, input_.read);
    }
    auto interfaces = read_sides({sides.user}, input_.read);
    if (!interfaces) return interfaces;
    DebugTypes types = read_debug_types(*compiled->files[0], *kernel_abi_,
                                        names_of_originals(interfaces->front(), options));
    interfaces->push_back({sides.kernel, std::move(types.units), std::move(types.unchecked)});
    options.has_chosen_originals = true;
    return interfaces;
  }

  Expected<SidePair> make_sides() {
    if (settings_.input.abis.size() > 1)
      return fail("mirror takes one --abi: that of the originals");
    if (Error error = with_headers_of(spec_, settings_.input).moveInto(input_)) return error;
    auto object = open_compiled_file(settings_.object);
    if (!object) return object.takeError();
    auto compiled = input_.system ? std::vector<CompiledInput>() : open_compiled(input_.paths);
    if (!compiled) return compiled.takeError();
    are_headers_ = compiled->empty();

    auto kernel = originals_abi(*object, *compiled);
    if (!kernel) return kernel.takeError();
    own_abi_ = object->abi ? object->abi : abi_of_raw_btf(*object, **kernel);
    kernel_abi_ = *kernel;
    if (own_abi_->big_endian != kernel_abi_->big_endian) {
      return fail("{0} and {1} differ in byte order, so every number between them is misread",
                  own_abi_->name, kernel_abi_->name);
    }
    const auto compiled_side = [&](const Abi* abi, const std::vector<CompiledInput>& files) {
      CompiledFiles source;
      for (const CompiledInput& file : files) source.files.push_back(file.bytes);
      return std::make_shared<const Side>(Side{abi->name, abi, {}, source, input_.skip});
    };
    auto originals = are_headers_ ? header_side(*kernel_abi_, "kernel")
                                  : Expected<SidePtr>(compiled_side(kernel_abi_, *compiled));
    if (!originals) return originals.takeError();
    return SidePair{compiled_side(own_abi_, {*object}), *originals};
  }

  /// The user's choice; else what the originals say; else the 64-bit kernel that runs the program.
  Expected<const Abi*> originals_abi(const CompiledInput& object,
                                     const std::vector<CompiledInput>& compiled) const {
    if (!input_.abis.empty()) return find_abi(input_.abis.front());
    if (!compiled.empty() && compiled.front().abi) return compiled.front().abi;
    if (!object.abi) {
      auto names = abi_names_of({compiled.empty() ? object : compiled.front()});
      return names ? find_abi(names->front()) : names.takeError();
    }
    Expected<const Abi*> kernel = find_abi(object.abi->runs_on);
    const bool is_32_bit_kernel = kernel && !compiled.empty() &&
                                  !compiled.front().may_be_for(**kernel) &&
                                  compiled.front().may_be_for(*object.abi);
    return is_32_bit_kernel ? object.abi : std::move(kernel);
  }

  /// The kernel's own ABI, or the first one of its programs that the BTF can be for.
  static const Abi* abi_of_raw_btf(const CompiledInput& object, const Abi& kernel) {
    const auto found = llvm::find_if(all_abis(), [&](const Abi& abi) {
      return abi.runs_on == kernel.name && object.may_be_for(abi);
    });
    return object.may_be_for(kernel) || found == all_abis().end() ? &kernel : &*found;
  }

  Expected<SidePtr> header_side(const Abi& abi, const char* side) const {
    InputSettings input = input_;
    input.abis = {abi.name};
    input.side = side;
    auto sides = sides_for(input, spec_);
    if (!sides) return sides.takeError();
    return sides->front();
  }

  /// Null on wrong usage, which the reading of the originals has already reported.
  Interface* read_aside(Expected<SidePtr> side) {
    auto read = side ? read_sides({*side}, input_.read) : side.takeError();
    if (!read) {
      consumeError(read.takeError());
      return nullptr;
    }
    return &aside_.emplace_back(std::move(read->front()));
  }

  const Interface* read_on_own_abi() {
    if (!are_headers_ || own_abi_ == kernel_abi_) return nullptr;
    const Interface* originals = read_aside(header_side(*own_abi_, "user"));
    // Without them, a copy that fits only the kernel's layout would pass.
    if (originals) unread_on_own_abi_ = originals->unchecked;
    return originals;
  }

  const Interface* read_c_library() {
    const auto is_kernel_header = [](const std::string& path) {
      return path.find("linux") != std::string::npos || path.find("asm") != std::string::npos;
    };
    // A project's own header that shares a name with the C library is not what that translates.
    if (!own_abi_->is_linux ||
        (are_headers_ && !input_.system && llvm::none_of(input_.paths, is_kernel_header))) {
      return nullptr;
    }
    auto files = header_files(
        {.paths = {join_path(resource_folder, "c_library.h")}, .sysroots = input_.sysroots});
    if (!files) return read_aside(files.takeError());
    Interface* library =
        read_aside(std::make_shared<const Side>(Side{own_abi_->name, own_abi_, {}, *files}));
    if (!library || library->units.empty()) return nullptr;
    // The header declares one union, whose members are the records.
    std::vector<RecordPtr>& records = library->units.front().records;
    const RecordPtr all = records.back();
    for (const Member& member : all->members) records.push_back(member.type.record);
    return library;
  }

  const MirrorSettings& settings_;
  const Spec& spec_;
  InputSettings input_;
  bool are_headers_ = true;
  const Abi* own_abi_ = nullptr;
  const Abi* kernel_abi_ = nullptr;
  std::deque<Interface> aside_;
  std::vector<Unchecked> unread_on_own_abi_;
};

}  // namespace

Expected<Report> run_mirror(const MirrorSettings& settings, const Spec& spec) {
  return MirrorRun(settings, spec).run();
}

}  // namespace abiparity
