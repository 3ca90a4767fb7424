// Writes, for one source file, the functions that copy a type in the caller's layout. For a 64-bit
// caller each does just what the call that it replaces did.

#pragma once

#include "gen/compat_records.hpp"
#include "mend/plan.hpp"

namespace abiparity::mend {

class Conversions {
 public:
  Conversions(std::function<bool(const std::string&)> is_taken,
              const std::vector<CompatChoice>& choices);

  /// Each gives a name, and adds to the code what has not been written yet.
  /// f(to, from), which returns 0 if it has copied all.
  Expected<std::string> copier(const PassedType& type, bool is_outward);
  /// f(to, from, size), where the size is that of the kernel's array, or record with a flexible
  /// one.
  Expected<std::string> array_copier(const PassedType& type, bool is_outward);
  /// f(to, from), for a caller that is known to have this layout.
  Expected<std::string> copier(const PassedType& type, const PassedType::Layout& layout,
                               bool is_outward);
  /// With the parameters of `function`, which is memdup_user() or one like it.
  Expected<std::string> duplicator(const PassedType& type, llvm::StringRef function);
  /// f(to, from), as get_user() of a 32-bit program's pointer.
  std::string pointer_getter();
  /// A macro like `original`, for this type. `rest` follows its name.
  std::string macro(llvm::StringRef original, const PassedType& type, const std::string& rest);
  /// f(), the size that the caller has for it.
  Expected<std::string> sizer(const PassedType& type);
  /// The type that the kernel has for a program's layout.
  std::string twin(const PassedType& type, const PassedType::Layout& layout);
  /// The test for each kind of caller whose layout differs, and its twin.
  Expected<std::vector<std::pair<std::string, std::string>>> twins(const PassedType& type);
  /// It takes the parameters of the driver's function, and calls that with a twin.
  Expected<std::string> relay(const Site& site, const std::string& function);
  /// A macro for what a program sends. Its definition is added to `macros`, if it is new.
  std::string name_of(const BrokenCall& call, const BrokenCall::Number& number,
                      std::string& macros);
  /// A name like this one that the file has no use for.
  std::string fresh(std::string name) const;

  void add(const std::string& code) { code_ += code; }
  /// What was written since the last call. Each part starts with an empty line.
  std::string take_code() { return std::exchange(code_, ""); }

  /// As they are written after #include.
  std::set<std::string> headers{"<linux/compat.h>"};

 private:
  /// Programs that lay a type out alike, and the test for them.
  struct Variant {
    const PassedType::Layout* layout = nullptr;
    std::string test;
  };

  static Expected<std::vector<Variant>> variants_of(const PassedType& type);
  CompatRecords& records_for(const PassedType& type, const PassedType::Layout& layout);
  Expected<std::string> converter(const PassedType& type, const PassedType::Layout& layout,
                                  bool is_outward);
  void collect(CompatRecords& records);
  /// The declarations and the statements of a copy through the twin.
  Expected<std::pair<std::string, std::string>> through_twin(const PassedType& type,
                                                             const PassedType::Layout& layout,
                                                             bool is_outward);
  /// The statements that copy a record and the flexible array at its end.
  Expected<std::string> with_payload(const PassedType& type, bool is_outward);
  /// Writes the function unless it has been.
  Expected<std::string> once(const std::string& name,
                             llvm::function_ref<Expected<std::string>(const std::string&)> write);

  CompatOptions options_;
  struct Flavour {
    CompatOptions options;
    std::optional<CompatRecords> records;
  };
  /// By prefix.
  std::map<std::string, Flavour> flavours_;
  std::map<std::string, std::string> written_;
  std::set<std::string> numbers_;
  std::string code_;
};

/// As C writes it.
std::string native_number(const audit::Ioctl& ioctl);

/// Whether some program lays it out by the size of its time_t.
bool depends_on_time(const PassedType& type);

}  // namespace abiparity::mend
