// Runs Clang. Its nvptx target is borrowed for the language ABI alone, which libclc shares.
#include "compiler/opencl/OpenCL.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <sys/mman.h>

using namespace heddle;

static constexpr const char *HeaderFolder = "/<headers>";

/// Returns the path of a file that lives only in memory, so a build needs no disk and leaves
/// nothing.
static std::string memoryFile(StringRef Contents = "") {
    int Descriptor = memfd_create("heddle-cc", 0);
    if (Descriptor < 0)
        fail("cannot make a temporary file: " + errnoAsErrorCode().message());
    raw_fd_ostream(Descriptor, /*shouldClose=*/false) << Contents;
    return "/proc/self/fd/" + std::to_string(Descriptor);
}

static std::string headerOverlay(const Options &O) {
    vfs::YAMLVFSWriter Overlay;
    Overlay.setUseExternalNames(false);
    StringSet<> Seen;
    for (const auto &[Name, File] : O.Headers) {
        SmallString<64> Path(HeaderFolder);
        sys::path::append(Path, Name);
        sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
        if (Seen.insert(Path).second)
            Overlay.addFileMapping(Path, memoryFile(readFile(File)));
    }
    std::string Text;
    raw_string_ostream Out(Text);
    Overlay.write(Out);
    return memoryFile(Text);
}

static std::vector<std::string> languageFlags(const Machine &Target) {
#define NAME(name) #name,
    std::vector<std::string> Names = {HD_OPENCL_EXTENSIONS(NAME) HD_OPENCL_FEATURES(NAME)};
    std::vector<std::string> Flags = {"-D__OPENCL_VERSION__=300", "-D__EMBEDDED_PROFILE__=1",
                                      "-D__HEDDLE__=1", "-U__NVPTX__", "-U__PTX__"};
    if (Target.HasFPU) {
        Names.insert(Names.end(),
                     {HD_OPENCL_IMAGE_EXTENSIONS(NAME) HD_OPENCL_IMAGE_FEATURES(NAME)});
        Flags.insert(Flags.end(), {"-D__IMAGE_SUPPORT__=1", "-DFP_FAST_FMAF=1"});
    }
#undef NAME
    Flags.insert(Flags.end(), {"-Xclang", "-cl-ext=-all,+" + join(Names, ",+")});
    return Flags;
}

std::string heddle::runClang(StringRef Source, StringRef Name, const Options &O) {
    // -O2 without the passes gives the same IR whether or not it will be optimised. Kernels often
    // view a buffer as another type, so types say nothing of aliasing.
    static constexpr StringRef Always =
        HEDDLE_CLANG " --no-default-config -target nvptx -nogpulib -nostdlibinc -x cl -cl-std=CL1.2"
                     " -O2 -Xclang -disable-llvm-passes -fno-strict-aliasing -fno-builtin"
                     " -Xclang -no-enable-noundef-analysis -cl-kernel-arg-info -gline-tables-only"
                     " -fdebug-compilation-dir=. -fno-crash-diagnostics -fno-color-diagnostics"
                     " -Qunused-arguments -emit-llvm -o - -";
    std::vector<std::string> Arguments;
    for (StringRef Word : split(Always, ' '))
        Arguments.emplace_back(Word);
    Arguments.emplace_back(O.Output == Options::Preprocessed ? "-E" : "-c");
    append_range(Arguments, languageFlags(O.Target));
    if (!O.Headers.empty())
        Arguments.insert(Arguments.end(), {"-ivfsoverlay", headerOverlay(O), "-iquote",
                                           HeaderFolder, "-I", HeaderFolder});
    if (sys::path::has_parent_path(Name))
        Arguments.insert(Arguments.end(), {"-iquote", sys::path::parent_path(Name).str()});
    append_range(Arguments, O.ClangFlags);

    std::string Text = "#line 1 \"";
    raw_string_ostream(Text).write_escaped(Name) << "\"\n" << Source;
    std::string Input = memoryFile(Text), Output = memoryFile(), Log = memoryFile(), Problem;
    // An empty environment keeps variables such as CPATH from changing the result.
    int Status = sys::ExecuteAndWait(HEDDLE_CLANG, to_vector_of<StringRef>(Arguments),
                                     ArrayRef<StringRef>(), {Input, Output, Log}, 0, 0, &Problem);
    std::string Messages = readFile(Log);
    errs() << Messages;
    if (Status < 0)
        fail("cannot run " HEDDLE_CLANG " (from the package clang-19): " + Problem);
    if (Status && StringRef(Messages).contains("'double"))
        errs() << "note: Heddle has no double precision (cl_khr_fp64). Use float, or test for the "
                  "macro cl_khr_fp64.\n";
    if (Status)
        std::_Exit(HD_CC_FAILURE);
    return readFile(Output);
}
