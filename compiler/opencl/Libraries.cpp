// Reads and links IR: the program's, our built-in functions, libclc's, and the helpers.
#include "compiler/opencl/OpenCL.h"
#include "compiler/target/TargetInfo/HeddleTargetInfo.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace heddle;

/// Built-in functions this small are inlined even without optimisation. A fault in one, such as an
/// atomic or a barrier, then has the caller's line.
static constexpr unsigned TinyFunction = 12;

/// After the name of one of libclc's functions, this reaches it although we have replaced it.
static constexpr StringRef OriginalSuffix = ".libclc";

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
                           "approx-func-fp-math", "no-builtins", "denormal-fp-math"})
        F.removeFnAttr(Name);
    for (auto Kind : {Attribute::OptimizeNone, Attribute::MinSize, Attribute::OptimizeForSize})
        F.removeFnAttr(Kind);
    if (!F.isIntrinsic())
        F.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
    F.setAlignment(std::nullopt);
    F.setSection("");
    // Stored binaries may have this for `inline`, with no definition elsewhere.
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

static bool isWanted(const GlobalObject &G) {
    return G.isDeclaration() && !G.use_empty() && !G.getName().starts_with("llvm.") &&
           G.getName() != "printf" && !isWorkItemFunction(G.getName());
}

namespace {

/// An archive of modules. Its index spares a build from opening those that it does not need.
class Library {
  public:
    explicit Library(StringRef Name)
        : Path(installedPath("lib/heddle/" + Name + ".a")), IsLibclc(Name == "libclc") {
        auto Read = MemoryBuffer::getFile(Path, false, /*RequiresNullTerminator=*/false);
        if (!Read)
            fail("cannot read the library " + Path + ": " + Read.getError().message());
        File = std::move(*Read);
        Members = intact(object::Archive::create(*File));
    }

    /// Links what the module lacks now, and says whether there was anything.
    bool supply(Module &M) const {
        StringSet<> Wanted;
        for (const GlobalObject &G : M.global_objects())
            if (isWanted(G))
                Wanted.insert(G.getName());
        StringSet<> Originals;
        for (StringRef Name : Wanted.keys())
            if (IsLibclc && Name.consume_back(OriginalSuffix))
                Originals.insert(Name);
        if (Wanted.empty())
            return false;
        MapVector<const char *, MemoryBufferRef> Needed;
        for (const object::Archive::Symbol &Symbol : Members->symbols())
            if (Wanted.contains(Symbol.getName()) || Originals.contains(Symbol.getName())) {
                MemoryBufferRef Member = intact(intact(Symbol.getMember()).getMemoryBufferRef());
                Needed.insert({Member.getBufferStart(), Member});
            }
        for (const auto &Bitcode : Needed) {
            auto Member = intact(getLazyBitcodeModule(Bitcode.second, M.getContext()));
            for (StringRef Name : Originals.keys())
                if (Function *F = Member->getFunction(Name); F && !F->isDeclaration())
                    F->setName(Name + OriginalSuffix);
            link(M, std::move(Member), Wanted);
        }
        return !Needed.empty();
    }

  private:
    template <typename T> T intact(Expected<T> Result) const {
        if (!Result)
            fail("the library " + Path + " is damaged: " + toString(Result.takeError()));
        return std::move(*Result);
    }

    void adopt(Function &F) const {
        // library/maths.h marks them so.
        if (F.getSection() == "lean")
            F.addFnAttr(LeanAttribute);
        retarget(F);
        if (!F.hasLocalLinkage())
            F.setLinkage(GlobalValue::LinkOnceODRLinkage);
        // libclc asks for everything to be inlined, which would overflow the cache.
        if (IsLibclc && F.getInstructionCount() > TinyFunction)
            F.removeFnAttr(Attribute::AlwaysInline);
        else if (F.getInstructionCount() <= TinyFunction && !F.hasFnAttribute(Attribute::NoInline))
            F.addFnAttr(Attribute::AlwaysInline);
    }

    void link(Module &M, std::unique_ptr<Module> Member, const StringSet<> &Wanted) const {
        retarget(*Member);
        if (NamedMDNode *Flags = Member->getModuleFlagsMetadata())
            Member->eraseNamedMetadata(Flags);
        // What libclc's functions call is looked up afresh, since we may have a better one.
        if (IsLibclc)
            for (Function &F : *Member)
                if (!F.hasLocalLinkage() && !Wanted.contains(F.getName()))
                    F.deleteBody();
        auto AdoptAll = [this](Module &Linked, const StringSet<> &Names) {
            for (const auto &Name : Names)
                if (Function *F = Linked.getFunction(Name.getKey()))
                    adopt(*F);
        };
        if (Linker::linkModules(M, std::move(Member), Linker::LinkOnlyNeeded, AdoptAll))
            fail("the library " + Path + " cannot be linked");
    }

    std::string Path;
    bool IsLibclc;
    std::unique_ptr<MemoryBuffer> File;
    std::unique_ptr<object::Archive> Members;
};

} // namespace

void heddle::linkBuiltins(Module &M) {
    // Ours come first, since some replace libclc's. Each library calls the other.
    static const Library Ours("builtins"), Doubles("doubles"), Libclc("libclc");
    do
        defineConversions(M);
    while (Ours.supply(M) || Doubles.supply(M) || Libclc.supply(M));
}

void heddle::linkHelpers(Module &M, const Machine &Target) {
    Library Helpers(Target.hasFPU() ? "helpers-fpu" : "helpers-soft");
    while (Helpers.supply(M)) {
    }
}
