// Puts a check ahead of each access of a kernel, before the optimiser sees it.
//
//   store %v, %p   ->   call @__heddle_check_bounds(site, object, %p - base, 4, size); store %v, %p
#include "compiler/check/Check.h"

using namespace heddle;

CallInst *heddle::callCheck(IRBuilderBase &B, const Twine &Name, ArrayRef<Value *> Arguments,
                            Type *Result) {
    SmallVector<Type *> Types;
    for (Value *Argument : Arguments)
        Types.push_back(Argument->getType());
    return B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                            ("__heddle_check_" + Name).str(),
                            FunctionType::get(Result ? Result : B.getVoidTy(), Types, false)),
                        Arguments);
}

namespace {

/// Whether constants alone show the access to be within a variable.
bool isPlainlySafe(const Access &A) {
    const DataLayout &Layout = A.I->getDataLayout();
    APInt Offset(32, 0);
    auto *Variable =
        dyn_cast<AllocaInst>(A.Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true));
    auto *Bytes = dyn_cast<ConstantInt>(A.Bytes);
    return Variable && Bytes && isAligned(A.Alignment, Offset.getZExtValue()) &&
           Offset.getZExtValue() + Bytes->getZExtValue() <= *Variable->getAllocationSize(Layout);
}

struct Checker {
    Instruction &Header;
    Labels &Names;
    Origins &From;

    Value *place(Instruction &I, unsigned Kind) {
        return ConstantInt::get(Type::getInt32Ty(I.getContext()),
                                HD_CHECK_PLACE(Names.site(I), Kind, 0));
    }

    void checkBounds(const Access &A) {
        Origin Source = From.of(A.Pointer);
        IRBuilder<> B(A.I);
        Value *Place = place(*A.I, A.Kind), *Object = Source[Origin::Object];
        Value *Address = B.CreatePtrToInt(A.Pointer, B.getInt32Ty());
        Value *Offset = B.CreateSub(Address, Source[Origin::Base]);
        Value *Bytes = B.CreateZExtOrTrunc(A.Bytes, B.getInt32Ty());
        callCheck(
            B, "bounds",
            {Place, Object, Offset, Bytes, Source[Origin::Readable], Source[Origin::Writable]});
        if (A.Alignment > 1)
            callCheck(B, "alignment", {Place, Object, Offset, B.getInt32(A.Alignment.value())});
        auto *Certain = dyn_cast<ConstantInt>(Object);
        if ((!Certain || Certain->getSExtValue() == HD_CHECK_UNKNOWN) &&
            A.Pointer->getType()->getPointerAddressSpace() == GlobalSpace)
            callCheck(B, "stray", {&Header, Place, Object, Address, Bytes});
    }

    void checkIndex(CallInst &Marker) {
        Value *Object = From.of(Marker.getArgOperand(0))[Origin::Object];
        IRBuilder<> B(&Marker);
        unsigned Kind = cast<ConstantInt>(Marker.getArgOperand(3))->getZExtValue();
        callCheck(B, "index",
                  {place(Marker, Kind), Object, Marker.getArgOperand(1), Marker.getArgOperand(2)});
    }

    /// The image's type is in the mangled name, such as ocl_image2d_array_ro.
    void checkCoordinates(CallInst &Call) {
        auto [Name, Shape] = Call.getCalledFunction()->getName().split("ocl_image");
        bool Writes = Name.contains("write_image");
        if (!Writes && !Name.contains("read_image"))
            return;
        Value *Image = Call.getArgOperand(0), *Object = From.of(Image)[Origin::Object];
        IRBuilder<> B(&Call);
        bool HasSampler = Call.getArgOperand(1)->getType()->isPointerTy();
        Value *Sampler =
            HasSampler ? B.CreatePtrToInt(Call.getArgOperand(1), B.getInt32Ty()) : B.getInt32(0);
        Value *At = Call.getArgOperand(1 + HasSampler),
              *Place = place(Call, Writes ? HD_CHECK_WRITE : HD_CHECK_READ);
        // A read clamps the layer of an array.
        unsigned Dimensions = Shape[0] - '0',
                 Count = Dimensions + (Writes && Shape.substr(2).starts_with("_array"));
        for (unsigned Index = 0; Index < Count; ++Index) {
            Value *Coordinate =
                At->getType()->isVectorTy() ? B.CreateExtractElement(At, Index) : At;
            callCheck(B, Coordinate->getType()->isFloatTy() ? "point" : "pixel",
                      {Place, Object, Image, Sampler, B.getInt32(Index),
                       B.getInt32(Index == Dimensions), Coordinate});
        }
    }
};

