// Runs Clang. Its nvptx target is borrowed for the language ABI alone, which libclc shares.
#include "compiler/opencl/Frontend.h"
#include "compiler/Limits.h"
#include "compiler/driver/Guard.h"
#include "compiler/opencl/OpenCL.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/Utils.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace heddle;

namespace {

constexpr const char *HeaderFolder = "/<headers>";

class Preprocess : public clang::PreprocessorFrontendAction {
  public:
    explicit Preprocess(raw_ostream &Out) : Out(Out) {}

  private:
    void ExecuteAction() override {
        clang::CompilerInstance &Clang = getCompilerInstance();
        enforceSourceLimits(Clang.getPreprocessor());
        Clang.getPreprocessorOutputOpts().ShowCPP = true;
        clang::DoPrintPreprocessedInput(Clang.getPreprocessor(), &Out,
                                        Clang.getPreprocessorOutputOpts());
    }

    raw_ostream &Out;
};

class Compile : public clang::ASTFrontendAction {
  public:
    Compile(raw_ostream &Out, bool ForLinking) : Out(Out), ForLinking(ForLinking) {}

  private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &Clang,
                                                          StringRef) override {
        enforceSourceLimits(Clang.getPreprocessor());
        Generator =
            clang::CreateLLVMCodeGen(Clang.getDiagnostics(), "program",
                                     &Clang.getVirtualFileSystem(), Clang.getHeaderSearchOpts(),
                                     Clang.getPreprocessorOpts(), Clang.getCodeGenOpts(), *Context);
        std::vector<std::unique_ptr<clang::ASTConsumer>> Steps;
        Steps.push_back(createOverloadJoiner(Clang));
        Steps.push_back(createDenormalFlusher());
        Steps.push_back(createExpressionRewriter());
        Steps.push_back(createInlineDefiner(ForLinking));
        Steps.emplace_back(Generator);
        return std::make_unique<clang::MultiplexConsumer>(std::move(Steps));
    }

    void ExecuteAction() override {
        watchClock(getCompilerInstance().getPreprocessor());
        narrowWideTypes(getCompilerInstance());
        ASTFrontendAction::ExecuteAction();
    }

    void EndSourceFileAction() override {
        if (getCompilerInstance().getDiagnostics().hasErrorOccurred())
            return;
        exportInlineFunctions(*Generator->GetModule());
        WriteBitcodeToFile(*Generator->GetModule(), Out);
    }

    raw_ostream &Out;
    bool ForLinking;
    // Under -disable-free the generator and its module stay to the end of the process.
    LLVMContext *Context = new LLVMContext;
    clang::CodeGenerator *Generator = nullptr;
};

IntrusiveRefCntPtr<vfs::FileSystem> filesWithHeaders(const Options &O) {
    auto Headers = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    // Of two headers with one name, the first stays.
    for (const auto &[Name, File] : O.Headers)
        Headers->addFile(Twine(HeaderFolder) + "/" + Name, 0,
                         MemoryBuffer::getMemBufferCopy(readFile(File)));
    auto Files = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(watchFiles());
    Files->pushOverlay(Headers);
    return Files;
}

std::vector<std::string> languageFlags(const Machine &Target) {
#define NAME(name) #name,
    std::vector<std::string> Names = {HD_OPENCL_EXTENSIONS(NAME) HD_OPENCL_FEATURES(NAME)};
    std::vector<std::string> Flags = {"-D__OPENCL_VERSION__=300", "-D__EMBEDDED_PROFILE__=1",
                                      "-D__HEDDLE__=1", "-U__NVPTX__", "-U__PTX__"};
    // As in WideTypes.cpp.
    Flags.insert(Flags.end(), {"-U__SIZEOF_LONG_LONG__", "-D__SIZEOF_LONG_LONG__=8",
                               "-U__LONG_LONG_MAX__", "-D__LONG_LONG_MAX__=__LONG_MAX__"});
#define DEFINE(name) "-D" #name "=1",
    Flags.insert(Flags.end(), {DEFINE(cl_khr_integer_dot_product) HD_OPENCL_DOT_FEATURES(DEFINE)});
#undef DEFINE
    if (Target.hasFPU()) {
        Names.insert(Names.end(),
                     {HD_OPENCL_IMAGE_EXTENSIONS(NAME) HD_OPENCL_IMAGE_FEATURES(NAME)});
        Flags.insert(Flags.end(), {"-D__IMAGE_SUPPORT__=1", "-DFP_FAST_FMAF=1"});
    }
#undef NAME
    Flags.push_back("-cl-ext=-all,+" + join(Names, ",+"));
    return Flags;
}

