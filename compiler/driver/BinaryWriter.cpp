// Writes a program binary: see docs/reference/binary-format.md.
#include "compiler/driver/Driver.h"
#include "hw/abi/encode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>

using namespace llvm;
using namespace heddle;

static_assert(endianness::native == endianness::little, "tables are written as they are in memory");

namespace {

template <typename T> hd_binary_range append(std::string &Section, ArrayRef<T> Items) {
    hd_binary_range Range = {uint32_t(Section.size() / sizeof(T)), uint32_t(Items.size())};
    Section.append(reinterpret_cast<const char *>(Items.data()), Items.size() * sizeof(T));
    return Range;
}

/// The code that follows the kernel's own, and ends each lane that lies outside the range.
std::vector<uint32_t> guardOf(const Kernel &K) {
    auto ReadId = [](int32_t Instruction, unsigned Dimension) {
        return hd_encode(Instruction, 0, 0, hd_bank_operand(HD_BANK_GROUP_BASE + Dimension));
    };
    auto Test = [](int32_t Branch, unsigned Dimension, int Distance) {
        return hd_encode_branch(Branch, 0, hd_bank_operand(HD_BANK_GLOBAL_SIZE + Dimension),
                                Distance);
    };
    constexpr int LastTest = 3 * HD_GUARD_TEST_WORDS - 1;
    int ToEntry = (int(K.Entry) - int(K.Code.size())) / int(WordBytes) - LastTest;
    bool IsNear = isIntN(HD_FIELD_RC_BITS + HD_FIELD_RD_BITS, ToEntry);
    int Exit = LastTest + (IsNear ? 1 : 2);
    std::vector<uint32_t> Guard = {ReadId(HD_ENCODED_LID_Z, 2), Test(HD_ENCODED_BGEU, 2, Exit - 1),
                                   ReadId(HD_ENCODED_LID_Y, 1), Test(HD_ENCODED_BGEU, 1, Exit - 3),
                                   ReadId(HD_ENCODED_LID_X, 0)};
    if (IsNear)
        Guard.push_back(Test(HD_ENCODED_BLTU, 0, ToEntry));
    else
        Guard.insert(Guard.end(), {Test(HD_ENCODED_BGEU, 0, Exit - LastTest),
                                   HD_ENCODED_JMP | HD_PLACE(uint32_t(ToEntry - 1), IMM20)});
    Guard.push_back(HD_ENCODED_EXIT);
    return Guard;
}

class StringTable {
  public:
    uint32_t operator()(StringRef Text) {
        auto [Entry, IsNew] = Offsets.try_emplace(Text, Bytes.size());
        if (IsNew)
            Bytes.append(Text.data(), Text.size()).push_back('\0');
        return Entry->second;
    }
    std::string Bytes = std::string(1, '\0');

  private:
    StringMap<uint32_t> Offsets = {{"", 0}};
};

struct Tables {
    StringTable Strings;
    std::string Code, Data, Kernels, Arguments, Literals, Relocations, Lines, Formats, Values;
    std::string Uniforms, Checks, Labels;

    template <typename From, typename Convert>
    static hd_binary_range appendEach(std::string &Section, const std::vector<From> &Items,
                                      Convert Entry) {
        std::vector<decltype(Entry(Items[0]))> Entries;
        transform(Items, std::back_inserter(Entries), Entry);
        return append(Section, ArrayRef(Entries));
    }

    void add(const Kernel &K) {
        hd_binary_kernel Entry{};
        Entry.name = Strings(K.Name);
        Entry.attributes = Strings(K.Attributes);
        Entry.entry = K.Entry;
        Entry.registers = K.Registers;
        Entry.private_bytes = K.PrivateBytes;
        Entry.local_bytes = K.LocalBytes;
        Entry.block_bytes = K.BlockBytes;
        copy(K.GroupSize, Entry.group_size);
        Entry.code = append(Code, ArrayRef(K.Code.data(), K.Code.size()));
        Entry.freedoms = K.Freedoms;
        if (K.Freedoms & HD_FREE_LANES) {
            Entry.guard = K.Code.size();
            Entry.code.count += append(Code, ArrayRef(guardOf(K))).count * WordBytes;
        }
        Entry.data = append(Data, ArrayRef(K.Data.data(), K.Data.size()));
        Entry.literals = append(Literals, ArrayRef(K.Literals));
        Entry.uniforms = append(Uniforms, ArrayRef(K.Uniforms));
        Entry.relocations = append(Relocations, ArrayRef(K.Relocations));
        Entry.arguments = appendEach(Arguments, K.Arguments, [&](const KernelArgument &Argument) {
            hd_binary_argument Fields = Argument.Fields;
            Fields.name = Strings(Argument.Name);
            Fields.type_name = Strings(Argument.TypeName);
            return Fields;
        });
        Entry.lines = appendEach(Lines, K.Lines, [&](const SourceLine &Row) {
            return hd_binary_line{Row.PC, Strings(Row.Function), Strings(Row.File), Row.Line,
                                  Row.Column};
        });
        Entry.formats = appendEach(Formats, K.Formats, [&](const PrintFormat &Format) {
            return hd_binary_format{Format.Text ? Strings(*Format.Text) : HD_FORMAT_IN_DATA,
                                    append(Values, ArrayRef(Format.Values))};
        });
        append(Kernels, ArrayRef(Entry));
        if (K.Checks)
            add(*K.Checks);
    }

