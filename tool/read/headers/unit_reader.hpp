// Collects what a parsed header declares into a Unit of the model.

#pragma once

#include "input/read_options.hpp"
#include "model/interface.hpp"
#include "read/headers/constant_reader.hpp"
#include "support/error.hpp"

namespace abiparity {

/// What a unit is read from.
struct ParsedHeader {
  clang::Sema& sema;
  ParseLog& log;
  RecordReader& records;
  ConstantReader& constants;
  /// The header, and the files that it is made of.
  const FileSet& files;
  /// The first error in each function that has one.
  const llvm::DenseMap<const clang::Decl*, std::string>& body_errors;
  /// Includes a file after the header. The name has its brackets or quotes.
  llvm::function_ref<void(const std::string&)> include;
};

Expected<Unit> read_unit(const ParsedHeader& header, const ReadOptions& options);

}  // namespace abiparity
