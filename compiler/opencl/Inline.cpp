// In C, whether `inline` defines a function depends on its other declarations, and exactly one
// object has to. Here it always does: an object calls its own definition, and offers it to those
// that have none.
#include "compiler/opencl/Frontend.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclGroup.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace clang;

namespace {

class InlineDefiner : public ASTConsumer {
  public:
    explicit InlineDefiner(bool ForLinking) : ForLinking(ForLinking) {}

  private:
    bool HandleTopLevelDecl(DeclGroupRef Group) override {
        for (Decl *D : Group) {
            auto *F = dyn_cast<FunctionDecl>(D);
            if (!F || !F->doesThisDeclarationHaveABody() || !F->isInlined() ||
                !F->isExternallyVisible())
                continue;
            F->addAttr(WeakAttr::CreateImplicit(F->getASTContext()));
            if (ForLinking || F->hasAttr<OpenCLKernelAttr>())
                F->addAttr(UsedAttr::CreateImplicit(F->getASTContext()));
        }
        return true;
    }

    bool ForLinking;
};

} // namespace

std::unique_ptr<ASTConsumer> heddle::createInlineDefiner(bool ForLinking) {
    return std::make_unique<InlineDefiner>(ForLinking);
}

void heddle::exportInlineFunctions(llvm::Module &M) {
    SmallVector<llvm::GlobalValue *> Used;
    for (bool ByCompiler : {false, true})
        if (llvm::GlobalVariable *List = collectUsedGlobalVariables(M, Used, ByCompiler))
            List->eraseFromParent();
    for (llvm::GlobalValue *Value : Used) {
        auto *Own = dyn_cast<llvm::Function>(Value);
        if (!Own || !Own->hasWeakLinkage() ||
            Own->getCallingConv() == llvm::CallingConv::SPIR_KERNEL)
            continue;
        llvm::ValueToValueMapTy Copies;
        llvm::Function *Offered = CloneFunction(Own, Copies);
        Offered->takeName(Own);
        Own->setName(Offered->getName() + ".own");
        Own->setLinkage(llvm::GlobalValue::InternalLinkage);
    }
}