    void add(const KernelChecks &Own) {
        hd_binary_range Range = appendEach(Labels, Own.Labels, [&](const CheckLabel &Label) {
            hd_binary_label Fields = Label.Fields;
            Fields.name = Strings(Label.Name);
            return Fields;
        });
        append<hd_binary_checks>(Checks, hd_binary_checks{Own.Granule, Range});
    }
};

using Section = std::pair<std::string, StringRef>;

std::string writeELF(ArrayRef<Section> Sections, uint32_t DataAlignment) {
    std::string File(sizeof(ELF::Elf32_Ehdr), '\0');
    std::vector<ELF::Elf32_Shdr> Headers(1);
    auto Add = [&](uint32_t Name, uint32_t Type, StringRef Bytes) {
        Headers.push_back(
            {Name, Type, 0, 0, uint32_t(File.size()), uint32_t(Bytes.size()), 0, 0, WordBytes, 0});
        File += Bytes;
        File.resize(alignTo(File.size(), WordBytes));
    };
    StringTable Names;
    for (const auto &[Name, Bytes] : Sections) {
        Add(Names(Name), ELF::SHT_PROGBITS, Bytes);
        if (Name == HD_SECTION_DATA && DataAlignment > HD_DATA_ALIGNMENT)
            Headers.back().sh_addralign = DataAlignment;
    }
    uint32_t OwnName = Names(".shstrtab");
    Add(OwnName, ELF::SHT_STRTAB, Names.Bytes);

    ELF::Elf32_Ehdr Header{};
    copy(StringRef(ELF::ElfMagic), Header.e_ident);
    Header.e_ident[ELF::EI_CLASS] = ELF::ELFCLASS32;
    Header.e_ident[ELF::EI_DATA] = ELF::ELFDATA2LSB;
    Header.e_version = Header.e_ident[ELF::EI_VERSION] = ELF::EV_CURRENT;
    Header.e_type = ELF::ET_EXEC;
    Header.e_machine = HD_ELF_MACHINE;
    Header.e_ehsize = sizeof Header;
    Header.e_shoff = File.size();
    Header.e_shentsize = sizeof Headers[0];
    Header.e_shnum = Headers.size();
    Header.e_shstrndx = Headers.size() - 1;
    std::memcpy(File.data(), &Header, sizeof Header);
    append(File, ArrayRef(Headers));
    return File;
}

} // namespace

std::string heddle::writeBinary(const Program &P) {
    Tables T;
    uint32_t DataAlignment = 0;
    for (const Kernel &K : P.Kernels) {
        T.add(K);
        DataAlignment = std::max(DataAlignment, K.DataAlignment);
    }
    std::string Header, Checksum;
    append(Header, ArrayRef(P.Header));
    append<uint32_t>(Checksum, crc32(arrayRefFromStringRef(P.IR)));
    std::vector<Section> Sections = {{HD_SECTION_PROGRAM, Header},
                                     {HD_SECTION_SOURCE, P.Source},
                                     {HD_SECTION_OPTIONS, P.Options},
                                     {HD_SECTION_IR, P.IR},
                                     {HD_SECTION_IR_CRC, Checksum},
                                     {HD_SECTION_CODE, T.Code},
                                     {HD_SECTION_DATA, T.Data},
                                     {HD_SECTION_STRINGS, T.Strings.Bytes},
                                     {HD_SECTION_KERNELS, T.Kernels},
                                     {HD_SECTION_ARGUMENTS, T.Arguments},
                                     {HD_SECTION_LITERALS, T.Literals},
                                     {HD_SECTION_UNIFORMS, T.Uniforms},
                                     {HD_SECTION_RELOCATIONS, T.Relocations},
                                     {HD_SECTION_LINES, T.Lines},
                                     {HD_SECTION_FORMATS, T.Formats},
                                     {HD_SECTION_VALUES, T.Values},
                                     {HD_SECTION_CHECKS, T.Checks},
                                     {HD_SECTION_LABELS, T.Labels}};
    for (const Kernel &K : P.Kernels)
        if (!K.Dwarf.empty())
            Sections.emplace_back(HD_SECTION_DEBUG_PREFIX + K.Name, K.Dwarf);
    return writeELF(Sections, DataAlignment);
}
