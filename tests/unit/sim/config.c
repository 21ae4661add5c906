/* Configuration files: what is accepted, and that each refusal names the key and the cure. */
#include <stdlib.h>
#include <string.h>

#include "hw/config.h"
#include "tests/support/capture.h"
#include "tests/support/check.h"

#define ULX3S "hw/configs/ulx3s.ini"
#define ICEBREAKER "hw/configs/icebreaker.ini"

static char folder[] = "/tmp/heddle-config-XXXXXX";
static struct hd_config config;
static char error[1024];

static bool read_named(const char *name, const char *text) {
    char *path = check_format("%s/%s", folder, name);
    write_text_file(path, text);
    error[0] = '\0';
    bool valid = hd_config_read(&config, path, error, sizeof error);
    remove(path);
    free(path);
    return valid;
}

/* Reads a file in which the line that starts with `key` has become `line`. */
static bool read_changed(const char *path, const char *key, const char *line) {
    char *text = read_text_file(path), *needle = check_format("\n%s =", key);
    const char *start = strstr(text, needle);
    REQUIRE(start, "%s has no %s", path, key);
    char *changed =
        check_format("%.*s\n%s%s", (int)(start - text), text, line, strchrnul(start + 1, '\n'));
    bool valid = read_named("changed.ini", changed);
    free(changed);
    free(needle);
    free(text);
    return valid;
}

static void a_board_has_its_name_and_values(void) {
    CHECK(hd_config_read(&config, ULX3S, error, sizeof error));
    CHECK_TEXT(config.name, "ulx3s");
    CHECK_EQ(config.lanes, 16);
    CHECK_EQ(config.memory_bytes, 32 << 20);
}

static void other_editors_files_read_as_clean_ones(void) {
    char *text = check_format("\xef\xbb\xbf; caf\xc3\xa9 %0500d\r\n\r\nLANES=2\r\n  Warps = 08\r\n"
                              "\tgroups = 1 # one\rregisters = 32;no space\r\rfma_units = 0\r\n"
                              "max_group_size = 0x10\r\nlocal_bytes = 4096\r\n   \r\n"
                              "memory_bytes = 131072\r\ncode_bytes = 65536\r\ncache_bytes = 0\r\n"
                              "icache_bytes = 0\r\nprintf_entries = 256\r\nclock_mhz = 24",
                              0);
    CHECK_THAT(read_named("odd.INI", text), "%s", error);
    const struct hd_config expected = {
        "odd", 2, 8, 1, 32, 0, 16, 4096, 131072, 65536, 0, 0, 256, 24, .local_banks = 2};
    CHECK_TEXT(config.name, expected.name);
    CHECK_ARRAY(&config.lanes, &expected.lanes, 15);
    free(text);
}

static void the_group_size_shrinks_to_fit_the_core(void) {
    CHECK_THAT(read_changed(ULX3S, "lanes", "lanes = 8\nscheduler = Round_Robin"), "%s", error);
    CHECK_EQ(config.max_group_size, 256);
    CHECK_EQ(config.local_banks, 8);
    CHECK_EQ(config.scheduler, HD_SCHEDULER_ROUND_ROBIN);
    CHECK(!read_changed(ULX3S, "lanes", "lanes = 8\nlocal_banks = 16"));
    CHECK_CONTAINS(error, "local_banks = 16, but it must be a power of two from 1 to 8");
}

static void a_long_name_is_cut_between_characters(void) {
    char *text = read_text_file(ULX3S);
    CHECK(read_named("fifteen_letters\xc3\xa9.ini", text));
    CHECK_TEXT(config.name, "fifteen_letters");
    free(text);
}

static void large_is_the_ulx3s_with_more_memory(void) {
    struct hd_config large;
    CHECK_THAT(hd_config_read(&large, "hw/configs/large.ini", error, sizeof error), "%s", error);
    CHECK_THAT(read_changed(ULX3S, "memory_bytes", "memory_bytes = 1073741824"), "%s", error);
#define CHECK_KEY(key, KEY) CHECK_EQ(large.key, config.key);
    HD_CONFIG_KEYS(CHECK_KEY)
}

