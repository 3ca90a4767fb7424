// One running Clang, which can take back what it parsed last. batch.cpp uses that to parse the
// includes that many headers start with only once.

#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <memory>

#include "input/read_options.hpp"
#include "input/source_cache.hpp"
#include "read/headers/invocation.hpp"
#include "read/headers/parse.hpp"

namespace abiparity {

/// A live Clang parser. What it has parsed forms a stack of layers, and layers can be taken off.
/// It may end the process with give_up(), so it runs only in a worker.
class HeaderParser {
 public:
  /// `directives` are read before the flags' -D and -include.
  HeaderParser(const clang::CompilerInvocation& invocation, const HeaderSet& set,
               SourceCache& sources, const ReadOptions& options,
               const std::string& directives = "");
  ~HeaderParser();

  /// Lets it rewind to here, and reuse what it has parsed. Only for C. See FileMemory.
  void start_sharing(FileSet& undivided);

  /// Each adds a layer. `name` has its brackets or quotes, or is a run of directives.
  void include(const std::string& name);
  void enter(const Header& header);

  /// The first error so far. After one, nothing more is parsed.
  const std::string& error() const;
  /// Whether that is an #error, or an #include that leads to no file.
  bool has_failed_at_directive() const;

  /// Drops the rest of the input after an error, so that the layers below can still be used.
  void give_up_layer();

  std::size_t depth() const;
  /// Whether it could take off the layers above `depth`. If not, it is of no further use.
  bool rewind(std::size_t depth);
  /// Whether it has grown so that a new one would be leaner.
  bool is_bloated() const;

  /// The files whose text the layer read.
  std::vector<const SourceFile*> files_in(std::size_t layer) const;
  /// Whether the header in the top layer began with `count` #includes that had nothing to add.
  bool skipped_first_includes(const Header& header, std::size_t count) const;
  bool defines(const std::string& macro) const;

  /// Of the header in the top layer, or why it does not compile.
  Parse result_for(const Header& header);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace abiparity
