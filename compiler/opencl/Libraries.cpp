// Reads and links IR: the program's, our built-in functions, libclc's, and the helpers.
#include "compiler/mc/Encoding.h"
#include "compiler/opencl/OpenCL.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace heddle;

/// Built-in functions this small are inlined even without optimisation. A fault in one, such as an
/// atomic or a barrier, then has the caller's line.
static constexpr unsigned TinyFunction = 12;

static void retarget(Module &M) {
    M.setTargetTriple(TripleName);
    M.setDataLayout(DataLayoutString);
    for (StringRef Name : {"nvvm.annotations", "opencl.ocl.version", "llvm.ident"})
        if (NamedMDNode *Node = M.getNamedMetadata(Name))
            M.eraseNamedMetadata(Node);
}

static void retarget(Function &F) {
    for (StringRef Name : {"target-cpu", "target-features", "frame-pointer", "unsafe-fp-math",
                           "no-nans-fp-math", "no-infs-fp-math", "no-signed-zeros-fp-math",
                           "approx-func-fp-math", "no-builtins", "denormal-fp-math-f32"})
        F.removeFnAttr(Name);
    for (auto Kind : {Attribute::OptimizeNone, Attribute::MinSize, Attribute::OptimizeForSize})
        F.removeFnAttr(Kind);
    if (!F.isIntrinsic())
        F.addFnAttr("denormal-fp-math", "preserve-sign,preserve-sign");
    // Kernels pass variables that only some work-items have set, and ignore the others' results.
    F.removeRetAttr(Attribute::NoUndef);
    for (Argument &A : F.args())
        A.removeAttr(Attribute::NoUndef);
    F.setAlignment(std::nullopt);
    F.setSection("");
    // C's `inline` alone promises a definition elsewhere, which kernels seldom have.
    if (F.hasAvailableExternallyLinkage())
        F.setLinkage(GlobalValue::LinkOnceODRLinkage);
}

std::unique_ptr<Module> heddle::readModule(StringRef Bitcode, LLVMContext &Context) {
    Expected<std::unique_ptr<Module>> M = parseBitcodeFile({Bitcode, "program"}, Context);
    if (errorToBool(M.takeError()) || verifyModule(**M))
        return nullptr;
    retarget(**M);
    for (Function &F : **M)
        retarget(F);
    return std::move(*M);
}

void heddle::linkModule(Module &Into, std::unique_ptr<Module> From) {
    if (Linker::linkModules(Into, std::move(From)))
        fail("the programs cannot be linked");
}

static bool isWanted(const Function &F) {
    return F.isDeclaration() && !F.use_empty() && !F.isIntrinsic() && F.getName() != "printf" &&
           !isWorkItemFunction(F.getName());
}

/// Links what the module needs of a library, and says whether there was anything.
static bool linkLibrary(Module &M, const std::string &Path) {
    if (none_of(M, isWanted))
        return false;
    auto File = MemoryBuffer::getFile(Path, false, /*RequiresNullTerminator=*/false);
    if (!File)
        fail("cannot read the library " + Path + ": " + File.getError().message());
    auto Library = getOwningLazyBitcodeModule(std::move(*File), M.getContext());
    if (!Library)
        fail("the library " + Path + " is damaged: " + toString(Library.takeError()));
    if (none_of(M, [&](Function &F) {
            Function *Offered = (*Library)->getFunction(F.getName());
            return isWanted(F) && Offered && !Offered->isDeclaration();
        }))
        return false;

    retarget(**Library);
    if (NamedMDNode *Flags = (*Library)->getModuleFlagsMetadata())
        (*Library)->eraseNamedMetadata(Flags);
    bool IsLibclc = Path == HEDDLE_LIBCLC;
    auto Adopt = [IsLibclc](Module &Linked, const StringSet<> &Names) {
        for (const auto &Name : Names)
            if (Function *F = Linked.getFunction(Name.getKey())) {
                retarget(*F);
                if (!F->hasLocalLinkage())
                    F->setLinkage(GlobalValue::LinkOnceODRLinkage);
                // libclc asks for everything to be inlined, which would overflow the cache.
                if (IsLibclc && F->getInstructionCount() > TinyFunction)
                    F->removeFnAttr(Attribute::AlwaysInline);
                else if (F->getInstructionCount() <= TinyFunction &&
                         !F->hasFnAttribute(Attribute::NoInline))
                    F->addFnAttr(Attribute::AlwaysInline);
            }
    };
    if (Linker::linkModules(M, std::move(*Library), Linker::LinkOnlyNeeded, Adopt))
        fail("the library " + Path + " cannot be linked");
    return true;
}

void heddle::linkBuiltins(Module &M) {
    // Ours come first, since some replace libclc's. Each library calls the other.
    std::string Ours = installedPath("lib/heddle/builtins.bc");
    do {
        linkLibrary(M, Ours);
        defineConversions(M);
    } while (linkLibrary(M, HEDDLE_LIBCLC));
}

void heddle::linkHelpers(Module &M, const Machine &Target) {
    linkLibrary(M, installedPath(Target.HasFPU ? "lib/heddle/helpers-fpu.bc"
                                               : "lib/heddle/helpers-soft.bc"));
}
