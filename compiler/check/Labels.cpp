// The places and variables that reports name, and the descriptions of variables that checks read.
#include "compiler/check/Check.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace heddle;

ConstantInt *Labels::place(const Instruction &I, unsigned Kind, Align Alignment) {
    const DILocation *At = I.getDebugLoc();
    auto Key = At ? std::tuple(At->getFilename(), At->getLine(), At->getColumn())
                  : std::tuple(StringRef(), 0u, 0u);
    auto [Entry, IsNew] = Sites.try_emplace(Key, All.size());
    if (IsNew)
        All.push_back(
            {std::get<0>(Key).str(), {HD_LABEL_SITE, 0, std::get<1>(Key), std::get<2>(Key), 0}});
    unsigned Shift = Log2(std::min(Alignment, Align(HD_DATA_ALIGNMENT)));
    return ConstantInt::get(Type::getInt32Ty(I.getContext()),
                            HD_CHECK_PLACE(Entry->second, Shift, Kind));
}

/// Clang calls a kernel's local `tile` "kernel.tile", and the copy of a parameter `n` "n.addr".
static StringRef sourceName(StringRef Name, unsigned Space) {
    auto [First, Rest] = Name.split('.');
    if (First == "retval")
        return "(a function's result)";
    if (First.empty() || (First == "agg" && Rest.starts_with("tmp")))
        return "(a literal or temporary)";
    return Space != PrivateSpace && !Rest.empty() && !isDigit(Rest[0]) ? Rest.split('.').first
                                                                       : First;
}

unsigned Labels::variable(StringRef Name, unsigned Space, uint32_t Size) {
    uint32_t Kind = Space == PrivateSpace ? HD_LABEL_PRIVATE
                    : Space == LocalSpace ? HD_LABEL_LOCAL
                                          : HD_LABEL_CONSTANT;
    All.push_back({sourceName(Name, Space).str(), {Kind, 0, 0, 0, Size}});
    return All.size() - 1;
}

Constant *Objects::create(uint32_t Number, uint32_t Readable, uint32_t Writable) {
    hd_check_object Object = {Number, Readable, Writable, 0, 0};
    auto Words = bit_cast<std::array<uint32_t, sizeof Object / WordBytes>>(Object);
    Constant *Contents = ConstantDataArray::get(M.getContext(), Words);
    return new GlobalVariable(M, Contents->getType(), true, GlobalValue::InternalLinkage, Contents,
                              "heddle.object", nullptr, GlobalValue::NotThreadLocal, ConstantSpace);
}

static Origin startOf(Constant *Object) {
    return {Object, ConstantInt::get(Type::getInt64Ty(Object->getContext()), 0)};
}

Origin Objects::ofVariable(Value &Variable, uint64_t Size) {
    Constant *&Object = Variables[&Variable];
    unsigned Space = Variable.getType()->getPointerAddressSpace();
    if (!Object)
        Object = create(HD_CHECK_VARIABLE + Names.variable(Variable.getName(), Space, Size), Size,
                        Space == PrivateSpace || Space == LocalSpace ? Size : 0);
    return startOf(Object);
}

Origin Objects::unknown(const Type *Pointer) {
    bool IsConstant = Pointer->getPointerAddressSpace() == ConstantSpace;
    Constant *&Object = Unknown[IsConstant];
    if (!Object)
        Object = create(IsConstant ? HD_CHECK_UNKNOWN_CONSTANT : HD_CHECK_UNKNOWN, 0, 0);
    return startOf(Object);
}
