#ifndef HEDDLE_OPENCL_DENORMALS_H
#define HEDDLE_OPENCL_DENORMALS_H

#include "clang/AST/ASTConsumer.h"
#include <memory>

namespace heddle {

/// Must see each declaration before Clang's code generator does.
std::unique_ptr<clang::ASTConsumer> createDenormalFlusher();

} // namespace heddle

#endif
