// Errors that only show once the whole program is known.
#include "compiler/Limits.h"
#include "compiler/opencl/OpenCL.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace heddle;

static constexpr const char *AtomicsNeedWords =
    "atomic operations need an aligned object of 32 bits; use an int, a uint or a float";

static void checkCall(CallBase &Call) {
    if (Call.isInlineAsm())
        failAt(Call, "inline assembly is not supported; write the whole kernel in a .s file");
    std::string Name = demangle(Call.getCalledOperand()->getName());
    Function *Callee = Call.getCalledFunction();
    if (!isa<Function>(Call.getCalledOperand()) || !isa<CallInst>(Call))
        failAt(Call,
               "Heddle has no function pointers and no exceptions; call the function by its name");
    if (!Callee)
        failAt(Call, "the call does not match the definition of '" + Name + "'");
    if (Call.arg_size() > limits::CallArguments && !Callee->isDeclaration())
        failAt(Call, "this call is past the limit of " + Twine(limits::CallArguments) +
                         " arguments; pass an array or a struct");
    if (Callee->isTargetIntrinsic())
        failAt(Call, "'" + Name + "' belongs to another kind of GPU");
    // Clang itself calls these, for operations that it leaves to C's run-time library.
    if (Callee->isDeclaration() &&
        is_contained({"__mulsc3", "__divsc3", "__muldc3", "__divdc3", "__mulhc3", "__divhc3"},
                     Name))
        failAt(Call, "complex floats cannot be multiplied or divided; use a float2, and write out "
                     "the formula");
    if (Callee->isDeclaration() && StringRef(Name).starts_with("__atomic_"))
        failAt(Call, AtomicsNeedWords);
    if (Callee->isDeclaration() && !Callee->isIntrinsic() && Name != "printf" &&
        !isWorkItemFunction(Callee->getName())) {
        // The function's name, and then its parameters' types.
        SmallVector<StringRef> Words;
        SplitString(Name, Words, "(), *");
        for (StringRef Word : Words)
            if (std::string Problem = Word == "half" ? "" : explainAbsence(Word); !Problem.empty())
                failAt(Call, Problem);
        failAt(Call, "undefined function '" + Name + "'; define it, or link a program that does");
    }
}

static void checkUnrollCount(const Instruction &Latch) {
    MDNode *Count =
        findOptionMDForLoopID(Latch.getMetadata(LLVMContext::MD_loop), "llvm.loop.unroll.count");
    if (Count && mdconst::extract<ConstantInt>(Count->getOperand(1))->uge(limits::UnrollCount + 1))
        failAt(Latch, "this loop's unroll count is past the limit of " +
                          Twine(limits::UnrollCount) + "; give a smaller count, or none");
}

/// A variable has no line of its own.
static const Instruction &firstUse(const AllocaInst &Object) {
    for (const Instruction &I : instructions(Object.getFunction()))
        if (is_contained(I.operands(), &Object))
            return I;
    return Object;
}

static void checkVariable(const AllocaInst &Object) {
    if (!Object.isStaticAlloca())
        failAt(Object, "private memory must have a size that is known when compiling; declare an "
                       "array of the largest size that is needed");
    if (uint64_t Bytes = *Object.getAllocationSize(Object.getDataLayout());
        Bytes > limits::VariableBytes)
        failAt(firstUse(Object), "a variable of " + Twine(Bytes) + " bytes is past the limit of " +
                                     Twine(limits::VariableBytes) +
                                     " bytes of private memory; keep it in a global buffer");
}

static void checkInstruction(Instruction &I) {
    if (auto *Call = dyn_cast<CallBase>(&I))
        checkCall(*Call);
    if (auto *Object = dyn_cast<AllocaInst>(&I))
        checkVariable(*Object);
    for (const Value *Operand : I.operands())
        if (const auto *Vector = dyn_cast<FixedVectorType>(Operand->getType());
            Vector && Vector->getNumElements() > limits::VectorElements)
            failAt(I, "this vector is past the limit of " + Twine(limits::VectorElements) +
                          " elements; use an array");
    checkUnrollCount(I);
}

