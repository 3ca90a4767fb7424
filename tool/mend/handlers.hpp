// Writes the cases that take a 32-bit program's ioctls to the native handler, the compat handler
// that holds them, and the edit that puts it in its tables.

#pragma once

#include "mend/conversions.hpp"
#include "mend/source_text.hpp"

namespace abiparity::mend {

/// A `switch` on the number that a compat handler begins with. No lock is held there, so a case
/// may call the native handler.
struct OpeningSwitch {
  const SourceText* source = nullptr;
  TokenRange function;
  std::size_t brace = 0;
  std::vector<std::string> parameters;
};

std::optional<OpeningSwitch> opening_switch(const SourceText& source, const Location& function);

/// Whether the compat handler does nothing but call the native one.
bool only_passes_on(const audit::Table& table);

class HandlerWriter {
 public:
  HandlerWriter(const Entry& entry, std::vector<const BrokenCall*> calls, Conversions& conversions)
      : entry_(entry), calls_(std::move(calls)), conversions_(conversions) {}

  struct Written {
    /// For the place above the handler or the first table.
    std::string code;
    std::vector<Edit> edits;
    std::string words;
    /// If set, the code is only for kernels with CONFIG_COMPAT, and this for the others.
    std::optional<std::string> without_compat;
  };

  Expected<Written> add_cases(const OpeningSwitch& place);
  /// With `passes_rest`, a table that had no handler lets every other number through too.
  Expected<Written> add_handler(SourceTexts& texts, bool passes_rest);

 private:
  Error read_signature();
  std::string call_of(const std::string& function, const std::string& number,
                      const std::string& argument) const;
  std::string pointer() const;
  Expected<std::string> through_core(const BrokenCall& call);
  /// With `is_passed_on`, those that the default serves get none.
  Expected<std::string> cases(bool is_passed_on);
  Expected<Edit> fill_slot(const SourceText& source, const Location& slot,
                           const std::string& handler, bool is_conditional) const;

  const Entry& entry_;
  std::vector<const BrokenCall*> calls_;
  Conversions& conversions_;
  std::string result_;
  std::vector<std::string> types_;
  std::vector<std::string> names_;
  std::string macros_;
  std::string functions_;
};

}  // namespace abiparity::mend
