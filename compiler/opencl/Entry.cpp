// A kernel's interface: its attributes, its argument table, and the code that fetches arguments.
#include "compiler/mc/Tools.h"
#include "compiler/opencl/OpenCL.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace heddle;

static uint32_t numberIn(const MDNode *Node, unsigned Index) {
    return mdconst::extract<ConstantInt>(Node->getOperand(Index))->getZExtValue();
}

static std::string hintedType(const MDNode *Hint) {
    Type *Hinted = cast<ValueAsMetadata>(Hint->getOperand(0))->getType();
    static const char *const Integers[] = {"char", "short", "int", "long"};
    std::string Name = Hinted->getScalarType()->isHalfTy()     ? "half"
                       : Hinted->getScalarType()->isDoubleTy() ? "double"
                                                               : "float";
    if (Hinted->isIntOrIntVectorTy())
        Name = std::string(numberIn(Hint, 1) ? "" : "u") +
               Integers[Log2_32(divideCeil(Hinted->getScalarSizeInBits(), 8u))];
    if (const auto *Vector = dyn_cast<FixedVectorType>(Hinted))
        Name += utostr(Vector->getNumElements());
    return Name;
}

static void describeAttributes(const Function &Body, Kernel &K) {
    std::vector<std::string> Attributes;
    for (std::string Name : {"reqd_work_group_size", "work_group_size_hint"})
        if (const MDNode *Size = Body.getMetadata(Name))
            Attributes.push_back(Name + "(" + utostr(numberIn(Size, 0)) + "," +
                                 utostr(numberIn(Size, 1)) + "," + utostr(numberIn(Size, 2)) + ")");
    if (const MDNode *Hint = Body.getMetadata("vec_type_hint"))
        Attributes.push_back("vec_type_hint(" + hintedType(Hint) + ")");
    K.Attributes = join(Attributes, " ");
    if (const MDNode *Size = Body.getMetadata("reqd_work_group_size"))
        K.GroupSize = {numberIn(Size, 0), numberIn(Size, 1), numberIn(Size, 2)};
}

static Type *valueType(const Argument &A) {
    return A.hasByValAttr() ? A.getParamByValType() : A.getType();
}

static KernelArgument describe(const Argument &A) {
    auto Info = [&](StringRef Table) {
        const MDNode *Node = A.getParent()->getMetadata(Table);
        return Node ? cast<MDString>(Node->getOperand(A.getArgNo()))->getString() : "";
    };
    const DataLayout &Layout = A.getParent()->getDataLayout();
    KernelArgument Result{Info("kernel_arg_name").str(), Info("kernel_arg_type").str()};
    hd_binary_argument &Fields = Result.Fields;
    Fields.size = Layout.getTypeAllocSize(valueType(A));
    Fields.alignment = A.getParamAlign().value_or(Layout.getABITypeAlign(valueType(A))).value();
    // IR that Clang did not make may have none of these tables.
    if (const auto *Access = find(AccessNames, Info("kernel_arg_access_qual"));
        Access != AccessNames.end())
        Fields.access = Access - AccessNames.begin();
    for (auto [Bit, Name] : enumerate(QualifierNames))
        Fields.qualifiers |= Info("kernel_arg_type_qual").contains(Name) << Bit;

    if (!valueType(A)->isPointerTy())
        Fields.kind = HD_ARGUMENT_VALUE;
    else if (Fields.access != HD_ACCESS_NONE)
        Fields.kind = HD_ARGUMENT_IMAGE;
    else if (Info("kernel_arg_base_type") == "sampler_t")
        Fields.kind = HD_ARGUMENT_SAMPLER;
    else if (A.getType()->getPointerAddressSpace() == LocalSpace)
        Fields.kind = HD_ARGUMENT_LOCAL;
    else if (A.getType()->getPointerAddressSpace() == ConstantSpace)
        Fields.kind = HD_ARGUMENT_CONSTANT;
    else
        Fields.kind = HD_ARGUMENT_GLOBAL;
    // Memory behind a void pointer may be used as any type.
    if (Fields.kind == HD_ARGUMENT_LOCAL && Info("kernel_arg_base_type") == "void*")
        Fields.alignment = HD_DATA_ALIGNMENT;
    return Result;
}

static Value *fetch(IRBuilder<> &B, const Argument &A, const hd_binary_argument &Fields) {
    Type *Wanted = valueType(A);
    unsigned Word = Fields.offset / WordBytes, Words = divideCeil(Fields.size, WordBytes);
    Align WordAlign(WordBytes);
    if (Fields.place == HD_PLACE_BANK && Wanted->isPointerTy())
        return createOperation(B, Operation::Bank, Wanted, Word);

    // The optimiser dissolves this copy, whatever the type.
    // Variables come first in the block, which inlining a copy loop may later split.
    BasicBlock *First = B.GetInsertBlock();
    AllocaInst *Copy =
        IRBuilder<>(First, First->begin()).CreateAlloca(ArrayType::get(B.getInt32Ty(), Words));
    Copy->setAlignment(std::max(WordAlign, Align(Fields.alignment)));
    if (Fields.place == HD_PLACE_BANK) {
        for (unsigned Index = 0; Index < Words; ++Index)
            B.CreateStore(createOperation(B, Operation::Bank, B.getInt32Ty(), Word + Index),
                          B.CreateConstInBoundsGEP1_32(B.getInt32Ty(), Copy, Index));
    } else {
        Value *Block =
            createOperation(B, Operation::Bank, B.getPtrTy(ConstantSpace), HD_BANK_ARGUMENT_BLOCK);
        B.CreateMemCpy(Copy, WordAlign, B.CreateConstInBoundsGEP1_32(B.getInt32Ty(), Block, Word),
                       WordAlign, B.getInt32(Words * WordBytes));
    }
    return A.hasByValAttr() ? static_cast<Value *>(Copy)
                            : B.CreateAlignedLoad(Wanted, Copy, Copy->getAlign());
}

void heddle::createEntry(Function &Body, Kernel &K) {
    describeAttributes(Body, K);
    LLVMContext &Context = Body.getContext();
    Function *Entry = Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                                       GlobalValue::ExternalLinkage, "", Body.getParent());
    Entry->takeName(&Body);
    Entry->addFnAttrs(AttrBuilder(Context, Body.getAttributes().getFnAttrs()));
    IRBuilder<> B(BasicBlock::Create(Context, "", Entry));
    SmallVector<Value *> Values;
    for (const Argument &A : Body.args())
        Values.push_back(fetch(B, A, K.addArgument(describe(A))));
    CallInst *Call = B.CreateCall(&Body, Values);
    B.CreateRetVoid();

    // The call has no line, so the body's lines stay as they are, and the entry takes its place.
    InlineFunctionInfo Inlined;
    InlineFunction(*Call, Inlined, false, nullptr, /*InsertLifetime=*/false);
    Entry->setSubprogram(Body.getSubprogram());
    Body.eraseFromParent();
}
