// Prints Clang's messages, less one that is wrong for kernels. After
//
//   local int total;  if (id == 0) total = 0;  barrier(...);
//
// Clang sees a path on which `total` is unset, though another work-item has set it.
#include "compiler/opencl/Frontend.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"

using namespace clang;

namespace {

class LogPrinter : public TextDiagnosticPrinter {
  public:
    LogPrinter(CompilerInstance &Clang, raw_ostream &Log)
        : TextDiagnosticPrinter(Log, &Clang.getDiagnosticOpts()), Clang(Clang) {}

  private:
    void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Message) override {
        if (Level != DiagnosticsEngine::Note)
            Hushed = Message.getID() == diag::warn_sometimes_uninit_var &&
                     isShared(DeclarationName::getFromOpaqueInteger(Message.getRawArg(0)));
        if (!Hushed)
            TextDiagnosticPrinter::HandleDiagnostic(Level, Message);
    }

    /// The warning comes at the end of its function, which is then the program's latest.
    bool isShared(DeclarationName Name) {
        const Decl *From =
            Function ? Function : *Clang.getASTContext().getTranslationUnitDecl()->decls_begin();
        for (const Decl *D = From; D; D = D->getNextDeclInContext())
            if (isa<FunctionDecl>(D) && !D->isImplicit())
                Function = cast<FunctionDecl>(D);
        return Function && llvm::any_of(Function->decls(), [&](const Decl *D) {
                   const auto *Variable = dyn_cast<VarDecl>(D);
                   return Variable && Variable->getDeclName() == Name &&
                          Variable->getType().getAddressSpace() == LangAS::opencl_local;
               });
    }

    CompilerInstance &Clang;
    const FunctionDecl *Function = nullptr;
    bool Hushed = false;
};

} // namespace

DiagnosticConsumer *heddle::createLogPrinter(CompilerInstance &Clang, raw_ostream &Log) {
    return new LogPrinter(Clang, Log);
}
