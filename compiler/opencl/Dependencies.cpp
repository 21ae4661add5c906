// Notes all that Clang learns from outside the source and the options, for the runtime's cache.
// hw/abi/binary.h gives the format.
#include "compiler/opencl/Frontend.h"
#include "compiler/opencl/OpenCL.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace heddle;

namespace {

/// A build that reads a larger file is not worth the time that each check of it would take.
constexpr uint64_t LargestFile = 1 << 26;

std::set<std::string> Records;
std::set<sys::fs::UniqueID> Files;

void note(char Kind, const Twine &Path = "", uint64_t Hash = 0) {
    std::string Record;
    raw_string_ostream(Record) << Kind << format_hex_no_prefix(Hash, HD_DEPENDENCY_DIGITS) << Path;
    Records.insert(Record);
}

/// Gives Clang the very bytes that were hashed, whatever happens to the file.
class Snapshot : public vfs::File {
  public:
    Snapshot(vfs::Status Status, std::unique_ptr<MemoryBuffer> Bytes)
        : Status(std::move(Status)), Bytes(std::move(Bytes)) {}

  private:
    ErrorOr<vfs::Status> status() override {
        return Status;
    }
    ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t, bool,
                                                     bool) override {
        return MemoryBuffer::getMemBufferCopy(Bytes->getBuffer(), Name);
    }
    std::error_code close() override {
        return {};
    }

    vfs::Status Status;
    std::unique_ptr<MemoryBuffer> Bytes;
};

class WatchedFiles : public vfs::ProxyFileSystem {
  public:
    WatchedFiles() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  private:
    ErrorOr<vfs::Status> status(const Twine &Path) override {
        ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
        if (!Status || Status->isDirectory())
            note(Status ? HD_DEPENDENCY_FOLDER : HD_DEPENDENCY_ABSENT, Path);
        else
            (void)snapshot(Path, *Status);
        return Status;
    }

    bool exists(const Twine &Path) override {
        return bool(status(Path));
    }

    ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &Path) override {
        ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
        if (!Status) {
            note(HD_DEPENDENCY_ABSENT, Path);
            return Status.getError();
        }
        if (Status->isDirectory())
            note(HD_DEPENDENCY_FOLDER, Path);
        else if (std::unique_ptr<vfs::File> Copy = snapshot(Path, *Status))
            return Copy;
        return ProxyFileSystem::openFileForRead(Path);
    }

    static std::unique_ptr<vfs::File> snapshot(const Twine &Path, const vfs::Status &Status) {
        Files.insert(Status.getUniqueID());
        if (Status.isRegularFile() && Status.getSize() <= LargestFile)
            if (auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                                   /*RequiresNullTerminator=*/false,
                                                   /*IsVolatile=*/true)) {
                note(HD_DEPENDENCY_FILE, Path, xxh3_64bits((*Bytes)->getBuffer()));
                return std::make_unique<Snapshot>(Status, std::move(*Bytes));
            }
        note(HD_DEPENDENCY_UNREPEATABLE);
        return nullptr;
    }
};

class WatchedClock : public clang::PPCallbacks {
    void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &Macro,
                      clang::SourceRange, const clang::MacroArgs *) override {
        if (Macro.getMacroInfo()->isBuiltinMacro() &&
            is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__"},
                         Name.getIdentifierInfo()->getName()))
            note(HD_DEPENDENCY_UNREPEATABLE);
    }
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> heddle::watchFiles() {
    return makeIntrusiveRefCnt<WatchedFiles>();
}

void heddle::watchClock(clang::Preprocessor &Source) {
    Source.addPPCallbacks(std::make_unique<WatchedClock>());
}

bool heddle::wasIncluded(sys::fs::UniqueID File) {
    return Files.count(File);
}

std::string heddle::listDependencies() {
    std::string List;
    for (const std::string &Record : Records)
        List += Record + '\0';
    return List;
}
