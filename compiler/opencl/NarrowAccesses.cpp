// Merges loads and stores of neighbouring bytes and half-words into words.
//
// Stores are merged whenever they fill a word. Unpacking takes more instructions than it saves, so
// loads are merged only where each takes several transactions, or where a dot product takes the
// word whole. The word's alignment has to be proved, whatever the pointer's type promises.
#include "compiler/opencl/Strides.h"
#include "compiler/opencl/Tuning.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"

using namespace heddle;

namespace {

/// An access moves past no more instructions than this, which keeps the time linear.
constexpr unsigned FurthestMove = 400;

struct Part {
    Instruction *Access;
    unsigned Byte, Bytes;
};

/// Loads or stores within one word, in the order in which they run.
class Word {
  public:
    explicit Word(AAResults &Aliases) : Aliases(&Aliases) {}

    /// Loads move up to the first, and stores down to the last.
    bool canTake(const Part &New) const {
        if (Parts.empty())
            return true;
        bool Stores = isa<StoreInst>(New.Access);
        if (Stores && (covered() & bytesOf(New)))
            return false;
        unsigned Distance = 0;
        Instruction *From = Stores ? Parts.back().Access : Parts.front().Access;
        for (Instruction *I = From->getNextNode(); I != New.Access; I = I->getNextNode()) {
            auto Meets = [&](const Part &Moved) {
                ModRefInfo Effect = Aliases->getModRefInfo(I, MemoryLocation::get(Moved.Access));
                return Stores ? isModOrRefSet(Effect) : isModSet(Effect);
            };
            if (++Distance > FurthestMove || I->isVolatile() || I->isAtomic() ||
                (isa<CallInst>(I) && I->mayHaveSideEffects() && !I->isLifetimeStartOrEnd()) ||
                (I->mayReadOrWriteMemory() && (Stores ? any_of(Parts, Meets) : Meets(New))))
                return false;
        }
        return true;
    }

    void add(const Part &New) {
        Parts.push_back(New);
    }
    bool isFull() const {
        return covered() == (1u << WordBytes) - 1;
    }

    /// Leaves the word empty, and says whether it has changed the code.
    bool merge() {
        bool Stores = !Parts.empty() && isa<StoreInst>(Parts[0].Access);
        bool Pays = Stores ? isFull() : Parts.size() > 1;
        if (Pays) {
            IRBuilder<> B((Stores ? Parts.back() : Parts.front()).Access);
            B.SetCurrentDebugLocation(Parts[0].Access->getDebugLoc());
            Value *Address = B.CreatePtrAdd(getLoadStorePointerOperand(Parts[0].Access),
                                            B.getInt32(-Parts[0].Byte));
            Stores ? pack(B, Address) : unpack(B, Address);
            for (const Part &Each : Parts)
                Each.Access->eraseFromParent();
        }
        Parts.clear();
        return Pays;
    }

  private:
    static unsigned bytesOf(const Part &Each) {
        return ((1u << Each.Bytes) - 1) << Each.Byte;
    }
    unsigned covered() const {
        unsigned Bytes = 0;
        for (const Part &Each : Parts)
            Bytes |= bytesOf(Each);
        return Bytes;
    }

    void pack(IRBuilder<> &B, Value *Address) const {
        SmallVector<Part, WordBytes> ByPlace = Parts;
        sort(ByPlace, [](const Part &X, const Part &Y) { return X.Byte < Y.Byte; });
        SmallVector<Value *> Shifted;
        for (const Part &Each : ByPlace)
            Shifted.push_back(B.CreateShl(B.CreateZExt(Each.Access->getOperand(0), B.getInt32Ty()),
                                          8 * Each.Byte));
        B.CreateAlignedStore(B.CreateOr(Shifted), Address, Align(WordBytes));
    }

    void unpack(IRBuilder<> &B, Value *Address) const {
        Value *Whole = B.CreateAlignedLoad(B.getInt32Ty(), Address, Align(WordBytes));
        // Each is unpacked where it was loaded, so that only the word takes a register until then.
        for (const Part &Each : Parts) {
            B.SetInsertPoint(Each.Access);
            Each.Access->replaceAllUsesWith(
                B.CreateTrunc(B.CreateLShr(Whole, 8 * Each.Byte), Each.Access->getType()));
        }
    }

    AAResults *Aliases;
    SmallVector<Part, WordBytes> Parts;
};

} // namespace

bool heddle::mergeNarrowAccesses(Function &F, FunctionAnalysisManager &Analyses) {
    if (none_of(instructions(F), narrowBytes))
        return false;
    ScalarEvolution &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
    AAResults &Aliases = Analyses.getResult<AAManager>(F);
    Strides Addresses(F, Evolution);
    bool Changed = false;
    for (BasicBlock &Block : F) {
        MapVector<std::tuple<const SCEV *, int64_t, unsigned>, SmallVector<Part, WordBytes>> Places;
        for (Instruction &I : Block) {
            unsigned Bytes = narrowBytes(I);
            bool FillsLine =
                Bytes && isa<StoreInst>(I) && getLoadStoreAddressSpace(&I) == GlobalSpace;
            if (!Bytes || !(FillsLine || Addresses.prefersWord(I)))
                continue;
            auto [Base, Offset] = Addresses.split(I);
            unsigned Byte = Offset & (WordBytes - 1);
            if (Byte % Bytes == 0 && Evolution.getMinTrailingZeros(Base) >= Log2_32(WordBytes))
                Places[{Base, Offset - Byte, I.getOpcode()}].push_back({&I, Byte, Bytes});
        }
        for (auto &Parts : make_second_range(Places)) {
            Word Gathered(Aliases);
            for (const Part &Each : Parts) {
                if (!Gathered.canTake(Each))
                    Changed |= Gathered.merge();
                Gathered.add(Each);
            }
            Changed |= Gathered.merge();
        }
    }
    return Changed;
}
