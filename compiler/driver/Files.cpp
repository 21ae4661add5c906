// The compiler's files. The output replaces no input and no program, and takes its name only when
// it is complete.
#include "compiler/driver/Driver.h"
#include "compiler/opencl/OpenCL.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <unistd.h>

using namespace heddle;
using namespace llvm;
namespace fs = llvm::sys::fs;

namespace {

SmallVector<fs::UniqueID> FilesRead;

[[noreturn]] void refuse(StringRef Path, StringRef Role) {
    failAt(Path, "the output would replace this " + Role + "; give -o another file",
           HD_CC_BAD_OPTIONS);
}

/// Such as /dev/stdout, which may lead to a file that the shell has opened.
bool isStream(StringRef Path) {
    return Path == "-" || Path.starts_with("/dev/std") || Path.starts_with("/dev/fd/") ||
           Path.starts_with("/proc/") || (fs::exists(Path) && !fs::is_regular_file(Path));
}

bool isOwnBinary(StringRef Start) {
    constexpr size_t Machine = offsetof(ELF::Elf32_Ehdr, e_machine);
    return Start.size() >= sizeof(ELF::Elf32_Ehdr) && Start.starts_with(ELF::ElfMagic) &&
           support::endian::read16le(Start.data() + Machine) == HD_ELF_MACHINE;
}

/// On FAT and on Windows' drives every file is executable, even a new one.
bool isMarkedExecutable(StringRef Path, fs::perms Mode) {
    if (!(Mode & fs::all_exe))
        return false;
    SmallString<128> Trial;
    if (fs::createUniqueFile(Path + ".%%%%%%", Trial))
        return true;
    bool AllAre = fs::can_execute(Trial);
    (void)!fs::remove(Trial);
    return !AllAre;
}

/// By its name, unless it is what -E or -S wrote there before.
bool isSource(StringRef Path, StringRef Earlier, StringRef Contents) {
    std::string Suffix = sys::path::extension(Path).lower();
    if (Earlier.empty() || (Earlier.starts_with("# 1 ") && Contents.starts_with("# 1 ")))
        return false;
    if (Suffix == ".s")
        return isOwnBinary(Contents);
    return is_contained({".cl", ".clh", ".h", ".inc", ".def", ".c", ".cc", ".cpp", ".hpp", ".sv",
                         ".py", ".sh", ".ini"},
                        Suffix);
}

void checkReplaceable(StringRef Path, StringRef Contents) {
    fs::file_status Status;
    SmallString<128> Real;
    if (Path == "-" || fs::status(Path, Status))
        return;
    if (fs::is_regular_file(Status) &&
        (is_contained(FilesRead, Status.getUniqueID()) || wasIncluded(Status.getUniqueID())))
        refuse(Path, "source");
    if (isStream(Path) || fs::real_path(Path, Real))
        return;
    auto File = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    StringRef Earlier = File ? (*File)->getBuffer() : "";
    if (isOwnBinary(Earlier))
        return;
    if (Earlier.starts_with(ELF::ElfMagic) || Earlier.starts_with("#!") ||
        isMarkedExecutable(Path, Status.permissions()))
        refuse(Path, "program");
    if (isSource(Path, Earlier, Contents) || isSource(Real, Earlier, Contents))
        refuse(Path, "source");
}

std::error_code writeTo(raw_fd_ostream &Out, StringRef Contents) {
    (Out << Contents).flush();
    std::error_code Problem = Out.error();
    Out.clear_error();
    return Problem;
}

std::error_code writeInPlace(StringRef Path, StringRef Contents) {
    std::error_code Problem;
    raw_fd_ostream Out(Path == "/dev/stdout" ? "-" : Path, Problem,
                       isStream(Path) ? fs::OF_Append : fs::OF_None);
    return Problem ? Problem : writeTo(Out, Contents);
}

std::error_code replaceWhole(StringRef Path, StringRef Contents) {
    SmallString<128> Real, Draft;
    int Descriptor;
    // A file may be writable when its folder is not, or be mounted by itself in a container.
    if (fs::real_path(Path, Real) || !fs::can_write(Real) ||
        fs::createUniqueFile(Real + ".%%%%%%", Descriptor, Draft))
        return writeInPlace(Path, Contents);
    if (ErrorOr<fs::perms> Mode = fs::getPermissions(Real))
        (void)!fs::setPermissions(Descriptor, *Mode);
    raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
    std::error_code Problem = writeTo(Out, Contents);
    if (!Problem && !fs::rename(Draft, Real))
        return {};
    (void)!fs::remove(Draft);
    return Problem ? Problem : writeInPlace(Path, Contents);
}

} // namespace

std::string heddle::readFile(StringRef Path) {
    auto File = MemoryBuffer::getFileOrSTDIN(Path);
    if (!File)
        fail("cannot read " + Path + ": " + File.getError().message());
    fs::file_status Status;
    if (!(Path == "-" ? fs::status(STDIN_FILENO, Status) : fs::status(Path, Status)))
        FilesRead.push_back(Status.getUniqueID());
    return (*File)->getBuffer().str();
}

void heddle::writeFile(StringRef Path, StringRef Contents) {
    checkReplaceable(Path, Contents);
    if (std::error_code Problem =
            isStream(Path) ? writeInPlace(Path, Contents) : replaceWhole(Path, Contents))
        fail("cannot write " + Path + ": " + Problem.message());
}

std::string heddle::installedPath(const Twine &Relative) {
    std::string Self = sys::fs::getMainExecutable("heddle-cc", nullptr);
    return (sys::path::parent_path(sys::path::parent_path(Self)) + "/" + Relative).str();
}
