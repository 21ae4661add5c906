// Copies what one kernel reaches into a module of its own. LLVM's CloneModule would visit the whole
// program for each kernel.
#include "compiler/opencl/OpenCL.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace heddle;

static std::vector<GlobalValue *> reachedFrom(Function &Root) {
    SetVector<Constant *> Seen;
    auto NoteOperands = [&](User &U) {
        for (Value *Operand : U.operands())
            if (isa_and_present<Constant>(Operand) && !isa<ConstantData>(Operand))
                Seen.insert(cast<Constant>(Operand));
    };
    std::vector<GlobalValue *> Globals;
    Seen.insert(&Root);
    for (size_t Next = 0; Next < Seen.size(); ++Next) {
        Constant *C = Seen[Next];
        NoteOperands(*C);
        if (auto *F = dyn_cast<Function>(C))
            for_each(instructions(F), NoteOperands);
        if (auto *Global = dyn_cast<GlobalValue>(C))
            Globals.push_back(Global);
    }
    return Globals;
}

static GlobalValue *declareCopy(GlobalValue &Original, Module &M) {
    if (auto *F = dyn_cast<Function>(&Original)) {
        Function *Copy = Function::Create(F->getFunctionType(), F->getLinkage(), F->getName(), M);
        Copy->copyAttributesFrom(F);
        return Copy;
    }
    auto *Variable = dyn_cast<GlobalVariable>(&Original);
    if (!Variable)
        fail("'" + Original.getName() + "' is chosen at run time, which Heddle cannot do; " +
             "define it as an ordinary function");
    auto *Copy = new GlobalVariable(M, Variable->getValueType(), Variable->isConstant(),
                                    Variable->getLinkage(), nullptr, Variable->getName(), nullptr,
                                    GlobalValue::NotThreadLocal, Variable->getAddressSpace());
    Copy->copyAttributesFrom(Variable);
    Copy->setSection("");
    return Copy;
}

static void defineCopy(GlobalValue &Original, ValueToValueMapTy &Copies) {
    if (auto *Variable = dyn_cast<GlobalVariable>(&Original)) {
        auto *Copy = cast<GlobalVariable>(Copies[Variable]);
        Copy->setInitializer(MapValue(Variable->getInitializer(), Copies));
        if (const MDNode *Described = Variable->getMetadata(LLVMContext::MD_dbg))
            Copy->setMetadata(LLVMContext::MD_dbg, MapMetadata(Described, Copies));
        return;
    }
    auto *F = cast<Function>(&Original), *Copy = cast<Function>(Copies[F]);
    for (auto [From, To] : zip(F->args(), Copy->args())) {
        To.setName(From.getName());
        Copies[&From] = &To;
    }
    SmallVector<ReturnInst *> Returns;
    CloneFunctionInto(Copy, F, Copies, CloneFunctionChangeType::ClonedModule, Returns);
}

KernelExtractor::KernelExtractor(Module &Whole) {
    for (GlobalAlias &Alias : Whole.aliases())
        Alias.replaceAllUsesWith(Alias.getAliasee());
    for (const GlobalValue &Value : Whole.global_values())
        Positions.try_emplace(&Value, Positions.size());
}

std::unique_ptr<Module> KernelExtractor::extract(Function &Root) const {
    const Module &Whole = *Root.getParent();
    auto M = std::make_unique<Module>(Whole.getModuleIdentifier(), Whole.getContext());
    M->setSourceFileName(Whole.getSourceFileName());
    M->setDataLayout(Whole.getDataLayout());
    M->setTargetTriple(Whole.getTargetTriple());
    M->setIsNewDbgInfoFormat(Whole.IsNewDbgInfoFormat);

    // In the program's order, which is that of variables in memory.
    std::vector<GlobalValue *> Reached = reachedFrom(Root);
    sort(Reached, [&](auto *A, auto *B) { return Positions.lookup(A) < Positions.lookup(B); });
    ValueToValueMapTy Copies;
    for (GlobalValue *Original : Reached)
        Copies[Original] = declareCopy(*Original, *M);
    for (GlobalValue *Original : Reached)
        if (!Original->isDeclaration())
            defineCopy(*Original, Copies);
    for (const NamedMDNode &Original : Whole.named_metadata()) {
        NamedMDNode *Copy = M->getOrInsertNamedMetadata(Original.getName());
        for (const MDNode *Operand : Original.operands())
            Copy->addOperand(MapMetadata(Operand, Copies));
    }
    return M;
}
