#include "read/headers/layered_reader.hpp"

#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/PreprocessorOptions.h>

#include "support/text_search.hpp"

namespace abiparity {
namespace {

std::size_t common_length(const Includes& a, const Includes& b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

Error enter_header(HeaderParser& parser, const ScannedHeader& header) {
  if (!parser.error().empty()) return Error::success();
  const llvm::StringRef guard = header.leading.guard;
  // `#ifndef __packed` and the like can open a header too.
  const bool was_guarded =
      guard.rtrim('_').ends_with_insensitive("_H") && parser.defines(guard.str());
  parser.enter(*header.header);
  if (was_guarded && !parser.files_in(parser.depth() - 1).empty())
    return fail("its include guard, {0}, is already defined", guard);
  return Error::success();
}

}  // namespace

Parse LayeredReader::read(const std::string& directives, const Includes& prelude,
                          const ScannedHeader& header, const ScannedHeader* next) {
  // A file of -include is parsed before any layer, so the directives would come too late for it.
  const clang::PreprocessorOptions& flags = invocation_->getPreprocessorOpts();
  const bool is_too_late =
      !directives.empty() && !(flags.Includes.empty() && flags.MacroIncludes.empty());
  if (!options_.isolated && !invocation_->getLangOpts().CPlusPlus && !is_too_late &&
      !header.header->is_umbrella) {
    Includes first = prelude;
    if (!directives.empty()) first.insert(first.begin(), directives);
    if (std::optional<Parse> parse = read_shared(first, header, next)) return std::move(*parse);
  }
  HeaderParser alone(*invocation_, set_, sources_, options_, directives);
  for (const std::string& name : prelude) alone.include(name);
  if (Error error = enter_header(alone, header)) return {.failure = toString(std::move(error))};
  return alone.result_for(*header.header);
}

std::optional<Parse> LayeredReader::read_shared(const Includes& prelude,
                                                const ScannedHeader& header,
                                                const ScannedHeader* next) {
  Includes layers = prelude;
  llvm::append_range(layers, header.leading.names);
  const std::size_t with_next = next ? common_length(header.leading.names, next->leading.names) : 0;
  layers.resize(std::max(common_length(layers, layers_), prelude.size() + with_next));
  for (;; layers.pop_back()) {
    stack(layers);
    const std::size_t hoisted = layers.size() - prelude.size();
    if (shared_->error().empty() && layers_depend_on(header, prelude.size())) continue;
    if (Error error = enter_header(*shared_, header)) {
      consumeError(std::move(error));
      break;
    }
    if (!shared_->error().empty()) break;
    if (shared_->skipped_first_includes(*header.header, hoisted))
      return shared_->result_for(*header.header);
  }
  if (shared_->error().empty()) return std::nullopt;
  // The fault may be one of sharing, unless the preprocessor found it with nothing out of order.
  std::optional<Parse> failure;
  if (layers.size() == prelude.size() && shared_->has_failed_at_directive())
    failure = shared_->result_for(*header.header);
  shared_->give_up_layer();
  return failure;
}

void LayeredReader::stack(const Includes& layers) {
  if (!shared_ || !shared_->rewind(common_length(layers, layers_)) || shared_->is_bloated()) {
    shared_.emplace(*invocation_, set_, sources_, options_);
    shared_->start_sharing(undivided_);
  }
  for (const auto& name : llvm::drop_begin(layers, shared_->depth())) shared_->include(name);
  layers_ = layers;
}

/// In their true place, the includes would find the header begun and its guard defined.
bool LayeredReader::layers_depend_on(const ScannedHeader& header, std::size_t first) const {
  const std::string& guard = header.leading.guard;
  for (std::size_t layer = first; layer < layers_.size(); ++layer) {
    for (const SourceFile* file : shared_->files_in(layer)) {
      if (file->path == header.source->path) return true;
      if (!guard.empty() && holds_text(file->content, guard)) return true;
    }
  }
  return false;
}

}  // namespace abiparity
