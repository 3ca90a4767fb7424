// Runs one call on plain bytes, to see where its records are copied and which code it reaches.

#pragma once

#include "kernel_audit/verdict/sightings.hpp"
#include "mend/plan.hpp"
#include "mend/source_text.hpp"

namespace abiparity::mend {

/// What a run meets, in terms that hold for edited code too.
struct Footprint {
  std::set<std::string> functions;
  /// Those that it calls, followed or not, other than to reach the program or the kernel's library.
  std::set<std::string> workers;
  /// The files and lines that copy to or from the program, or compare one of its values.
  std::set<std::pair<std::string, std::uint32_t>> lines;
  /// The names of the records that the program's bytes are taken for.
  std::set<std::string> records;
  /// Each copy: whether it goes out, its offset, and the least and the most bytes.
  std::set<std::tuple<bool, std::int64_t, std::uint64_t, std::uint64_t>> copies;
  /// The run did not get everywhere.
  bool is_partial = false;
};

struct Survey {
  std::vector<Site> sites;
  /// The types that differ and are copied where no edit can convert them.
  std::vector<std::pair<PassedType, Location>> out_of_reach;
};

class Surveyor {
 public:
  /// `may_edit` takes a file's path.
  Surveyor(audit::Linker& linker, audit::ProgramView& programs, audit::Locator& locator,
           SourceTexts& texts, const std::vector<AbiPair>& pairs,
           std::function<bool(const std::string&)> may_edit)
      : linker_(linker),
        programs_(programs),
        locator_(locator),
        texts_(texts),
        pairs_(pairs),
        may_edit_(std::move(may_edit)) {}

  /// Of the run for a 64-bit caller.
  Survey survey(const Entry& entry, const audit::Ioctl& ioctl);
  /// `caller` is empty for a 64-bit one. The entry may be of another linker.
  static Footprint footprint(audit::Linker& linker, audit::Locator& locator, const Entry& entry,
                             llvm::StringRef caller, std::uint32_t number);
  /// The type whose size is in the number, if it can be named.
  std::optional<PassedType> declared(const audit::Ioctl& ioctl);
  /// What each kind of program sends.
  std::vector<BrokenCall::Number> numbers(const audit::Ioctl& ioctl);

 private:
  std::vector<audit::Program> programs() const;
  /// Empty if all programs lay it out as the kernel does.
  std::optional<PassedType> differing(code::TypeRef type);
  /// Empty unless a copy function is called there, in a file that may be edited.
  std::optional<Site> site_at(const symbolic::Where& where, const symbolic::Trace& trace,
                              const Entry& entry, bool is_one);
  /// Moves a site to the caller of its function, if that one knows the type.
  void move_to_caller(Site& site, const symbolic::Where& where, const symbolic::Trace& trace);
  /// Whether the site copies a member of a record that differs, which then becomes its type.
  bool take_as_member(Site& site, const audit::RegionUse& use, std::int64_t offset);
  /// For a copy that may start after a record. `is_converted` if it is the last of the sites.
  void add_skipped_record(const Site& copy, bool is_converted, Survey& survey);
  void add_size_checks(const symbolic::Trace& trace, const Entry& entry, Survey& survey);

  audit::Linker& linker_;
  audit::ProgramView& programs_;
  audit::Locator& locator_;
  SourceTexts& texts_;
  const std::vector<AbiPair>& pairs_;
  std::function<bool(const std::string&)> may_edit_;
};

/// The name that a function's definition gives each parameter.
std::vector<std::string> parameter_names(const SourceText& source, std::size_t name);

}  // namespace abiparity::mend
