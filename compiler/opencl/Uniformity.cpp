// Finds the values that depend only on a launch's arguments and sizes. UniformTable.cpp has to
// translate every instruction that is accepted here.
#include "compiler/opencl/Uniformity.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/ConstantRange.h"

using namespace heddle;

static constexpr StringRef ApartName = "heddle.apart";
/// Values are translated by recursion, and a longer chain would not fit the table.
static constexpr unsigned LongestChain = HD_MAX_UNIFORMS / 2;
/// Rounded counts of instructions: a 32-bit helper with an FPU, and any more than enough to rank.
static constexpr unsigned HelperCost = 20, HighestCost = 1000;

std::optional<unsigned> heddle::bankWordOf(const Value *V) {
    const auto *Call = dyn_cast<CallInst>(V);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    auto Op = Callee ? operationOf(*Callee) : std::nullopt;
    return Op && Op->first == Operation::Bank ? std::optional(Op->second) : std::nullopt;
}

std::optional<unsigned> heddle::argumentOf(const Value *Pointer, const Kernel &K) {
    if (std::optional<unsigned> Word = bankWordOf(Pointer))
        for (auto [Index, A] : enumerate(K.Arguments))
            if (A.Fields.place == HD_PLACE_BANK && A.Fields.offset == *Word * WordBytes &&
                A.Fields.kind != HD_ARGUMENT_VALUE)
                return Index;
    return std::nullopt;
}

std::optional<uint32_t> heddle::fixedAddressOf(const Value *V, const DataLayout &Layout) {
    if (!isa<Constant>(V) || !V->getType()->isPointerTy())
        return std::nullopt;
    APInt Offset(32, 0);
    const auto *Variable =
        dyn_cast<GlobalVariable>(V->stripAndAccumulateConstantOffsets(Layout, Offset, true));
    auto Place = Variable ? Variable->getAbsoluteSymbolRange() : std::nullopt;
    return Place ? std::optional<uint32_t>((Place->getLower() + Offset).getZExtValue())
                 : std::nullopt;
}

Value *heddle::createApart(IRBuilder<> &B, unsigned First, unsigned Second) {
    Module &M = *B.GetInsertBlock()->getModule();
    return B.CreateCall(declareOpaque(M, ApartName, B.getInt1Ty(), B.getInt64Ty()),
                        B.getInt64(Make_64(std::max(First, Second), std::min(First, Second))));
}

bool heddle::isApart(const Value *V) {
    const auto *Call = dyn_cast<CallInst>(V);
    return Call && Call->getCalledOperand()->getName() == ApartName;
}

static bool fitsRow(const Type *T) {
    return T->isFloatTy() || T->isPointerTy() ||
           (T->isIntegerTy() && T->getIntegerBitWidth() <= 64);
}

Uniformity::Uniformity(Function &F, const Kernel &K) : K(K), Layout(F.getDataLayout()) {
    for (BasicBlock *Block : ReversePostOrderTraversal(&F))
        for (const Instruction &I : *Block)
            add(I);
}

std::optional<Uniformity::Cost> Uniformity::costOf(const Value *V) const {
    if (auto Found = Costs.find(V); Found != Costs.end())
        return Found->second;
    if ((isa<ConstantInt, ConstantFP>(V) && fitsRow(V->getType())) || fixedAddressOf(V, Layout))
        return Cost{};
    return std::nullopt;
}

void Uniformity::add(const Instruction &I) {
    std::optional<Cost> Total = fitsRow(I.getType()) ? ownCost(I) : std::nullopt;
    if (!Total)
        return;
    const auto *Call = dyn_cast<CallInst>(&I);
    for (const Value *Operand : Call ? Call->args() : I.operands()) {
        std::optional<Cost> Part = costOf(Operand);
        if (!Part || Part->Depth == LongestChain)
            return;
        Total->Instructions = std::min(Total->Instructions + Part->Instructions, HighestCost);
        Total->Depth = std::max(Total->Depth, Part->Depth + 1);
        Total->IsHigh |= Part->IsHigh;
    }
    Costs[&I] = *Total;
}

