// Reads a program binary, which may be damaged in any way.
#include "compiler/driver/Driver.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/CRC.h"

using namespace llvm;
using namespace heddle;

namespace {

class BinaryReader {
  public:
    BinaryReader(StringRef Bytes, StringRef Name) : Name(Name) {
        auto File = check(object::ELF32LEFile::create(Bytes));
        require(File.getHeader().checkMagic() && File.getHeader().e_machine == HD_ELF_MACHINE,
                "it is for another machine");
        for (const auto &Section : check(File.sections())) {
            Sections[check(File.getSectionName(Section))] =
                toStringRef(check(File.getSectionContents(Section)));
            if (check(File.getSectionName(Section)) == HD_SECTION_DATA)
                DataAlignment = Section.sh_addralign;
        }
    }

    Program read() {
        Program P;
        std::vector<uint32_t> Lasting = table<uint32_t>(HD_SECTION_PROGRAM, {0, 2});
        P.Header.version = Lasting[0];
        P.Header.kind = Lasting[1];
        require(P.Header.kind >= HD_BINARY_OBJECT && P.Header.kind <= HD_BINARY_EXECUTABLE,
                "its kind is unknown");
        P.Source = Sections[HD_SECTION_SOURCE];
        P.Options = Sections[HD_SECTION_OPTIONS];
        P.IR = Sections[HD_SECTION_IR];
        require(table<uint32_t>(HD_SECTION_IR_CRC, {0, 1})[0] == crc32(arrayRefFromStringRef(P.IR)),
                "its IR is damaged");
        require(!P.IR.empty() || !P.Source.empty(), "it has neither IR nor source");
        if (P.Header.version != HD_BINARY_VERSION)
            return P;
        P.Header = table<hd_binary_program>(HD_SECTION_PROGRAM, {0, 1})[0];
        uint32_t Count = Sections[HD_SECTION_KERNELS].size() / sizeof(hd_binary_kernel);
        for (const auto &Entry : table<hd_binary_kernel>(HD_SECTION_KERNELS, {0, Count}))
            P.Kernels.push_back(readKernel(Entry));
        return P;
    }

  private:
    void require(bool Holds, const Twine &Otherwise) const {
        if (!Holds)
            failAt(Name, "not a valid Heddle program binary: " + Otherwise, HD_CC_BAD_BINARY);
    }
    template <typename T> T check(Expected<T> Result) const {
        if (!Result)
            require(false, toString(Result.takeError()));
        return std::move(*Result);
    }

    StringRef bytes(StringRef Section, hd_binary_range Range, size_t Size = 1) const {
        StringRef All = Sections.lookup(Section);
        require(uint64_t(Range.first) + Range.count <= All.size() / Size,
                Section + " is too short");
        return All.substr(Range.first * Size, Range.count * Size);
    }
    template <typename T> std::vector<T> table(StringRef Section, hd_binary_range Range) const {
        StringRef Bytes = bytes(Section, Range, sizeof(T));
        std::vector<T> Items(Range.count);
        copy(Bytes, reinterpret_cast<char *>(Items.data()));
        return Items;
    }
    std::string text(uint32_t Offset) const {
        StringRef Rest = Sections.lookup(HD_SECTION_STRINGS).substr(Offset);
        require(Rest.contains('\0'), "a string has no end");
        return Rest.data();
    }

    Kernel readKernel(const hd_binary_kernel &Entry) const {
        Kernel K;
        K.Name = text(Entry.name);
        require(!K.Name.empty(), "a kernel has no name");
        K.Attributes = text(Entry.attributes);
        K.Entry = Entry.entry;
        K.Registers = Entry.registers;
        K.PrivateBytes = Entry.private_bytes;
        K.LocalBytes = Entry.local_bytes;
        K.BlockBytes = Entry.block_bytes;
        copy(Entry.group_size, K.GroupSize.begin());
        K.Code = bytes(HD_SECTION_CODE, Entry.code);
        K.Freedoms = Entry.freedoms;
        if (K.Freedoms & HD_FREE_LANES)
            K.Code.resize(std::min<size_t>(K.Code.size(), Entry.guard));
        K.Data = bytes(HD_SECTION_DATA, Entry.data);
        K.DataAlignment = std::max(K.DataAlignment, DataAlignment);
        K.Literals = table<hd_binary_literal>(HD_SECTION_LITERALS, Entry.literals);
        K.Uniforms = table<hd_binary_uniform>(HD_SECTION_UNIFORMS, Entry.uniforms);
        for (auto [Index, Uniform] : enumerate(K.Uniforms))
            require(hd_is_valid_uniform(&Uniform, Index, Entry.arguments.count),
                    "a uniform is damaged");
        K.Relocations = table<uint32_t>(HD_SECTION_RELOCATIONS, Entry.relocations);
        for (const auto &Fields :
             table<hd_binary_argument>(HD_SECTION_ARGUMENTS, Entry.arguments)) {
            require(Fields.kind <= HD_ARGUMENT_SAMPLER && Fields.access <= HD_ACCESS_READ_WRITE,
                    "an argument's kind is unknown");
            K.Arguments.push_back({text(Fields.name), text(Fields.type_name), Fields});
        }
        for (const auto &Row : table<hd_binary_line>(HD_SECTION_LINES, Entry.lines))
            K.Lines.push_back({Row.pc, text(Row.function), text(Row.file), Row.line, Row.column});
        for (const auto &Stored : table<hd_binary_format>(HD_SECTION_FORMATS, Entry.formats)) {
            PrintFormat &Format = K.Formats.emplace_back();
            if (Stored.text != HD_FORMAT_IN_DATA)
                Format.Text = text(Stored.text);
            Format.Values = table<hd_binary_value>(HD_SECTION_VALUES, Stored.values);
            for (const hd_binary_value &Value : Format.Values)
                require(Value.kind <= HD_VALUE_POINTER, "a printf value's kind is unknown");
        }
        return K;
    }

    StringRef Name;
    StringMap<StringRef> Sections;
    uint32_t DataAlignment = 0;
};

} // namespace

Program heddle::readBinary(StringRef Bytes, StringRef Name) {
    return BinaryReader(Bytes, Name).read();
}
