/* The runner and the checks must be able to fail. With an argument, this is the program that does.
 */
#include "tests/support/capture.h"
#include "tests/support/check.h"

#include <stdlib.h>
#include <string.h>

#define SELF "build/tests/support/runner/verdicts"

static const struct example {
    const char *name, *options, *suite, *expected;
    bool succeeds;
} examples[] = {
    {"cases of all commands add up", "", "echo ok a; echo ok b\necho ok c\necho ok d",
     "\n4 passed, 0 failed\n", true},
    {"comments, CRLF and a byte-order mark are ignored", "",
     "\xef\xbb\xbf# note\r\n\r\n  echo ok a\r\n", "\n1 passed, 0 failed\n", true},
    {"a filter picks commands", "-k wanted", "echo ok wanted\nfalse", "\n1 passed, 0 failed\n",
     true},
    {"a failed case counts whatever the status", "", "echo ok a; echo FAIL b: why",
     "echo ok a; echo FAIL b: why\n1 passed, 1 failed\n", false},
    {"a bad status is a failure", "", "echo ok a; exit 3", "ended with status 3", false},
    {"a crash is a failure", "", "echo ok a; kill -KILL $$", "killed by signal 9", false},
    {"silence is a failure", "", "true", "printed no cases", false},
    {"an empty suite is a failure", "", "", "0 passed, 0 failed\n", false},
    {"a hang is a failure", "-t 1", "echo ok a; sleep 1000", "ran out of time", false},
    {"the user's settings do not reach a test", "",
     "test -z \"$HEDDLE_CHECK\" && test \"$HEDDLE_CACHE_DIR\" != mine && echo ok clean",
     "\n1 passed, 0 failed\n", true},
    {"each kind of check can fail", "", SELF " fail", "\n0 passed, 7 failed\n", false},
};

static int fail_in_every_way(void) {
    const int got[] = {1, 2, 3}, expected[] = {1, 2, 4};
    check_case("condition");
    CHECK(got[0] == 2);
    check_case("numbers");
    CHECK_EQ(1LL << 32, 0);
    check_case("arrays");
    CHECK_ARRAY(got, expected, COUNT_OF(got));
    check_case("texts");
    CHECK_TEXT("line", "line\n");
    check_case("parts");
    CHECK_CONTAINS("whole", "part");
    check_case("no check");
    check_case("requirement");
    REQUIRE(false, "it is needed");
    return EXIT_SUCCESS;
}

static void check_example(const struct example *example, const char *path) {
    char *command =
        check_format("HEDDLE_CHECK=1 HEDDLE_CACHE_DIR=mine build/tests/support/runner/run %s %s",
                     example->options, path);
    write_text_file(path, example->suite);
    struct capture capture = capture_begin(STDOUT_FILENO);
    int status = system(command);
    char *output = capture_end(capture);
    CHECK_CONTAINS(output, example->expected);
    CHECK_EQ(status == 0, example->succeeds);
    free(output);
    free(command);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "fail") == 0)
        return fail_in_every_way();
    char path[] = "build/tests/support/runner/suite-XXXXXX";
    int file = mkstemp(path);
    REQUIRE(file >= 0, "cannot create %s", path);
    close(file);
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        if (check_case("%s", examples[i].name))
            check_example(&examples[i], path);
    unlink(path);
    return check_finish();
}
