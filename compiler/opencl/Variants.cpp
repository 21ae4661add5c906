// Builds a kernel for the image formats and samplers of one launch, which --variant lists in the
// order of the arguments: a channel order and a channel type for an image, and a sampler's bits.
//
//   %type = load i32, ptr %image + 32
//   call @__heddle_pixel_read_uint(i32 %order, i32 %type, i32 %address)   ->   load i32, ptr
//   %address
#include "compiler/opencl/Uniformity.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace heddle;

/// The functions of library/image.h whose first two parameters are a format.
static constexpr StringRef PixelPrefix = "__heddle_pixel_";

/// Each argument's share of the numbers.
static std::vector<ArrayRef<uint32_t>> byArgument(const Kernel &K, ArrayRef<uint32_t> Numbers) {
    std::vector<ArrayRef<uint32_t>> Shares;
    size_t Wanted = 0;
    for (const KernelArgument &A : K.Arguments) {
        size_t Count =
            A.Fields.kind == HD_ARGUMENT_IMAGE ? 2 : A.Fields.kind == HD_ARGUMENT_SAMPLER;
        Shares.push_back(Numbers.drop_front(std::min(Wanted, Numbers.size())).take_front(Count));
        Wanted += Count;
    }
    if (Wanted != Numbers.size())
        fail("--variant needs " + Twine(Wanted) + " numbers for kernel '" + K.Name +
                 "': two for each image and one for each sampler",
             HD_CC_BAD_OPTIONS);
    return Shares;
}

void heddle::fixSamplers(Function &Entry, const Kernel &K, ArrayRef<uint32_t> Numbers) {
    auto Shares = byArgument(K, Numbers);
    for (Instruction &I : Entry.front())
        if (auto Index = argumentOf(&I, K);
            Index && K.Arguments[*Index].Fields.kind == HD_ARGUMENT_SAMPLER)
            I.replaceAllUsesWith(ConstantExpr::getIntToPtr(
                ConstantInt::get(Type::getInt32Ty(I.getContext()), Shares[*Index][0]),
                I.getType()));
}

namespace {

class Formats {
  public:
    Formats(const Kernel &K, ArrayRef<uint32_t> Numbers) : K(K), Shares(byArgument(K, Numbers)) {}

    /// What the load gives, if it reads a part of a known image's format.
    std::optional<uint32_t> resultOf(LoadInst &Load) {
        APInt Offset(32, 0);
        ArrayRef<uint32_t> Format =
            formatOf(Load.getPointerOperand()->stripAndAccumulateConstantOffsets(
                Load.getDataLayout(), Offset, /*AllowNonInbounds=*/true));
        if (Format.empty() || !Load.getType()->isIntegerTy(32))
            return std::nullopt;
        if (Offset == offsetof(hd_image_descriptor, channel_order))
            return Format[0];
        if (Offset == offsetof(hd_image_descriptor, channel_type))
            return Format[1];
        return std::nullopt;
    }

  private:
    /// A function's parameter has a format if all its callers agree on one.
    ArrayRef<uint32_t> formatOf(Value *Image) {
        while (auto *Cast = dyn_cast<CastInst>(Image))
            Image = Cast->getOperand(0);
        if (std::optional<unsigned> Index = argumentOf(Image, K))
            return K.Arguments[*Index].Fields.kind == HD_ARGUMENT_IMAGE ? Shares[*Index]
                                                                        : std::nullopt;
        auto *Parameter = dyn_cast<Argument>(Image);
        if (!Parameter)
            return {};
        if (auto Found = Passed.find(Parameter); Found != Passed.end())
            return Found->second;
        auto All = map_to_vector(callsTo(Parameter->getParent()), [&](CallInst *Call) {
            return formatOf(Call->getArgOperand(Parameter->getArgNo()));
        });
        return Passed[Parameter] = !All.empty() && all_equal(All) ? All.front() : std::nullopt;
    }

    const Kernel &K;
    std::vector<ArrayRef<uint32_t>> Shares;
    DenseMap<Argument *, ArrayRef<uint32_t>> Passed;
};

} // namespace

/// A copy that keeps its parameters, and has only the code for the arguments that are not null.
static Function *specialize(Function &General, ArrayRef<Constant *> Known) {
    Function *Copy =
        Function::Create(General.getFunctionType(), GlobalValue::InternalLinkage,
                         General.getName().drop_front(PixelPrefix.size()), General.getParent());
    Copy->setAttributes(General.getAttributes());
    Copy->setCallingConv(General.getCallingConv());
    Copy->addFnAttr(LeanAttribute);
    ValueToValueMapTy Values;
    for (auto [From, To, Fixed] : zip(General.args(), Copy->args(), Known))
        Values[&From] = Fixed ? static_cast<Value *>(Fixed) : &To;
    SmallVector<ReturnInst *> Returns;
    CloneAndPruneFunctionInto(Copy, &General, Values, /*ModuleLevelChanges=*/false, Returns);
    for (BasicBlock &Block : *Copy)
        SimplifyInstructionsInBlock(&Block);
    return Copy;
}

void heddle::fixImageFormats(Module &M, const Kernel &K, ArrayRef<uint32_t> Numbers) {
    Formats Known(K, Numbers);
    SmallVector<std::pair<WeakVH, uint32_t>> Loads;
    for (Function &F : M)
        for (Instruction &I : instructions(F))
            if (auto *Load = dyn_cast<LoadInst>(&I))
                if (std::optional<uint32_t> Result = Known.resultOf(*Load))
                    Loads.emplace_back(Load, *Result);
    for (auto &[Load, Result] : Loads)
        if (Load)
            replaceAndRecursivelySimplify(cast<Instruction>(Load),
                                          ConstantInt::get(Load->getType(), Result));

    for (Function &F : M) {
        if (!F.getName().starts_with(PixelPrefix) || F.arg_size() < 2)
            continue;
        std::map<SmallVector<Constant *>, Function *> Copies;
        for (CallInst *Call : callsTo(&F)) {
            SmallVector<Constant *> Constants;
            for (Value *Operand : Call->args())
                Constants.push_back(dyn_cast<ConstantInt>(Operand));
            if (!Constants[0] || !Constants[1])
                continue;
            Function *&Copy = Copies[Constants];
            if (!Copy)
                Copy = specialize(F, Constants);
            Call->setCalledFunction(Copy);
        }
    }
    removeUnused(M);
}
