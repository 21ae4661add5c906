// What Frontend.cpp adds to Clang. The consumers see each declaration before its code is generated.
#ifndef HEDDLE_OPENCL_FRONTEND_H
#define HEDDLE_OPENCL_FRONTEND_H

#include "clang/AST/ASTConsumer.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <memory>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
class Preprocessor;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace heddle {

/// These gather what listDependencies() returns.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watchFiles();
void watchClock(clang::Preprocessor &Source);

/// This and the next set `NamesDouble` when they see that the source needs the type.
clang::DiagnosticConsumer *createLogPrinter(clang::CompilerInstance &Clang, llvm::raw_ostream &Log,
                                            bool &NamesDouble);

/// Ends the build with an error as soon as the source passes one of the limits of Limits.h. It
/// takes the preprocessor's only token watcher.
void enforceSourceLimits(clang::Preprocessor &Source, bool &NamesDouble);

std::unique_ptr<clang::ASTConsumer> createDenormalFlusher();
std::unique_ptr<clang::ASTConsumer> createExpressionRewriter();
std::unique_ptr<clang::ASTConsumer> createOverloadJoiner(clang::CompilerInstance &Clang);

/// Makes `long long` another name for `long`, and without doubles __builtin_sin one for
/// __builtin_sinf.
void narrowWideTypes(clang::CompilerInstance &Clang, bool HasDoubles);

/// Has every `inline` function defined. Unused ones are kept only if `ForLinking`.
std::unique_ptr<clang::ASTConsumer> createInlineDefiner(bool ForLinking);
void exportInlineFunctions(llvm::Module &M);

} // namespace heddle

#endif
