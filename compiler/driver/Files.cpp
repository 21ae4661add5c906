#include "compiler/driver/Driver.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

std::string heddle::readFile(StringRef Path) {
    auto File = MemoryBuffer::getFileOrSTDIN(Path);
    if (!File)
        fail("cannot read " + Path + ": " + File.getError().message());
    return (*File)->getBuffer().str();
}

void heddle::writeFile(StringRef Path, StringRef Contents) {
    std::error_code Problem;
    raw_fd_ostream Out(Path, Problem);
    if (!Problem) {
        (Out << Contents).flush();
        Problem = Out.error();
    }
    if (Problem)
        fail("cannot write " + Path + ": " + Problem.message());
}

std::string heddle::installedPath(const Twine &Relative) {
    std::string Self = sys::fs::getMainExecutable("heddle-cc", nullptr);
    return (sys::path::parent_path(sys::path::parent_path(Self)) + "/" + Relative).str();
}