static void bad_values(void) {
    static const struct {
        const char *path, *key, *line, *message;
    } cases[] = {
        {ULX3S, "lanes", "lanes = 12", "lanes = 12, but it must be a power of two from 1 to 32"},
        {ULX3S, "fast_sdram", "cache_ways = 3", "cache_ways = 3, but it must be a power"},
        {ULX3S, "fast_sdram", "replacement = lru", "must be fifo, second_chance or random"},
        {ULX3S, "fast_sdram", "memory_latency = 257", "must be from 0 to 256"},
        {ULX3S, "lanes", "lanes = 0", "lanes = 0, but"},
        {ULX3S, "lanes", "lanes = 64", "lanes = 64, but"},
        {ULX3S, "warps", "warps = 1", "warps = 1, but it must be a power of two from 2 to 32"},
        {ULX3S, "groups", "groups = 32", "groups = 32, but it must be a power of two from 1 to 16"},
        {ICEBREAKER, "groups", "groups = 16", "from 1 to 8"},
        {ULX3S, "registers", "registers = 16", "from 32 to 64"},
        {ULX3S, "fma_units", "fma_units = 4", "from 8 to 16, or 0"},
        {ULX3S, "max_group_size", "max_group_size = 1024", "from 1 to 512"},
        {ULX3S, "dot_product", "dot_product = 2", "dot_product = 2, but it must be 0 or 1"},
        {ULX3S, "lanes", "scheduler = greedy", "must be batch, round_robin or lowest"},
        {ULX3S, "cache_bytes", "cache_bytes = 512",
         "cache_bytes = 512, but it must be a power of two from 1024"},
        {ULX3S, "icache_bytes", "icache_bytes = 0", "when there is a data cache"},
        {ULX3S, "local_bytes", "local_bytes = 32", "from 64 to"},
        {ULX3S, "memory_bytes", "memory_bytes = 2147483648", "to 1073741824"},
        {ULX3S, "printf_entries", "printf_entries = 8192", "from 4 to 4096"},
        {ULX3S, "printf_entries", "printf_entries = 2", "from 4 to 4096"},
        {ULX3S, "code_bytes", "code_bytes = 4096",
         "icache_bytes = 8192, but it must be a power of two from 128 to 4096"},
        {ULX3S, "clock_mhz", "clock_mhz = 101", "from 1 to 100 (the SDRAM"},
        {ICEBREAKER, "clock_mhz", "clock_mhz = 0", "from 1 to 1000"},
        {ICEBREAKER, "icache_bytes", "icache_bytes = 256", "it must be 0 when cache_bytes = 0"},
        {ICEBREAKER, "local_bytes", "local_bytes = 8192", "to 4096 when cache_bytes = 0"},
        {ICEBREAKER, "code_bytes", "code_bytes = 262144", "to 131072"},
        {ULX3S, "lanes", "lanes = -16", ":2: lanes = -16, but it must be a whole number"},
        {ULX3S, "lanes", "lanes = 16k", "whole number"},
        {ULX3S, "lanes", "lanes =", "whole number"},
        {ULX3S, "lanes", "lanes = 4294967312", "below 2^32"},
        {ULX3S, "lanes", "lanes = %s%n", "lanes = %s%n, but"},
        {ULX3S, "lanes", "lanes 16", ":2: expected `key = number`"},
        {ULX3S, "lanes", "lane = 16", ":2: unknown key `lane`; the keys are lanes warps"},
        {ULX3S, "lanes", "warps = 32", ":3: warps is given twice"},
        {ULX3S, "lanes", "[core]", "no sections"},
        {ULX3S, "lanes", "", "the key lanes is missing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (check_case("refuses `%s` in %s", cases[i].line, cases[i].path)) {
            CHECK(!read_changed(cases[i].path, cases[i].key, cases[i].line));
            CHECK_CONTAINS(error, "changed.ini");
            CHECK_CONTAINS(error, cases[i].message);
        }
}

static void check_refused(const char *path, const char *message) {
    CHECK(!hd_config_read(&config, path, error, sizeof error));
    CHECK_CONTAINS(error, message);
}

static void what_is_not_a_configuration_is_refused(void) {
    check_refused("no/such.ini", "no/such.ini: No such file");
    check_refused(folder, "Is a directory");
    check_refused("/dev/zero", "save the file as UTF-8");

    char *long_line = check_format("lanes = %01000d", 1), *long_file = check_format(";%070000d", 0);
    CHECK(!read_named("long.ini", long_line));
    CHECK_CONTAINS(error, ":1: the line is longer than");
    CHECK(!read_named("long.ini", long_file));
    CHECK_CONTAINS(error, "the file is longer than 65536 bytes");
    free(long_line);
    free(long_file);
}

static void identity_words_carry_a_configuration_and_are_checked(void) {
    struct hd_config copy;
    uint32_t words[HD_IDENTITY_WORDS];
    CHECK(hd_config_read(&config, ULX3S, error, sizeof error));
    strcpy(config.name, "sixteen__letters");
    hd_config_to_identity(&config, words);
    CHECK_EQ(words[HD_IDENTITY_WARPS], 32);
    CHECK(hd_config_from_identity(&copy, words, error, sizeof error));
    CHECK_TEXT(copy.name, config.name);
    CHECK_ARRAY(&copy.lanes, &config.lanes, 15);

    const struct {
        int word;
        const char *message;
    } damage[] = {{HD_IDENTITY_LANES, "lanes = 17"},
                  {HD_IDENTITY_VERSIONS, "the same release"},
                  {HD_IDENTITY_MAGIC, "not a Heddle device"}};
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        words[damage[i].word]++;
        CHECK(!hd_config_from_identity(&copy, words, error, sizeof error));
        CHECK_CONTAINS(error, damage[i].message);
    }
}

int main(void) {
    REQUIRE(mkdtemp(folder), "cannot create %s", folder);
    RUN(a_board_has_its_name_and_values);
    RUN(other_editors_files_read_as_clean_ones);
    RUN(the_group_size_shrinks_to_fit_the_core);
    RUN(large_is_the_ulx3s_with_more_memory);
    RUN(a_long_name_is_cut_between_characters);
    bad_values();
    RUN(what_is_not_a_configuration_is_refused);
    RUN(identity_words_carry_a_configuration_and_are_checked);
    rmdir(folder);
    return check_finish();
}
