#include "gen/asserts.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <map>

#include "gen/c_names.hpp"

namespace abiparity {
namespace {

constexpr const char* macros = R"(#include <stddef.h>

#ifndef ABIPARITY_ASSERT
#ifdef __cplusplus
#define ABIPARITY_ASSERT static_assert
#else
#define ABIPARITY_ASSERT __extension__ _Static_assert
#endif
#define ABIPARITY_SIZE(type, size) \
  ABIPARITY_ASSERT(sizeof(type) == (size), #type " must be " #size " bytes")
#define ABIPARITY_OFFSET(type, member, offset) \
  ABIPARITY_ASSERT(offsetof(type, member) == (offset), #member " of " #type " must be at " #offset)
#define ABIPARITY_MEMBER(type, member, offset, size)                                    \
  ABIPARITY_ASSERT(offsetof(type, member) == (offset) && sizeof(((type *)0)->member) == (size), \
                   #member " of " #type " must be " #size " bytes at " #offset)
#define ABIPARITY_IOCTL(name, number) \
  ABIPARITY_ASSERT(((name) & 0xffffffffU) == (number), #name " must be " #number)
#endif
)";

/// Lines, each with the ABIs that it holds on. What all share is written once.
class Lines {
 public:
  void add(const std::string& line, const Abi* abi) {
    std::vector<const Abi*>& abis = lines_[line];
    if (!llvm::is_contained(abis, abi)) abis.push_back(abi);
  }
  bool empty() const { return lines_.empty(); }

  std::string render(std::size_t abi_count) const {
    using Abis = std::vector<const Abi*>;
    llvm::MapVector<Abis, std::string, std::map<Abis, unsigned>> groups;
    for (const auto& [line, abis] : lines_) groups[abis] += line + "\n";
    std::string written;
    for (const auto& [abis, lines] : groups) {
      written += abis.size() == abi_count
                     ? "\n" + lines
                     : text("\n#if {0}\n{1}#endif\n", condition_for(abis), lines);
    }
    return written;
  }

 private:
  llvm::MapVector<std::string, std::vector<const Abi*>, llvm::StringMap<unsigned>> lines_;
};

void pin_members(const std::string& type, const std::vector<Member>& members,
                 const std::string& prefix, const Abi* abi, Lines& lines) {
  for (const Member& member : members) {
    // offsetof takes neither, and a virtual table pointer has no name.
    if (member.is_bit_field || member.is_base || member.name.starts_with('(') || member.is_shadowed)
      continue;
    if (member.name.empty()) {
      pin_members(type, member.members, prefix, abi, lines);
      continue;
    }
    std::string path = prefix + member.name;
    const std::uint64_t offset = member.bit_offset / 8;
    lines.add(member.bit_size == 0 ? text("ABIPARITY_OFFSET({0}, {1}, {2});", type, path, offset)
                                   : text("ABIPARITY_MEMBER({0}, {1}, {2}, {3});", type, path,
                                          offset, member.bit_size / 8),
              abi);
    for (std::size_t i = 0; i < member.type.extents.size(); ++i) path += "[0]";
    pin_members(type, member.members, path + ".", abi, lines);
  }
}

}  // namespace

Expected<std::string> generate_asserts(const std::vector<Interface>& interfaces) {
  Lines includes;
  Lines aliases;
  Lines layouts;
  Lines ioctls;
  std::vector<const Abi*> abis;
  bool has_cxx = false;
  for (const auto& interface : interfaces) {
    const Abi* abi = abis.emplace_back(&interface.abi());
    for (const Unit& unit : interface.units) {
      Expected<std::string> include = include_of(unit.header);
      if (!include) return include;
      includes.add(*include, abi);
      for (const RecordPtr& record : unit.records) {
        if (!can_be_named(*record)) continue;
        std::string type = record->name;
        // A comma would split a macro's argument.
        if (type.find(',') != std::string::npos) {
          type = "abiparity_" + digest(type);
          aliases.add(text("typedef {0} {1};", record->name, type), abi);
        }
        has_cxx |= !is_c_record(*record);
        layouts.add(text("ABIPARITY_SIZE({0}, {1});", type, record->size), abi);
        if (!hides_members(*record)) pin_members(type, record->members, "", abi, layouts);
      }
      for (const Constant& constant : unit.constants) {
        if (!constant.is_ioctl || constant.validity != Validity::Valid ||
            constant.uses_known_macros)
          continue;
        const auto number = static_cast<std::uint32_t>(constant.value);
        ioctls.add(
            text("ABIPARITY_IOCTL({0}, {1:x8});", constant.name + constant.arguments, number), abi);
      }
    }
  }
  std::string written =
      "/* Made by 'abiparity gen asserts'. Compile it to prove that no layout has changed. */\n\n";
  written += macros + includes.render(abis.size());
  if (!ioctls.empty()) written += "\n#ifndef _IOC\n#include <linux/ioctl.h>\n#endif\n";
  written += text("\n#if {0}\n", condition_for(abis));
  if (has_cxx) {
    written +=
        "\n#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Winvalid-offsetof\"\n";
  }
  for (const Lines* lines : {&aliases, &layouts, &ioctls}) written += lines->render(abis.size());
  if (has_cxx) written += "\n#pragma GCC diagnostic pop\n";
  return written +
         "\n#elif !defined(ABIPARITY_ALLOW_OTHER_ABIS)\n"
         "#error \"nothing is pinned for this ABI: add it with --abi, or define "
         "ABIPARITY_ALLOW_OTHER_ABIS\"\n#endif\n";
}

}  // namespace abiparity
