#pragma once

#include "extract/constant_reader.hpp"
#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

/// All that the parser has seen declared in `files`.
Expected<Unit> harvest(clang::Sema& sema, Journal& journal, RecordReader& records,
                       ConstantReader& constants, const FileSet& files);

}  // namespace abiparity
