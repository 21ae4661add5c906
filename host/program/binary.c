#include "host/program/binary.h"

#include "host/base/numbers.h"
#include "host/base/text.h"
#include "hw/abi/check.h"

#include <gelf.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static Elf_Scn *section_named(Elf *elf, const char *wanted) {
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && strcmp(name, wanted) == 0)
            return section;
    }
    return NULL;
}

static const Elf_Data *find_section(Elf *elf, const char *name) {
    const Elf_Data *data = elf_rawdata(section_named(elf, name), NULL);
    return data && (data->d_buf || !data->d_size) ? data : NULL;
}

static void *copy_table(Elf *elf, const char *name, size_t element_size, size_t *count,
                        struct hd_error *error) {
    const Elf_Data *data = find_section(elf, name);
    struct hd_bytes copy = {0};
    if (!data || data->d_size % element_size)
        hd_error_format(error, "section %s is missing or damaged", name);
    else if (!hd_copy_bytes(&copy, data->d_buf, data->d_size))
        (void)HD_NO_MEMORY(error);
    *count = copy.size / element_size;
    return copy.data;
}

static bool read_sections(struct hd_binary *binary, Elf *elf, struct hd_error *error) {
    const Elf32_Ehdr *header = elf ? elf32_getehdr(elf) : NULL;
    if (!header || header->e_machine != HD_ELF_MACHINE)
        return HD_ERROR(error, "it is not an ELF file for Heddle");
    const Elf_Data *program = find_section(elf, HD_SECTION_PROGRAM);
    if (!program || program->d_size < offsetof(struct hd_binary_program, isa_version))
        return HD_ERROR(error, "section %s is missing or damaged", HD_SECTION_PROGRAM);
    memcpy(&binary->program, program->d_buf, hd_min(program->d_size, sizeof binary->program));
    if (binary->program.kind < HD_BINARY_OBJECT || binary->program.kind > HD_BINARY_EXECUTABLE)
        return HD_ERROR(error, "its kind, %u, is unknown", binary->program.kind);
    if (binary->program.version != HD_BINARY_VERSION)
        return true;
    const Elf32_Shdr *data = elf32_getshdr(section_named(elf, HD_SECTION_DATA));
    binary->data_alignment = hd_max(data ? data->sh_addralign : 0, HD_DATA_ALIGNMENT);
    if (!hd_is_power_of_two(binary->data_alignment))
        return HD_ERROR(error, "section %s is missing or damaged", HD_SECTION_DATA);
    const Elf32_Shdr *code = elf32_getshdr(section_named(elf, HD_SECTION_CODE));
    binary->code_offset = code ? code->sh_offset : 0;
#define COPY_TABLE(type, name, section)                                                            \
    (binary->name = copy_table(elf, section, sizeof(type), &binary->name##_count, error)) &&
    return HD_BINARY_TABLES(COPY_TABLE) true;
}

static bool in_table(struct hd_binary_range range, size_t count) {
    return hd_within(range.first, range.count, count);
}

static bool valid_argument(const struct hd_binary_argument *argument,
                           const struct hd_binary_kernel *kernel) {
    bool in_bank = argument->place == HD_PLACE_BANK;
    return argument->kind <= HD_ARGUMENT_SAMPLER && argument->place <= HD_PLACE_BLOCK &&
           argument->access <= HD_ACCESS_READ_WRITE && argument->offset % 4 == 0 &&
           (argument->kind == HD_ARGUMENT_VALUE || argument->size == 4) &&
           (argument->kind != HD_ARGUMENT_LOCAL || hd_is_power_of_two(argument->alignment)) &&
           (!in_bank || argument->offset >= 4 * HD_BANK_FIRST_FREE) &&
           hd_within(argument->offset, argument->size,
                     in_bank ? 4 * HD_BANK_WORDS : kernel->block_bytes);
}

static bool valid_freedoms(const struct hd_binary_kernel *kernel) {
    return kernel->freedoms <= HD_FREE_ALL &&
           (!(kernel->freedoms & HD_FREE_LANES) ||
            (kernel->guard % 4 == 0 &&
             hd_within(kernel->guard, 3 * 4 * HD_GUARD_TEST_WORDS, kernel->code.count)));
}

static bool valid_kernel(const struct hd_binary *binary, const struct hd_binary_kernel *kernel) {
#define IN_TABLE(name) in_table(kernel->name, binary->name##_count)
    bool valid = IN_TABLE(code) && IN_TABLE(data) && IN_TABLE(arguments) && IN_TABLE(literals) &&
                 IN_TABLE(relocations) && IN_TABLE(lines) && IN_TABLE(formats) &&
                 IN_TABLE(uniforms) && kernel->entry < kernel->code.count &&
                 kernel->entry % 4 == 0 && kernel->private_bytes % 4 == 0 &&
                 kernel->registers <= binary->program.registers &&
                 !kernel->group_size[0] == !kernel->group_size[1] &&
                 !kernel->group_size[0] == !kernel->group_size[2];
    for (uint32_t i = 0; valid && i < kernel->arguments.count; i++)
        valid = valid_argument(&binary->arguments[kernel->arguments.first + i], kernel);
    for (uint32_t i = 0; valid && i < kernel->literals.count; i++) {
        uint32_t word = binary->literals[kernel->literals.first + i].word;
        valid = word >= HD_BANK_FIRST_FREE && word < HD_BANK_WORDS;
    }
    for (uint32_t i = 0; valid && i < kernel->uniforms.count; i++)
        valid = hd_is_valid_uniform(&binary->uniforms[kernel->uniforms.first + i], i,
                                    kernel->arguments.count);
    for (uint32_t i = 0; valid && i < kernel->relocations.count; i++)
        valid =
            hd_within(binary->relocations[kernel->relocations.first + i], 4, kernel->data.count);
    return valid;
}

static bool valid_checks(const struct hd_binary *binary) {
    bool valid = binary->checks_count == (hd_binary_is_checked(binary) ? binary->kernels_count : 0);
    for (size_t i = 0; valid && i < binary->checks_count; i++) {
        const struct hd_binary_kernel *kernel = &binary->kernels[i];
        valid = in_table(binary->checks[i].labels, binary->labels_count) &&
                binary->checks[i].granule <= sizeof(uint32_t) &&
                kernel->private_bytes >= sizeof(struct hd_check_state) &&
                kernel->block_bytes >=
                    sizeof(struct hd_check_header) +
                        (uint64_t)kernel->arguments.count * sizeof(struct hd_check_object);
    }
    for (size_t i = 0; valid && i < binary->labels_count; i++)
        valid = binary->labels[i].kind <= HD_LABEL_CONSTANT;
    return valid;
}

static bool validate_tables(struct hd_binary *binary, struct hd_error *error) {
    /* Such a binary is recompiled before it runs, and these tables mean something else in it. */
    if (binary->program.flags & HD_PROGRAM_OTHER_CHECKS)
        binary->checks_count = binary->labels_count = 0;
    else if (!valid_checks(binary))
        return HD_ERROR(error, "the tables of its checks are damaged");
    for (size_t i = 0; i < binary->kernels_count; i++)
        if (!valid_kernel(binary, &binary->kernels[i]) || !valid_freedoms(&binary->kernels[i]))
            return HD_ERROR(error, "the tables of kernel %zu are damaged", i);
    for (size_t i = 0; i < binary->formats_count; i++)
        if (!in_table(binary->formats[i].values, binary->values_count))
            return HD_ERROR(error, "printf format %zu is damaged", i);
    for (size_t i = 0; i < binary->values_count; i++) {
        const struct hd_binary_value *value = &binary->values[i];
        if (!hd_is_power_of_two(value->element_bytes) || value->element_bytes > 8 ||
            !value->elements)
            return HD_ERROR(error, "printf value %zu is damaged", i);
    }
    return true;
}

/* Debian builds libelf without its own locks. */
static pthread_mutex_t libelf_lock = PTHREAD_MUTEX_INITIALIZER;

bool hd_binary_debug_file(const struct hd_binary *binary, const struct hd_binary_kernel *kernel,
                          struct hd_bytes *file) {
    char *name = hd_format(HD_SECTION_DEBUG_PREFIX "%s", hd_binary_string(binary, kernel->name));
    pthread_mutex_lock(&libelf_lock);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)binary->file.data, binary->file.size);
    const Elf_Data *data = elf && name ? find_section(elf, name) : NULL;
    bool found = data && hd_copy_bytes(file, data->d_buf, data->d_size);
    elf_end(elf);
    pthread_mutex_unlock(&libelf_lock);
    free(name);
    return found;
}

