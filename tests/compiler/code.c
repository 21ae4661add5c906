/* The quality of the generated code. Other suites check what it computes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/compiler/tool.h"
#include "tests/support/capture.h"

#define KERNEL(body)                                                                               \
    "kernel void k(global int *a, global float *f, int n) { int i = get_global_id(0);\n" body "}"

static const char *compiled(const char *source, const char *board) {
    struct outcome outcome = HEDDLE_CC(source, "-S", "--board", board);
    CHECK_THAT(outcome.status == 0, "%s", outcome.log);
    return outcome.output;
}

/* The mnemonics in order, each followed by a space. */
static void check_mnemonics(const char *source, const char *expected) {
    char got[1024] = "";
    for (const char *line = plain(compiled(source, "ulx3s")); *line;
         line = strchr(line, '\n') + 1) {
        int length = (int)strcspn(line, " \n");
        if (line[0] != '.' && line[length - 1] != ':')
            snprintf(got + strlen(got), sizeof got - strlen(got), "%.*s ", length, line);
    }
    CHECK_TEXT(got, expected);
}

static unsigned number_after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    REQUIRE(found, "no %s in %s", label, text);
    return (unsigned)strtoul(found + strlen(label), NULL, 10);
}

static void arguments_and_literals_are_operands(void) {
    check_mnemonics(KERNEL("f[i] = f[i] * 3.14f;"), "lid.x ldx fmul stx exit ");
    check_mnemonics(KERNEL("a[i] = (n - a[i]) ^ 0x12345678;"), "lid.x ldx rsub xor stx exit ");
    check_mnemonics(KERNEL("if (n > i) a[i] += 5000;"), "lid.x bge ldx addi stx exit ");
}

static void compound_instructions_are_used(void) {
    check_mnemonics(KERNEL("a[i] = a[i] * n + i;"), "lid.x ldx mad stx exit ");
    check_mnemonics(KERNEL("a[i] = clamp(a[i], 0, n) << n;"), "lid.x ldx max min shl stx exit ");
    check_mnemonics(KERNEL("a[i] = a[i - 1] + a[i + 1];"), "lid.x add4 ldw ldw add stw exit ");
    check_mnemonics(KERNEL("int x = a[i]; if (x < n) x = 7; a[i] = x;"),
                    "lid.x ldx sge sel stx exit ");
}

static void local_arrays_and_tables_need_no_address(void) {
    check_mnemonics(KERNEL("local int t[64]; t[i] = i; barrier(0); a[i] = t[i ^ 1];"),
                    "lid.x stx bar xor ldx stx exit ");
    check_mnemonics("constant int u[] = {1, 2, 7}, t[] = {5, 9, 2};" KERNEL("a[i] = t[u[i]];"),
                    "lid.x ldx ldx stx exit ");
}

static void components_are_accessed_alone(void) {
    check_mnemonics(KERNEL("((volatile global float4 *)f)->y = 1;"), "mov lui stw exit ");
    check_mnemonics(KERNEL("*a = ((volatile global int8 *)f)->hi.z;"), "mov mov ldw stw exit ");
    const char *code = compiled(KERNEL("volatile global int4 *v = (global int4 *)a;"
                                       "v[0].wzyx = n; v[1].even = v[2].zw; v[3].x++;"),
                                "ulx3s");
    CHECK_EQ(occurrences(plain(code), "\nld"), 3);
    CHECK_EQ(occurrences(plain(code), "\nst"), 7);
}

static void private_arrays_move_to_registers(void) {
    const char *code = compiled(KERNEL("int s[16] = {0}; for (int r = 0; r < n; r++)"
                                       " for (int j = 0; j < 16; j++) s[j] += a[r + j];"
                                       " for (int j = 0; j < 16; j++) f[j * n] = s[j];"),
                                "ulx3s");
    CHECK_EQ(number_after(code, ".private_bytes "), 0);
}

