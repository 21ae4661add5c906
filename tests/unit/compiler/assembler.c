/* The assembler and the disassembler, against hw/isa.ini and against each other. */
#include <glob.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "heddle_hw.h"
#include "hw/abi/binary.h"
#include "tests/support/capture.h"
#include "tests/support/gpu.h"
#include "tests/unit/compiler/tool.h"

#define FIELD(name, value) ((uint32_t)(value) << HD_FIELD_##name##_LOW)
#define HEADER ".kernel k\nk:\n"

enum { TURNS = 3, NAME = 32 };

/* For each operand, the text and the bits that it has in each turn. */
static const struct operand {
    const char *name, *text[TURNS];
    uint32_t bits[TURNS];
} operands[] = {
    {"rd", {"r1", "r63", "r0"}, {FIELD(RD, 1), FIELD(RD, 63), 0}},
    {"ra", {"r34", "r2", "r63"}, {FIELD(RA, 34), FIELD(RA, 2), FIELD(RA, 63)}},
    {"rc", {"r3", "r44", "r63"}, {FIELD(RC, 3), FIELD(RC, 44), FIELD(RC, 63)}},
    {"b", {"r37", "-32", "c127"}, {FIELD(B, 37), FIELD(B, 0x60), FIELD(B, 0xff)}},
    {"imm14", {"8191", "-8192", "0"}, {FIELD(IMM14, 8191), FIELD(IMM14, -8192), 0}},
    {"imm20",
     {"524287", "-524288", "-9999"},
     {FIELD(IMM20, 524287), FIELD(IMM20, -524288), FIELD(IMM20, -9999)}},
    {"offset",
     {"2047", "-2048", "1029"},
     {FIELD(RC, 31) | FIELD(RD, 63), FIELD(RC, 32), FIELD(RC, 16) | FIELD(RD, 5)}},
};

static struct {
    struct format {
        char name[NAME], syntax[NAME];
        unsigned fn_low;
    } formats[32];
    struct instruction {
        char mnemonic[NAME], format[NAME];
        unsigned opcode, fn;
    } instructions[128];
    size_t format_count, count;
} isa;

static int read_isa(void *unused, const char *section, const char *key, const char *value) {
    (void)unused;
    if (strncmp(section, "format ", 7) == 0 && strcmp(key, "syntax") == 0) {
        struct format *format = &isa.formats[isa.format_count++];
        snprintf(format->name, NAME, "%s", section + 7);
        snprintf(format->syntax, NAME, "%s", value);
    } else if (strncmp(section, "format ", 7) == 0) {
        isa.formats[isa.format_count - 1].fn_low =
            strcmp(value, "rc") == 0 ? HD_FIELD_RC_LOW : HD_FIELD_ATOMIC_FN_LOW;
    } else if (strncmp(section, "instructions", 12) == 0) {
        struct instruction *instruction = &isa.instructions[isa.count++];
        snprintf(instruction->mnemonic, NAME, "%s", key);
        sscanf(value, "%31[a-z_], %u.%u", instruction->format, &instruction->opcode,
               &instruction->fn);
    }
    return isa.format_count < COUNT_OF(isa.formats) && isa.count < COUNT_OF(isa.instructions);
}

/* Prints an instance of the instruction, and returns its encoding. */
static uint32_t print_instruction(FILE *out, const struct instruction *instruction, int turn) {
    const struct format *format = isa.formats;
    while (strcmp(format->name, instruction->format) != 0)
        format++;
    uint32_t word = instruction->opcode | instruction->fn << format->fn_low;
    fprintf(out, "%s%s", instruction->mnemonic, *format->syntax ? " " : "");
    for (const char *at = format->syntax; *at;) {
        const struct operand *operand = operands;
        while (operand < operands + COUNT_OF(operands) &&
               strncmp(at, operand->name, strlen(operand->name)) != 0)
            operand++;
        if (operand == operands + COUNT_OF(operands)) {
            fputc(*at++, out);
            continue;
        }
        fputs(operand->text[turn], out);
        word |= operand->bits[turn];
        at += strlen(operand->name);
    }
    fputc('\n', out);
    return word;
}

static void every_instruction_encodes_and_decodes(void) {
    REQUIRE(ini_parse("hw/isa.ini", read_isa, NULL) == 0 && isa.count, "cannot read hw/isa.ini");
    char *source;
    size_t size;
    uint32_t words[COUNT_OF(isa.instructions) * TURNS];
    FILE *out = open_memstream(&source, &size);
    fputs(HEADER, out);
    for (size_t i = 0; i < isa.count * TURNS; i++)
        words[i] = print_instruction(out, &isa.instructions[i / TURNS], (int)(i % TURNS));
    fclose(out);

    struct outcome binary = HEDDLE_CC(source, "-x", "assembly");
    CHECK_TEXT(binary.log, "");
    CHECK(memmem(binary.output, binary.size, words, isa.count * TURNS * sizeof *words));
    struct outcome listing = heddle_cc(binary.output, binary.size, ARGUMENTS("--disassemble"));
    CHECK_CONTAINS(plain(listing.output), strstr(source, "k:"));
    CHECK_CONTAINS(listing.output, "# 64 registers");
    free(source);
}

static void compiled_kernels_survive_a_round_trip(void) {
    glob_t files;
    REQUIRE(glob("tests/system/kernels/[aps]*.cl", 0, NULL, &files) == 0, "no kernels");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *source = read_text_file(files.gl_pathv[i]);
        struct outcome first = HEDDLE_CC(source, "-I.", "--disassemble");
        CHECK_THAT(first.status == 0, "%s", first.log);
        CHECK_TEXT(HEDDLE_CC(first.output, "-x", "assembly", "--disassemble").output, first.output);
        free(source);
    }
    globfree(&files);
}

