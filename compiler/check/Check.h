// What the passes behind --check share. hw/abi/check.h has their contract with the runtime, and
// library/builtins/checks.cl the functions that they call.
#ifndef HEDDLE_CHECK_CHECK_H
#define HEDDLE_CHECK_CHECK_H

#include "compiler/opencl/OpenCL.h"
#include "hw/abi/check.h"
#include "llvm/IR/IntrinsicInst.h"
#include <map>

namespace heddle {

constexpr StringRef BarrierName = "_Z7barrierj";

/// Stands for the check of an inner array's index: (pointer, index, length, kind of access).
constexpr StringRef IndexMarker = "heddle.index";

/// Metadata on the first value of a variable that lives in registers, with the variable's name.
constexpr StringRef UnsetTag = "heddle.unset";

/// Metadata on the instructions that came from a built-in function.
constexpr StringRef BuiltinTag = "heddle.builtin";

struct Access {
    Instruction *I;
    Value *Pointer, *Bytes;
    Align Alignment;
    unsigned Kind;

    unsigned space() const {
        return spaceOf(Pointer, *I->getModule());
    }
};

/// None, one, or for a copy its read and then its write.
SmallVector<Access, 2> accessesOf(Instruction &I);

/// Only the program's own functions have lines.
inline bool isBuiltin(const Function &F) {
    return !F.getSubprogram() || !F.getSubprogram()->isDefinition();
}

inline bool startsLifetime(const User *U) {
    const auto *Marker = dyn_cast<IntrinsicInst>(U);
    return Marker && Marker->getIntrinsicID() == Intrinsic::lifetime_start;
}

bool isImageFunction(const Function &F);

/// Leaves every access and barrier in one of the program's own functions. Their variables are in
/// registers where they can be, and their structs in memory.
void prepare(Function &Body);

void promoteVariables(Function &F);

/// Returns the function, or the one that replaces it.
Function *keepStructsInMemory(Function &F, bool IsKernel);

/// The checks are effects, which a function may have promised not to have.
void allowEffects(Function &F);

/// Calls __heddle_check_<Name>. Its result has the given type, or else is not wanted.
CallInst *callCheck(IRBuilderBase &B, const Twine &Name, ArrayRef<Value *> Arguments,
                    Type *Result = nullptr);

inline Value *addressOf(IRBuilderBase &B, Value *Pointer) {
    return B.CreatePtrToInt(Pointer, B.getInt32Ty());
}

inline bool isZero(const Value *V) {
    return isa<Constant>(V) && cast<Constant>(V)->isNullValue();
}

/// Numbers places and variables, for the reports.
class Labels {
  public:
    explicit Labels(std::vector<CheckLabel> &All) : All(All) {}
    ConstantInt *place(const Instruction &I, unsigned Kind, Align Alignment = Align());
    /// `Name` is the one that it has in the IR.
    unsigned variable(StringRef Name, unsigned Space, uint32_t Size);

  private:
    std::vector<CheckLabel> &All;
    std::map<std::tuple<StringRef, unsigned, unsigned>, unsigned> Sites;
};

/// The hd_check_object that a pointer was derived from, and its distance from there in 64 bits.
struct Origin {
    Value *Object, *Offset;
};

/// The hd_check_objects of a kernel.
class Objects {
  public:
    Objects(Module &M, Labels &Names) : M(M), Names(Names) {}
    Origin ofVariable(Value &Variable, uint64_t Size);
    Origin unknown(const Type *Pointer);

  private:
    Constant *create(uint32_t Number, uint32_t Readable, uint32_t Writable);

    Module &M;
    Labels &Names;
    DenseMap<Value *, Constant *> Variables;
    std::array<Constant *, 2> Unknown{};
};

/// What travels with values into and out of the program's functions: a taint, and for a pointer
/// then its object and its offset.
struct Companions {
    /// Those of parameters, and of the results of calls.
    DenseMap<Value *, SmallVector<Value *, 3>> Received;
    /// Operands of calls and returns: a value, and then those that are to hold its companions.
    DenseMap<Function *, std::vector<SmallVector<Use *, 4>>> Sent;

    /// Returns the function that replaces F.
    Function *addTo(Function &F, Objects &Known);
};

/// Adds the code that carries each pointer's origin along with it, in one function. `visit` takes
/// each instruction after those that dominate it, and `finish` comes last.
class Origins {
  public:
    Origins(Function &F, Objects &Known, const Companions &Passed, bool PointersAreStored)
        : F(F), Known(Known), Passed(Passed), PointersAreStored(PointersAreStored) {}
    void visit(Instruction &I);
    void finish();
    Origin of(Value *Pointer);

  private:
    Origin derive(IRBuilder<> &B, Value *Pointer);
    Origin ofArgument(IRBuilder<> &B, Argument &A);
    Origin ofElement(IRBuilder<> &B, GEPOperator &Element);
    Origin ofNumber(IRBuilder<> &B, Operator &Cast);
    Origin ofLoad(IRBuilder<> &B, LoadInst &Load);

    Function &F;
    Objects &Known;
    const Companions &Passed;
    bool PointersAreStored;
    DenseMap<Value *, Origin> Derived;
    std::vector<PHINode *> Phis;
};

/// The same for each value's taint, which has a word for each element of a vector. Those of values
/// from memory are given with `set`.
class Taints {
  public:
    Taints(Function &F, Labels &Names, const Companions &Passed);
    void visit(Instruction &I);
    void finish();
    Value *of(Value *V) const;
    void set(Value *V, Value *Taint) {
        Derived[V] = Taint;
    }

    static Type *typeFor(Type *T);
    /// One word, which is 0 only if every element is set.
    static Value *ofAny(IRBuilderBase &B, Value *Taint);
    /// One word, which is 0 if some element is set.
    static Value *ofAll(IRBuilderBase &B, Value *Taint);
    static Value *join(IRBuilderBase &B, Value *Taint, Value *Other);

  private:
    Value *derive(IRBuilder<> &B, Instruction &I);
    Value *ofShuffle(IRBuilder<> &B, ShuffleVectorInst &Shuffle) const;
    Value *unlessZeroed(IRBuilder<> &B, Value *Operand, Value *Other) const;

    Labels &Names;
    DenseSet<Value *> MayBeUnset;
    DenseMap<Value *, Value *> Derived;
    std::vector<PHINode *> Phis;
};

/// What the checks of one function are made with.
struct Checker {
    Labels &Names;
    Origins &From;
    Taints &Unset;
    bool MayInline, HasShadow;

    /// The name of a check that has a faster form.
    std::string fastest(StringRef Name) const {
        return (Name + (MayInline ? "_inline" : "")).str();
    }
    /// Fails with `Problem` ahead of the instruction, unless the taint is 0.
    void checkUse(Instruction &I, Value *Taint, unsigned Problem);
    void checkAccesses(ArrayRef<Access> OfOneInstruction);
    void checkRace(const Access &A);
    void checkImageCall(CallInst &Call);
};

/// The largest unit of local memory, up to a word, that none of the accesses splits.
unsigned granuleOf(ArrayRef<Access> Local);

/// Makes the image functions keep and consult the marks of the pixels that they touch.
void watchPixels(Module &M);

} // namespace heddle

#endif
