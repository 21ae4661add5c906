/* What only the log or the assembly shows of a program's meaning. The kernels are in kernels/. */
#include <string.h>

#include "hw/abi/binary.h"
#include "tests/unit/compiler/tool.h"

#define KERNEL(body) "kernel void k(global int *a) { " body " }\n"
#define ALWAYS_UNSET KERNEL("for (int i; i < 4; i++) a[i] = 0;")
#define SOMETIMES_UNSET KERNEL("int x; if (*a) x = 1; *a = x;")

static void unset_variables_are_named(void) {
    CHECK_CONTAINS(HEDDLE_CC(ALWAYS_UNSET, "-S").log, "warning: variable 'i' is uninitialized");
    CHECK_CONTAINS(HEDDLE_CC(SOMETIMES_UNSET, "-S").log, "warning: variable 'x' is used uninit");
    CHECK_CONTAINS(HEDDLE_CC("kernel void first(void) { local int x; }" SOMETIMES_UNSET, "-S").log,
                   "'x' is used uninit");
    CHECK_TEXT(HEDDLE_CC(ALWAYS_UNSET, "-S", "-w").log, "");
    CHECK_TEXT(HEDDLE_CC(SOMETIMES_UNSET, "-S", "-w").log, "");
    CHECK_EQ(HEDDLE_CC(ALWAYS_UNSET, "-S", "-Werror").status, HD_CC_FAILURE);
    CHECK_EQ(HEDDLE_CC(SOMETIMES_UNSET, "-S", "-Werror").status, HD_CC_SUCCESS);
}

static void healthy_code_gets_no_warning(void) {
    static const char *const sources[] = {
        KERNEL("local int x; if (get_local_id(0) == 0) x = *a; barrier(1); a[1] = x;"),
        KERNEL("int2 v; v.x = 1; v.y = 2; vstore2(v, 0, a);"),
        KERNEL("float c, s = sincos((float)*a, &c); *a = s * c;"),
        KERNEL("int x, n = *a; if (n) x = a[1]; a[2] = 0; if (n) a[3] = x;"),
        KERNEL("int x; for (int i = 0; i <= *a; i++) x = a[i]; *a = x;"),
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        CHECK_TEXT(HEDDLE_CC(sources[i], "-S").log, "");
}

static const char *assembly_of(const char *source, const char *option) {
    struct outcome outcome = HEDDLE_CC(source, "-S", option);
    CHECK_THAT(outcome.status == HD_CC_SUCCESS, "%s", outcome.log);
    return plain(outcome.output);
}

static void fast_maths_keeps_what_follows_a_nan(void) {
    const char *code = assembly_of(KERNEL("float zero = 0; if (zero / zero < 1) a[0] = 1;"
                                          "if (1 / zero > 1) a[1] = 2; a[2] = 3;"),
                                   "-cl-fast-relaxed-math");
    CHECK_EQ(occurrences(code, "\nstw"), 2);
    CHECK_EQ(occurrences(code, "trap"), 0);
}

static void an_endless_loop_stays(void) {
    const char *code = assembly_of(KERNEL("int n = *a; while (n & 1) n += 2; *a = 1;"), "-w");
    CHECK(strstr(code, "\nb") != NULL);
}

static void a_null_pointer_is_used_as_written(void) {
    const char *code = assembly_of(KERNEL("int x = 1, *p = 0; if (*a) p = &x; *a = *p;"), "-w");
    CHECK_EQ(occurrences(code, "\nld"), 2);
}

static void an_array_is_not_cleared_for_nothing(void) {
    const char *code = assembly_of(KERNEL("int t[100]; t[a[0]] = 1; *a = t[a[1]];"), "-w");
    CHECK_EQ(occurrences(code, "\nst"), 2);
    CHECK(strstr(code, "\nb") == NULL && strstr(code, "call") == NULL);
}

static const char *object_of(const char *source) {
    struct outcome object = HEDDLE_CC(source, "-c", "-o", "-");
    CHECK_THAT(object.status == HD_CC_SUCCESS, "%s", object.log);
    return file_of(object.output, object.size);
}

static void inline_functions_link(void) {
    static const char *const kinds[] = {"inline", "extern inline", "int f(void); inline",
                                        "inline __attribute__((noinline))",
                                        "inline __attribute__((always_inline))"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *unused = object_of(check_format("%s int f(void) { return 1234; }", kinds[i]));
        struct outcome linked = HEDDLE_CC("int f(void);" KERNEL("*a = f();"), "-S", unused, unused);
        CHECK_THAT(strstr(linked.output, "1234"), "%s: %s", kinds[i], linked.log);
    }
}

/* As when one header is compiled with different macros. */
static void an_object_calls_its_own_inline_function(void) {
    const char *other =
        object_of("inline int f(void) { return 1000; } int g(void) { return f(); }");
    const char *source =
        "inline int f(void) { return 234; } int g(void);" KERNEL("*a = f() + g();");
    CHECK_CONTAINS(HEDDLE_CC(source, "-S", other).output, "1234");
}

int main(void) {
    RUN(unset_variables_are_named);
    RUN(healthy_code_gets_no_warning);
    RUN(fast_maths_keeps_what_follows_a_nan);
    RUN(an_endless_loop_stays);
    RUN(a_null_pointer_is_used_as_written);
    RUN(an_array_is_not_cleared_for_nothing);
    RUN(inline_functions_link);
    RUN(an_object_calls_its_own_inline_function);
    return check_finish();
}