/// The arguments of `clang -cc1`.
std::vector<std::string> argumentsFor(StringRef Name, const Options &O) {
    // -O2 runs no passes here, and gives the same IR whether or not it will be optimised. Kernels
    // often view a buffer as another type, so types say nothing of aliasing. A path on which
    // a variable is unset may be one that never runs, so -Werror does not refuse it.
    static constexpr StringRef Always =
        "-triple nvptx -nogpulib -x cl -cl-std=CL1.2 -O2 -relaxed-aliasing -fno-builtin"
        " -ffp-contract=on -no-enable-noundef-analysis -cl-kernel-arg-info -fgnuc-version=4.2.1"
        " -finclude-default-header -fdeclare-opencl-builtins -nostdsysteminc"
        " -internal-isystem " HEDDLE_CLANG_RESOURCES "/include"
        " -debug-info-kind=line-tables-only -dwarf-version=5 -fdebug-compilation-dir=."
        " -fpreserve-vec3-type -fno-strict-float-cast-overflow"
        " -Wuninitialized -Wno-error=sometimes-uninitialized -ferror-limit 19 -disable-free";
    std::vector<std::string> Arguments;
    for (StringRef Word : split(Always, ' '))
        Arguments.emplace_back(Word);
    // SourceLimits.cpp refuses first, with a cure that suits our users.
    Arguments.insert(Arguments.end(), {"-fbracket-depth", utostr(2ULL * limits::BracketDepth)});
    append_range(Arguments, languageFlags(O.Target));
    if (!O.Headers.empty())
        Arguments.insert(Arguments.end(), {"-iquote", HeaderFolder, "-I", HeaderFolder});
    if (sys::path::has_parent_path(Name))
        Arguments.insert(Arguments.end(), {"-iquote", sys::path::parent_path(Name).str()});
    // A source has no folder of its own, so "header" is looked for in the working one.
    Arguments.insert(Arguments.end(), {"-iquote", "."});
    append_range(Arguments, O.ClangFlags);
    return Arguments;
}

} // namespace

std::string heddle::runClang(StringRef Source, StringRef Name, const Options &O) {
    std::string Text = "#line 1 \"", Output, Messages;
    // On a last line that has no end, Clang searches back to the line's start for each column.
    raw_string_ostream(Text).write_escaped(Name) << "\"\n" << Source << '\n';
    beginStep(Name, "compiling this source");
    raw_string_ostream Out(Output), Log(Messages);

    std::vector<std::string> Arguments = argumentsFor(Name, O);
    std::vector<const char *> Words;
    for (const std::string &Argument : Arguments)
        Words.push_back(Argument.c_str());
    clang::CompilerInstance Clang;
    Clang.createDiagnostics();
    if (!clang::CompilerInvocation::CreateFromArgs(Clang.getInvocation(), Words,
                                                   Clang.getDiagnostics()))
        fail("Clang refuses the options", HD_CC_BAD_OPTIONS);
    Clang.createDiagnostics(createLogPrinter(Clang, Log));
    Clang.setVerboseOutputStream(Log);
    Clang.createFileManager(filesWithHeaders(O));
    Clang.getFrontendOpts().Inputs = {{MemoryBufferRef(Text, "<stdin>"), clang::Language::OpenCL}};

    Preprocess Preprocessing(Out);
    Compile Compiling(Out, O.Kind != HD_BINARY_EXECUTABLE || O.Inputs.size() > 1);
    bool Succeeded = O.Output == Options::Preprocessed ? Clang.ExecuteAction(Preprocessing)
                                                       : Clang.ExecuteAction(Compiling);
    errs() << Messages;
    if (!Succeeded && StringRef(Messages).contains("'double"))
        errs() << "note: Heddle has no double precision (cl_khr_fp64). Use float, or test for the "
                  "macro cl_khr_fp64.\n";
    if (!Succeeded)
        std::_Exit(HD_CC_FAILURE);
    return Output;
}