static void frames_of_functions_that_never_meet_overlap(void) {
#define WITH_ARRAY(name)                                                                           \
    "__attribute__((noinline)) int " name "(int i) { volatile int t[25]; t[i] = 1; return t[3]; }"
    const char *code =
        compiled(WITH_ARRAY("p") WITH_ARRAY("q") KERNEL("a[i] = p(i) + q(n);"), "ulx3s");
    CHECK_EQ(number_after(code, ".private_bytes "), 100);
    CHECK_THAT(strstr(code, "\nk:") > strstr(code, "\nq."), "a callee lies above its caller");
}

#define SUMS(count)                                                                                \
    KERNEL("int s[" #count "] = {0}; for (int r = 0; r < n; r++) _Pragma(\"unroll\")"              \
           " for (int j = 0; j < " #count "; j++) s[j] = s[j] * 3 + a[j + r]; _Pragma(\"unroll\")" \
           " for (int j = 0; j < " #count "; j++) a[j] = s[j];")

static void more_registers_are_taken_only_against_spills(void) {
    const char *gemm = "#define NUMBER float\n#define SIDE 16\n"
                       "#include \"tests/bench/kernels/gemm.cl\"\n";
    CHECK(number_after(compiled(gemm, "ulx3s"), "# ") <= 32);
    const char *wide = compiled(SUMS(48), "ulx3s"), *narrow = compiled(SUMS(48), "icebreaker");
    CHECK(number_after(wide, "# ") > 48);
    CHECK_EQ(number_after(wide, ".private_bytes "), 0);
    CHECK_EQ(number_after(narrow, "# "), 32);
    CHECK(number_after(narrow, ".private_bytes ") > 0);
}

/* A label that has been seen is a backward target. */
static void a_loop_has_one_backward_branch(void) {
    const char *code = plain(compiled(KERNEL("while (a[i] > 0) { if (a[i] & 1) { a[i] -= n; f[i]++;"
                                             " continue; } if (f[i] > 9) break; a[i] >>= 1; }"
                                             " a[0] = i;"),
                                      "ulx3s"));
    size_t backward = 0;
    for (const char *use = code; (use = strstr(use, " .L")); use++) {
        char *label = check_format("\n%.*s:", (int)strcspn(use + 1, "\n"), use + 1);
        backward += strstr(code, label) < use;
        free(label);
    }
    CHECK_EQ(backward, 1);
    CHECK_EQ(occurrences(code, "\nexit\n"), 1);
}

static void a_kernel_holds_only_what_it_reaches(void) {
    const char *code = compiled("constant int t[] = {1, 2, 3};"
                                "kernel void big(global float *f) { f[0] = sin(f[t[(int)f[1]]]); }"
                                "kernel void small(global int *a) { a[get_global_id(0)] = 1; }",
                                "icebreaker");
    CHECK_CONTAINS(strstr(code, ".kernel \"small\""), " 4 instructions");
    CHECK(!strstr(strstr(code, ".kernel \"small\""), ".rodata"));
}

static void inlined_code_keeps_its_line(void) {
    const char *code =
        compiled("void put(global int *p) {\n  atomic_inc(p);\n}\n" KERNEL("put(a);"), "ulx3s");
    CHECK_CONTAINS(code, ".source_line \"put\", \"<source>\", 2, 3\n");
}

int main(void) {
    RUN(arguments_and_literals_are_operands);
    RUN(compound_instructions_are_used);
    RUN(local_arrays_and_tables_need_no_address);
    RUN(components_are_accessed_alone);
    RUN(private_arrays_move_to_registers);
    RUN(frames_of_functions_that_never_meet_overlap);
    RUN(more_registers_are_taken_only_against_spills);
    RUN(a_loop_has_one_backward_branch);
    RUN(a_kernel_holds_only_what_it_reaches);
    RUN(inlined_code_keeps_its_line);
    return check_finish();
}