static bool read_file(struct hd_binary *binary, struct hd_error *error) {
    pthread_mutex_lock(&libelf_lock);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)binary->file.data, binary->file.size);
    bool read = read_sections(binary, elf, error);
    elf_end(elf);
    pthread_mutex_unlock(&libelf_lock);
    return read && validate_tables(binary, error);
}

struct hd_binary *hd_binary_parse(const void *bytes, size_t size, struct hd_error *error) {
    struct hd_binary *binary = calloc(1, sizeof *binary);
    if (size > HD_MAX_FILE_BYTES) {
        hd_error_format(error, "it has %zu bytes, and the limit is %d", size, HD_MAX_FILE_BYTES);
    } else if (!binary || !hd_copy_bytes(&binary->file, bytes, size)) {
        (void)HD_NO_MEMORY(error);
    } else if (read_file(binary, error)) {
        binary->holds = 1;
        binary->hash = XXH3_64bits(bytes, size);
        return binary;
    }
    hd_binary_drop(binary);
    return NULL;
}

void hd_binary_hold(const struct hd_binary *binary) {
    atomic_fetch_add(&((struct hd_binary *)binary)->holds, 1);
}

void hd_binary_drop(const struct hd_binary *binary) {
    if (!binary || atomic_fetch_sub(&((struct hd_binary *)binary)->holds, 1) > 1)
        return;
#define FREE_TABLE(type, name, section) free(binary->name);
    HD_BINARY_TABLES(FREE_TABLE)
    hd_binary_drop(binary->looping);
    free(binary->file.data);
    free((void *)binary);
}

bool hd_binary_runs_on(const struct hd_binary *binary, const struct hd_config *config) {
    const struct hd_binary_program *program = &binary->program;
    uint32_t sizes = program->flags & ~(HD_PROGRAM_CHECKED | HD_PROGRAM_NON_UNIFORM);
    return program->version == HD_BINARY_VERSION && program->kind == HD_BINARY_EXECUTABLE &&
           program->isa_version == HD_ISA_VERSION && program->registers == config->registers &&
           program->features == (hd_features(config) & HD_COMPILED_FEATURES) &&
           (!sizes || sizes == HD_PROGRAM_SIZED_FOR(config->lanes, config->max_group_size));
}

const char *hd_binary_string(const struct hd_binary *binary, uint32_t offset) {
    return offset < binary->strings_count ? binary->strings + offset : "";
}

const struct hd_binary_kernel *hd_binary_find_kernel(const struct hd_binary *binary,
                                                     const char *name) {
    for (size_t i = 0; i < binary->kernels_count; i++)
        if (strcmp(hd_binary_string(binary, binary->kernels[i].name), name) == 0)
            return &binary->kernels[i];
    return NULL;
}
