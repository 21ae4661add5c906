// What the passes behind --check share. hw/check.h has their contract with the runtime, and
// library/builtins/checks.cl the functions that they call.
#ifndef HEDDLE_CHECK_CHECK_H
#define HEDDLE_CHECK_CHECK_H

#include "compiler/opencl/OpenCL.h"
#include "hw/check.h"
#include <map>

namespace heddle {

constexpr StringRef BarrierName = "_Z7barrierj";

/// Stands for the check of an inner array's index: (pointer, index, length, kind of access).
constexpr StringRef IndexMarker = "heddle.index";

struct Access {
    Instruction *I;
    Value *Pointer, *Bytes;
    Align Alignment;
    unsigned Kind;
};

/// None, one, or for a copy its read and then its write.
SmallVector<Access, 2> accessesOf(Instruction &I);

bool isImageFunction(const Function &F);

/// Leaves every access and barrier of the kernel in its own body, and pointers in registers.
void flatten(Function &Body);

/// Calls __heddle_check_<Name>. Its result is a word, unless that is not wanted.
CallInst *callCheck(IRBuilderBase &B, const Twine &Name, ArrayRef<Value *> Arguments,
                    Type *Result = nullptr);

/// Numbers places and variables, for the reports.
class Labels {
  public:
    explicit Labels(std::vector<CheckLabel> &All) : All(All) {}
    unsigned site(const Instruction &I);
    unsigned variable(StringRef Name, uint32_t Kind, uint32_t Size);

  private:
    std::vector<CheckLabel> &All;
    std::map<std::tuple<StringRef, unsigned, unsigned>, unsigned> Sites;
};

/// The object that a pointer was derived from, as words.
struct Origin {
    enum { Base, Readable, Writable, Object, Count };
    std::array<Value *, Count> Words;

    Value *operator[](unsigned Index) const {
        return Words[Index];
    }
};

/// Adds the code that carries each pointer's origin along with it.
class Origins {
  public:
    /// `Header` is the kernel's first instruction after its variables.
    Origins(Instruction &Header, Labels &Names, ArrayRef<Access> Accesses);
    Origin of(Value *Pointer);

  private:
    Origin derive(Value *Pointer);
    Origin ofArgument(Argument &A);
    Origin ofVariable(Value &Variable, uint64_t Size);
    Origin ofPhi(PHINode &Phi);
    Origin ofLoad(LoadInst &Load);
    Origin unknown();

    Instruction &Header;
    Labels &Names;
    /// The origins of pointers in memory; null if the kernel stores none.
    Value *Table = nullptr;
    DenseMap<Value *, Origin> Known;
};

/// Checks the accesses that are to local memory for races and missing values. Returns the granule.
unsigned checkLocalMemory(Instruction &Header, ArrayRef<Access> Accesses, Origins &From,
                          Labels &Names);

} // namespace heddle

#endif