/// The argument block and the images' descriptors do not change during a launch.
bool Uniformity::readsBlock(const LoadInst &Load) const {
    APInt Offset(32, 0);
    const Value *Base =
        Load.getPointerOperand()->stripAndAccumulateConstantOffsets(Layout, Offset, true);
    std::optional<unsigned> Index = argumentOf(Base, K);
    uint64_t Size = bankWordOf(Base) == HD_BANK_ARGUMENT_BLOCK ? K.BlockBytes
                    : Index && K.Arguments[*Index].Fields.kind == HD_ARGUMENT_IMAGE
                        ? sizeof(hd_image_descriptor)
                        : 0;
    return Load.isSimple() && bitsOf(&Load) == 32 && Offset.getZExtValue() + WordBytes <= Size;
}

static std::optional<Uniformity::Cost> callCost(const CallInst &Call) {
    using Cost = Uniformity::Cost;
    if (std::optional<unsigned> Word = bankWordOf(&Call))
        return *Word >= HD_BANK_GROUP_WORDS ? std::optional(Cost{}) : std::nullopt;
    if (isApart(&Call))
        return Cost{HighestCost, 0, true};
    switch (Call.getIntrinsicID()) {
    case Intrinsic::canonicalize:
        return Cost{};
    case Intrinsic::smin:
    case Intrinsic::smax:
    case Intrinsic::umin:
    case Intrinsic::umax:
    case Intrinsic::usub_sat:
    case Intrinsic::abs:
    case Intrinsic::fabs:
    case Intrinsic::copysign:
        return Cost{1};
    case Intrinsic::ctlz:
        return Cost{HelperCost / 2};
    case Intrinsic::fma:
        return Cost{1, 0, true};
    case Intrinsic::sqrt:
        return Cost{HelperCost, 0, true};
    case Intrinsic::fptosi_sat:
    case Intrinsic::fptoui_sat:
        return bitsOf(&Call) == 32 ? std::optional(Cost{1, 0, true}) : std::nullopt;
    default:
        return std::nullopt;
    }
}

/// Moving whole words into and out of a pair takes no instruction.
static bool onlyMovesWords(const Instruction &I) {
    if (bitsOf(&I) != 64)
        return false;
    const auto *Join = dyn_cast<PossiblyDisjointInst>(&I);
    const auto *Amount = I.isLogicalShift() ? dyn_cast<ConstantInt>(I.getOperand(1)) : nullptr;
    return (Join && Join->isDisjoint()) || (Amount && Amount->equalsInt(32)) ||
           (isa<ZExtInst>(I) && bitsOf(I.getOperand(0)) == 32);
}

std::optional<Uniformity::Cost> Uniformity::ownCost(const Instruction &I) const {
    if (onlyMovesWords(I))
        return Cost{};
    switch (I.getOpcode()) {
    case Instruction::Call:
        return callCost(cast<CallInst>(I));
    case Instruction::Load:
        return readsBlock(cast<LoadInst>(I)) ? std::optional(Cost{2, 0, true}) : std::nullopt;
    case Instruction::BitCast:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::AddrSpaceCast:
    case Instruction::Trunc:
    case Instruction::Freeze:
        return Cost{};
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem:
        return Cost{bitsOf(&I) > 32 ? 6 * HelperCost : HelperCost, 0, true};
    case Instruction::FDiv:
        // The relaxed division has bits of its own, which its helper's instructions give later.
        return I.hasApproxFunc() ? std::nullopt : std::optional(Cost{HelperCost, 0, true});
    case Instruction::SIToFP:
    case Instruction::UIToFP:
        return bitsOf(I.getOperand(0)) <= 32 ? std::optional(Cost{1, 0, true}) : std::nullopt;
    case Instruction::FAdd:
    case Instruction::FSub:
    case Instruction::FMul:
    case Instruction::FCmp:
        return Cost{1, 0, true};
    case Instruction::FRem:
        return std::nullopt;
    default:
        if (isa<BinaryOperator, UnaryOperator, ICmpInst, SelectInst, ZExtInst, SExtInst,
                GetElementPtrInst>(I))
            return Cost{1};
        return std::nullopt;
    }
}