static void checkConstants(const Function &Body) {
    uint64_t Bytes = 0;
    for (const GlobalVariable &Variable : Body.getParent()->globals()) {
        if (Variable.isDeclaration() &&
            !(Variable.isAbsoluteSymbolRef() && Variable.getAddressSpace() == LocalSpace))
            fail("undefined variable '" + Variable.getName() +
                 "'; define it, or link a program that does");
        if (Variable.getAddressSpace() == GlobalSpace && !Variable.isConstant())
            failAt(Body,
                   "'" + demangle(Variable.getName()) + "': " + explainAbsence("global variable"));
        if (Variable.getAddressSpace() != LocalSpace)
            Bytes += Body.getDataLayout().getTypeAllocSize(Variable.getValueType());
        if (Bytes > limits::ConstantBytes)
            failAt(Body, "with '" + Variable.getName() + "', this kernel is past the limit of " +
                             Twine(limits::ConstantBytes) +
                             " bytes of constant data; pass the table in a global buffer");
    }
}

void heddle::checkKernel(Function &Body) {
    for (Function *F : calleesFirst(Body))
        for_each(instructions(F), checkInstruction);
    checkConstants(Body);
}

void heddle::checkProgram(const Module &Whole) {
    if (!Whole.getModuleInlineAsm().empty())
        fail("assembly outside a function is not supported; write the whole kernel in a .s file");
    for (const Function &F : Whole)
        for (const BasicBlock &Block : F)
            if (Block.hasAddressTaken() || isa<IndirectBrInst>(Block.getTerminator()))
                failAt(Block.front(),
                       "a label has no address, so there is no computed goto; use a switch");
}

static StringRef unsupportedType(const Type *Whole) {
    const Type *Element = Whole->getScalarType();
    if (!Element->isFloatingPointTy() || Element->isFloatTy() || Element->isDoubleTy())
        return "";
    if (Element->getScalarSizeInBits() == 16)
        return "Heddle has no arithmetic on 16-bit floats (half, _Float16, __fp16, __bf16); "
               "compute "
               "in float, and keep them in memory with vload_half and vstore_half";
    return "Heddle has no floats wider than 64 bits; use double";
}

static bool isSupportedAtomic(const Instruction &I) {
    const Type *Accessed = isa<LoadInst>(I)    ? I.getType()
                           : isa<StoreInst>(I) ? I.getOperand(0)->getType()
                                               : I.getOperand(1)->getType();
    Align Alignment = isa<AtomicRMWInst>(I) ? cast<AtomicRMWInst>(I).getAlign()
                      : isa<AtomicCmpXchgInst>(I)
                          ? cast<AtomicCmpXchgInst>(I).getAlign()
                          : getLoadStoreAlignment(const_cast<Instruction *>(&I));
    return Alignment >= WordBytes &&
           (Accessed->isIntegerTy(32) || Accessed->isFloatTy() || Accessed->isPointerTy());
}

/// Those that Clang's built-in functions can ask for, and that no helper or instruction provides.
static bool isMissing(Intrinsic::ID Id) {
    using namespace Intrinsic;
    return is_contained({returnaddress, frameaddress, addressofreturnaddress, thread_pointer,
                         readcyclecounter, readsteadycounter, debugtrap, clear_cache, get_rounding,
                         set_rounding, eh_dwarf_cfa, eh_return_i32, eh_unwind_init, eh_sjlj_setjmp,
                         eh_sjlj_longjmp, vastart, vacopy, vaend},
                        Id);
}

static bool isMissing(AtomicRMWInst::BinOp Update) {
    return Update == AtomicRMWInst::Nand || Update > AtomicRMWInst::UMin;
}

void heddle::checkOperations(Function &Entry) {
    Module &M = *Entry.getParent();
    for (Function &F : M)
        for (Instruction &I : instructions(F)) {
            StringRef Problem = unsupportedType(I.getType());
            for (const Value *Operand : I.operands())
                if (Problem.empty())
                    Problem = unsupportedType(Operand->getType());
            if (!Problem.empty())
                failAt(I, Problem);
            if (auto *Call = dyn_cast<IntrinsicInst>(&I); Call && isMissing(Call->getIntrinsicID()))
                failAt(I,
                       "this needs '" + Intrinsic::getBaseName(Call->getIntrinsicID()) +
                           "', which Heddle does not have; use one of OpenCL's built-in functions");
            if (auto *Update = dyn_cast<AtomicRMWInst>(&I);
                Update && isMissing(Update->getOperation()))
                failAt(I, "there is no atomic " +
                              AtomicRMWInst::getOperationName(Update->getOperation()) +
                              "; use a loop around atomic_cmpxchg");
            if (I.isAtomic() && !isa<FenceInst>(I) && !isSupportedAtomic(I))
                failAt(I, AtomicsNeedWords);
        }
    if (unsigned Count = M.getInstructionCount(); Count > limits::Operations)
        failAt(Entry, "this kernel has " + Twine(Count) + " operations, past the limit of " +
                          Twine(limits::Operations) +
                          "; use loops and functions in place of repeated code");
}
