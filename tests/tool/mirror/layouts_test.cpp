// The two readers check each other: what GCC's DWARF says of the kernel's headers must be what
// Clang makes of their text.

#include <map>

#include "abi/catalog.hpp"
#include "mirror/mirroring.hpp"
#include "model/layout.hpp"
#include "read/read.hpp"

namespace abiparity::test {
namespace {

std::string layout_text(const Record& record) {
  std::string lines = text("{0} bytes\n", record.size);
  for (const Field& field : flatten(record)) {
    const Type& type = field.member->type;
    // GCC and Clang give an enum different signs.
    lines += text("{0} {1} of kind {2}{3}, {4} of {5} bits\n", field.path,
                  describe_range(field.range()), static_cast<int>(type.kind),
                  type.is_signed && type.kind == TypeKind::Integer ? " signed" : "",
                  type.element_count(), type.element_bits);
  }
  return lines;
}

Interface read_one(Side side) {
  return std::move(
      llvm::cantFail(read_sides({std::make_shared<const Side>(std::move(side))})).front());
}

/// Compiles as many headers together as agree with each other, since starting GCC is most of the
/// cost.
void compile_headers(const Workspace& folder, const Abi& abi, llvm::ArrayRef<std::string> headers,
                     CompiledFiles& objects) {
  std::string source = "#include <stddef.h>\n#include <stdint.h>\n#include <linux/types.h>\n";
  for (const std::string& header : headers) source += "#include <" + header + ">\n";
  folder.write("batch.c", source);
  const Outcome outcome = folder.run(
      Words{abi.gcc} + default_time_flags +
      Words{"-w", "-Wfatal-errors", "-g", "-fno-eliminate-unused-debug-types", "-c", "batch.c"});
  if (outcome.status == 0) {
    objects.files.push_back(
        llvm::MemoryBuffer::getMemBufferCopy(folder.read("batch.o"), "batch.o"));
  } else if (headers.size() > 1) {
    compile_headers(folder, abi, headers.take_front(headers.size() / 2), objects);
    compile_headers(folder, abi, headers.drop_front(headers.size() / 2), objects);
  }
}

class KernelHeaders : public testing::TestWithParam<std::string> {};

TEST_P(KernelHeaders, HaveOneLayoutInDwarfAndInText) {
  const Abi& abi = *llvm::cantFail(find_abi(GetParam()));
  REQUIRE_PROGRAMS(Words{abi.gcc});
  const Interface parsed =
      read_one({.label = abi.name,
                .abi = &abi,
                .source = HeaderFiles{.paths = {"linux", "misc", "mtd", "rdma", "sound", "video"},
                                      .system = true}});
  Words headers;
  std::multimap<std::pair<std::string, std::string>, RecordPtr> expected;
  for (const Unit& unit : parsed.units) {
    if (!unit.records.empty()) headers.push_back(unit.header);
    for (const RecordPtr& record : unit.records) {
      expected.emplace(std::pair(record->name, record->location.file()), record);
    }
  }

  const Workspace folder;
  CompiledFiles objects;
  for (llvm::ArrayRef rest = headers; !rest.empty();
       rest = rest.drop_front(rest.take_front(24).size())) {
    compile_headers(folder, abi, rest.take_front(24), objects);
  }
  const Interface compiled = read_one({.label = abi.name, .abi = &abi, .source = objects});
  EXPECT_TRUE(compiled.unchecked.empty()) << compiled.unchecked.front().reason;

  std::size_t compared = 0;
  std::size_t aligned_alike = 0;
  for (const Unit& unit : compiled.units) {
    for (const RecordPtr& record : unit.records) {
      const auto other = expected.find({record->name, record->location.file()});
      if (other == expected.end()) continue;
      EXPECT_EQ(layout_text(*record), layout_text(*other->second))
          << record->name << " in " << unit.header;
      ++compared;
      aligned_alike += record->align == other->second->align;
    }
  }
  EXPECT_GT(compared, 3000U);
  // DWARF does not say that a record is packed, so its alignment is a guess where no offset shows
  // it.
  EXPECT_GT(aligned_alike, compared * 85 / 100);
  std::cout << compared << " records compared, " << aligned_alike << " with the same alignment\n";
}

INSTANTIATE_TEST_SUITE_P(SlowDefault, KernelHeaders, testing::Values("i386", "ppc"),
                         [](const auto& info) { return info.param; });
INSTANTIATE_TEST_SUITE_P(RareOthers, KernelHeaders,
                         testing::Values("x86_64", "arm", "aarch64", "ppc64"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace abiparity::test
