/* The host's formatting of printf: from kernels, and from records that no compiler would write. */
#include "host/driver/printf/printf.h"

#include "tests/support/rng.h"
#include "tests/unit/host/fixture.h"

static const struct {
    const char *format, *arguments, *expected;
} calls[] = {
    {"%d %i %u %o %x %X %%", "-7, 8, -1, 8, 255, 255", "-7 8 4294967295 10 ff FF %"},
    {"[%5d][%-5d][%05d][%+d][% d][%.3d]", "1, 2, -3, 4, 5, 6",
     "[    1][2    ][-0003][+4][ 5][006]"},
    {"%#x %#o [%.0d] %#010x", "171, 8, 0, 171", "0xab 010 [] 0x000000ab"},
    {"%hhd %hhu %hd %hx", "200, -1, 40000, -1", "-56 255 -25536 ffff"},
    {"%d %d %u", "(char)-1, (short)-2, (uchar)200", "-1 -2 200"},
    {"%ld %lu %lx", "LONG_MIN, ULONG_MAX, 0x123456789abUL",
     "-9223372036854775808 18446744073709551615 123456789ab"},
    {"%f %.0f %#.0f %8.2f %-7.1f|", "1.5f, 2.5f, 3.0f, -0.126f, 9.75f",
     "1.500000 2 3.    -0.13 9.8    |"},
    {"%e %.2E %g %G %a", "1234.5f, 0.001f, 1e10f, 1e-10f, 0.75f",
     "1.234500e+03 1.00E-03 1e+10 1E-10 0x1.8p-1"},
    {"%f %F %e", "INFINITY, -INFINITY, NAN", "inf -INF nan"},
    {"%c|%3c|%-3c|", "'a', 'b', 'c'", "a|  b|c  |"},
    {"%s|%5s|%-5s|%.2s|%s", "\"a\", \"b\", \"c\", \"def\", \"%n\"", "a|    b|c    |de|%n"},
    {"%v2d %v3hlu", "(int2)(-1, 2), (uint3)(3, 4, 5)", "-1,2 3,4,5"},
    {"%#v4hhx %v2hd", "(uchar4)(0xfa, 0xfb, 0xfc, 0xfd), (short2)(-1, 1)",
     "0xfa,0xfb,0xfc,0xfd -1,1"},
    {"%5.1v2hlf %v2ld", "(float2)(1, -2), (long2)(-1, 1L << 40)", "  1.0, -2.0 -1,1099511627776"},
    {"%v16hhd", "(char16)(-1)", "-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1,-1"},
    {"%.17g %v2lg %a", "(double)0.1, (double2)(1e300, -2), 0x1p-149f",
     "0.10000000000000001 1e+300,-2 0x1p-149"},
    {"%p", "(global int *)0x1234", "0x1234"},
    {"%*d|%-*d|%.*f", "3, 1, 3, 2, 1, 0.25f", "  1|2  |0.2"},
    {"%s %n %d %d", "12345, 6", "(not a string) %n 6 %d"},
    {"%999999999999d %v5d %v4d", "(int2)(1)", "%999999999999d %v5d %v4d"},
};

static char *output_of(const char *source, size_t items) {
    cl_kernel kernel = build_kernel(source, "-w");
    struct capture capture = capture_begin(STDOUT_FILENO);
    cl_int status = gpu_try_run(&gpu, kernel, (struct range){.global = {items}}, NULL);
    /* Taken before this program flushes anything. */
    off_t flushed = lseek(STDOUT_FILENO, 0, SEEK_END);
    char *text = capture_end(capture);
    CHECK_EQ(status, CL_SUCCESS);
    CHECK_EQ(flushed, strlen(text));
    return text;
}

static void every_conversion_is_formatted(void) {
    char source[8192], *end = stpcpy(source, "kernel void k(void) {\n");
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        end += sprintf(end, "printf(\"%s\\n\", %s);\n", calls[i].format, calls[i].arguments);
    stpcpy(end, "}");
    char *text = output_of(source, 1), *rest = text;
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        CHECK_TEXT(rest ? strsep(&rest, "\n") : "", calls[i].expected);
    free(text);
}

static void a_format_may_be_chosen_at_run_time(void) {
    char *text = output_of("kernel void k(void) {\n"
                           "    for (volatile int i = 0; i < 2; i++)\n"
                           "        printf(i ? \"<%d>\" : \"[%d]\", i);\n"
                           "}",
                           1);
    CHECK_TEXT(text, "[0]<1>");
    free(text);
}

static void a_flood_arrives_whole_and_in_each_items_order(void) {
    enum { ITEMS = 512, LINES = 100 };
    char *text =
        output_of("kernel void k(void) {\n"
                  "    int id = get_global_id(0);\n"
                  "    for (int i = 0; i < 100; i++) printf(\"%d %d %d\\n\", id, i, id ^ i);\n"
                  "}",
                  ITEMS);
    unsigned next[ITEMS] = {0}, count = 0;
    for (char *rest = text, *row; (row = strsep(&rest, "\n")) && rest; count++) {
        unsigned id = strtoul(row, NULL, 10) % ITEMS;
        char expected[32];
        snprintf(expected, sizeof expected, "%u %u %u", id, next[id], id ^ next[id]);
        next[id]++;
        CHECK_TEXT(row, expected);
    }
    CHECK_EQ(count, ITEMS * LINES);
    free(text);
}

/* Whatever the format and the words, the text after the format's end is never read or written. */
static void random_records_are_harmless(void) {
    static const char alphabet[] = "%%%%%%-+ #0123468.*vvhhlldiuxfgacsspn$";
    char text[24];
    uint8_t data[] = "string\0unterminated";
    struct hd_binary_value values[4];
    struct hd_binary_format format = {0, {0, COUNT_OF(values)}};
    struct hd_binary binary = {.strings = text,
                               .strings_count = sizeof text,
                               .data = data,
                               .formats = &format,
                               .values = values};
    struct hd_binary_kernel kernel = {.data = {0, sizeof data - 3}, .formats = {0, 1}};
    struct hd_printer printer = {.binary = &binary, .kernel = &kernel};
    struct rng rng = {4};
    for (int round = 0; round < 50000; round++) {
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = alphabet[rng_below(&rng, sizeof alphabet - 1)];
        text[rng_below(&rng, sizeof text)] = '\0';
        memset(text + strlen(text) + 1, '!', sizeof text - strlen(text) - 1);
        for (size_t i = 0; i < COUNT_OF(values); i++)
            values[i] = (struct hd_binary_value){rng_below(&rng, 3), 1u << rng_below(&rng, 4),
                                                 1 + rng_below(&rng, 4)};
        uint32_t words[16] = {0};
        for (size_t i = 1; i < COUNT_OF(words); i++)
            words[i] = rng_below(&rng, 32);
        char *output;
        size_t size;
        FILE *out = open_memstream(&output, &size);
        hd_format_record(&printer, words, rng_below(&rng, COUNT_OF(words)), out);
        fclose(out);
        CHECK_THAT(!memchr(output, '!', size) && !memmem(output, size, "unterm", 6), "%s gave %s",
                   text, output);
        free(output);
    }
}

int main(void) {
    gpu = gpu_open(NULL);
    RUN(every_conversion_is_formatted);
    RUN(a_format_may_be_chosen_at_run_time);
    RUN(a_flood_arrives_whole_and_in_each_items_order);
    RUN(random_records_are_harmless);
    return check_finish();
}