static void other_spellings_mean_the_same(void) {
    const char *clean = HEADER "ldw r1, [r2 + 0]\nstw [r2 + -8], r1\nlui r3, -1\nmov r3, c5\n";
    const char *other = "\xef\xbb\xbf# caf\xc3\xa9\r.equ back, 8\r\n\r .KERNEL k\r\n"
                        "k: LDW R1, [r2]\r\n\tstw [r2-back],r1\r\nlui r3, 0xfffff\r\nMov r3, C5";
    CHECK_TEXT(plain(HEDDLE_CC(other, "-x", "assembly", "-S").output),
               plain(HEDDLE_CC(clean, "-x", "assembly", "-S").output));
    CHECK_CONTAINS(HEDDLE_CC(other, "-x", "assembly", "-S").output, "\"<source>\", 8, 1\n    mov");
}

static void data_of_any_width_may_hold_a_later_distance(void) {
    const char *source = HEADER "exit\n.rodata\nfrom: .byte to - from, from - to\n"
                                ".short to - from\n.quad from - to\nto:";
    CHECK_CONTAINS(plain(HEDDLE_CC(source, "-x", "assembly", "-S").output),
                   ".word 0x000cf40c\n.word 0xfffffff4\n.word 0xffffffff\n");
}

static void mistakes_are_explained(void) {
    static const char *const cases[][2] = {
        {HEADER "frob r1", "<source>:3:1: error: unknown instruction 'frob'"},
        {HEADER "add r1, r2, 32", "3:13: error: expected a register, a word of the constant bank"},
        {HEADER "addi r1, r2, 8192", "from -8192 to 8191"},
        {HEADER "add r1, r2", "too few operands"},
        {HEADER "mov r32, 0", "last register is r31"},
        {HEADER "mov r1, c128", "last word is c127"},
        {HEADER "fadd r1, r1, r1", "needs an FPU"},
        {HEADER "jmp nowhere", "'nowhere' is not defined"},
        {HEADER "beq r1, 0, far\n.space 8192\nfar:", "out of range"},
        {HEADER "li r1, table\n.rodata\ntable:", "put it in the bank with .literal"},
        {HEADER ".rodata\ntable: .short table", "4:15: error: an address needs a .word"},
        {HEADER ".byte far - k\n.space 255\nfar:", "does not fit 8 bits"},
        {HEADER ".argument a, global\n.literal c22, 1", "a free word of the bank, c23"},
        {HEADER ".literal c30, 1\n.literal c30, 2", "c30 is given two values"},
        {HEADER ".uniform u1, get, 32, c8", "the next uniform is u0"},
        {HEADER ".uniform u0, frob, 32", "expected one of number, get"},
        {HEADER ".uniform u0, clz, 32, u0", "may use earlier uniforms"},
        {HEADER ".uniform u0, get, 32, c0", "get words from c8 on"},
        {HEADER ".format \"%d\", i33", "expected a type"},
        {HEADER "exit\n" HEADER "exit", "two kernels named 'k'"},
        {HEADER "exit\n.kernel m\nm: oops", "<source>:5:4"},
        {".kernel k\nexit", "no label 'k:'"},
        {"exit", "there is no kernel"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = HEDDLE_CC(cases[i][0], "-x", "assembly", "--board", "icebreaker");
        CHECK_CONTAINS(outcome.log, cases[i][1]);
        CHECK_EQ(outcome.status, HD_CC_FAILURE);
    }
}

/* The example is the manual's own. It is assembled for another board, and so again when built. */
static void the_documented_example_runs(void) {
    char *page = read_text_file("docs/reference/assembly.md"), *example = strstr(page, "```asm\n");
    REQUIRE(example, "docs/reference/assembly.md has no example");
    example += strlen("```asm\n");
    struct outcome binary = heddle_cc(example, strcspn(example, "`"),
                                      ARGUMENTS("-x", "assembly", "--board", "icebreaker"));
    CHECK_TEXT(binary.log, "");

    struct gpu gpu = gpu_open(NULL);
    cl_program program =
        clCreateProgramWithBinary(gpu.context, 1, &gpu.device, &binary.size,
                                  (const unsigned char **)&binary.output, NULL, NULL);
    REQUIRE_CL(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = gpu_kernel(program, "scale");
    uint32_t got[4], expected[] = {20, 30, 50, 70};
    cl_mem buffer = gpu_buffer(&gpu, NULL, sizeof got);
    gpu_set_buffer(kernel, 0, buffer);
    gpu_set_uint(kernel, 1, 10);
    struct capture capture = capture_begin(STDOUT_FILENO);
    gpu_run(&gpu, kernel, (struct range){.global = {4}});
    char *printed = capture_end(capture);
    gpu_read(&gpu, buffer, got, sizeof got);
    CHECK_ARRAY(got, expected, COUNT_OF(got));
    CHECK_TEXT(printed, "the last is 70\n");
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    gpu_close(&gpu);
    free(printed);
    free(page);
}

int main(void) {
    RUN(every_instruction_encodes_and_decodes);
    RUN(compiled_kernels_survive_a_round_trip);
    RUN(other_spellings_mean_the_same);
    RUN(data_of_any_width_may_hold_a_later_distance);
    RUN(mistakes_are_explained);
    RUN(the_documented_example_runs);
    return check_finish();
}