/// Simulators find races in global memory from the instructions themselves.
void exposeToSimulators(Instruction &I) {
    if (!isa<LoadInst, StoreInst>(I) || getLoadStoreType(&I)->isVectorTy())
        return;
    // A load that is moved loses its line.
    if (auto *Load = dyn_cast<LoadInst>(&I))
        Load->setVolatile(true);
    // An atomic load or store would be a plain instruction.
    if (!I.isAtomic() || !getLoadStoreType(&I)->isIntegerTy(32))
        return;
    IRBuilder<> B(&I);
    auto *Store = dyn_cast<StoreInst>(&I);
    AtomicRMWInst *Visible = B.CreateAtomicRMW(
        Store ? AtomicRMWInst::Xchg : AtomicRMWInst::Or, getLoadStorePointerOperand(&I),
        Store ? Store->getValueOperand() : Constant::getNullValue(I.getType()), Align(WordBytes),
        AtomicOrdering::SequentiallyConsistent);
    Visible->setVolatile(true);
    if (!Store)
        I.replaceAllUsesWith(Visible);
    I.eraseFromParent();
}

} // namespace

void heddle::addChecks(Function &Body, Kernel &K) {
    Module &M = *Body.getParent();
    flatten(Body);
    removeUnused(M);
    K.BlockBytes = sizeof(hd_check_header) + Body.arg_size() * sizeof(hd_check_argument);
    K.PrivateBytes = sizeof(hd_check_report);

    std::vector<Access> Accesses, Local;
    std::vector<CallInst *> ImageCalls;
    for (Instruction &I : instructions(Body)) {
        append_range(Accesses, accessesOf(I));
        if (auto *Call = dyn_cast<CallInst>(&I);
            Call && isImageFunction(*Call->getCalledFunction()))
            ImageCalls.push_back(Call);
    }
    copy_if(Accesses, std::back_inserter(Local), [](const Access &A) {
        return A.Pointer->getType()->getPointerAddressSpace() == LocalSpace;
    });
    // A stamp has room only for the first sites.
    Labels Names(K.Checks.emplace().Labels);
    for (const Access &A : Local)
        Names.site(*A.I);

    IRBuilder<> B(M.getContext());
    B.SetInsertPointPastAllocas(&Body);
    Instruction &Header =
        *createOperation(B, Operation::Bank, B.getPtrTy(ConstantSpace), HD_BANK_ARGUMENT_BLOCK);
    Origins From(Header, Names, Accesses);
    Checker Checks{Header, Names, From};
    for (const Access &A : Accesses)
        if (!isPlainlySafe(A))
            Checks.checkBounds(A);
    for (CallInst *Call : ImageCalls)
        Checks.checkCoordinates(*Call);
    for (CallInst *Barrier : callsTo(M.getFunction(BarrierName))) {
        B.SetInsertPoint(Barrier);
        callCheck(B, "fence", {&Header, Barrier->getArgOperand(0)});
    }
    K.Checks->Granule = checkLocalMemory(Header, Local, From, Names);
    for (CallInst *Marker : callsTo(M.getFunction(IndexMarker))) {
        Checks.checkIndex(*Marker);
        Marker->eraseFromParent();
    }
    for (const Access &A : Accesses)
        if (A.Pointer->getType()->getPointerAddressSpace() == GlobalSpace)
            exposeToSimulators(*A.I);
    linkBuiltins(M);
}
