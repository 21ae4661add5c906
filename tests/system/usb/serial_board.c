/* Runs a program with HEDDLE_DEVICE naming a pseudo-terminal, behind which is the model. It is far
 * faster than an emulated board, and can be given a defect.
 * Arguments: the configuration, the defect, and the program's. */
#include "host/base/files.h"
#include "hw/frame.h"
#include "hw/simulator.h"
#include "tests/support/check.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK_BYTES = 4096, STUCK_ADDRESS = 0x12345, STUCK_BIT = 0x10 };

static const struct hd_simulator *model;
static void *device;
static const char *defect;
static int master;

static bool has(const char *name) {
    return strcmp(defect, name) == 0;
}

/* `heddle selftest` opens the board twice before OpenCL does. */
static void spoil_reply(uint8_t *frame, size_t size) {
    uint8_t *words = frame + HD_REPLY_HEADER_BYTES;
    size_t count = (size - HD_REPLY_HEADER_BYTES) / 4 - !!(*frame & HD_LINK_WITH_OWNER);
    static unsigned openings;
    openings += count == HD_IDENTITY_WORDS;
    if (has("old") && count == HD_IDENTITY_WORDS)
        words[(size_t)4 * HD_IDENTITY_VERSIONS] = 0;
    if (has("miscomputes") && count == HD_LINK_MAX_WORDS && openings > 2)
        words[4] ^= 1;
}

static void pass_replies(const uint8_t *bytes, long size) {
    static struct hd_frame_reader reader;
    for (long i = 0; i < size; i++) {
        size_t length = hd_frame_read(&reader, bytes[i]);
        uint8_t encoded[HD_ENCODED_BYTES(sizeof reader.bytes)];
        if (!length)
            continue;
        spoil_reply(reader.bytes, length);
        REQUIRE(hd_write_all(master, encoded, hd_frame_encode(encoded, reader.bytes, length)),
                "cannot write to the terminal");
    }
}

/* Bytes at another rate than the board's are lost. */
static void pass_requests(int ms) {
    uint8_t bytes[CHUNK_BYTES];
    struct termios settings;
    if (poll(&(struct pollfd){master, POLLIN, 0}, 1, ms) != 1)
        return;
    ssize_t size = read(master, bytes, sizeof bytes);
    REQUIRE(size > 0 && tcgetattr(master, &settings) == 0, "cannot read the terminal");
    if (!has("blank") && cfgetospeed(&settings) == (has("slow") ? B500000 : B3000000))
        model->send(device, bytes, (size_t)size);
}

int main(int argc, char **argv) {
    REQUIRE(argc > 3,
            "usage: serial_board CONFIG sound|blank|old|slow|stuck|miscomputes|leaves ...");
    defect = argv[2];
    char problem[256] = "no model";
    model = dlsym(dlopen("build/lib/heddle/model.so", RTLD_NOW), HD_SIMULATOR_SYMBOL);
    device = model ? model->open(argv[1], (struct hd_simulator_options){0}, problem, sizeof problem)
                   : NULL;
    REQUIRE(device, "%s", problem);

    int slave, status;
    pid_t child;
    REQUIRE(openpty(&master, &slave, NULL, NULL, NULL) == 0, "no pseudo-terminal");
    fcntl(master, F_SETFD, FD_CLOEXEC);
    char *name = check_format("serial:%s", ttyname(slave));
    setenv("HEDDLE_DEVICE", name, 1);
    free(name);
    REQUIRE(posix_spawnp(&child, argv[3], NULL, NULL, argv + 3, environ) == 0, "cannot run it");
    for (long size = 0, total = 0; !waitpid(child, &status, master < 0 ? 0 : WNOHANG);) {
        uint8_t bytes[CHUNK_BYTES];
        pass_requests(size ? 0 : 1);
        size = model->receive(device, bytes, sizeof bytes, 1 << 16);
        pass_replies(bytes, size);
        if (has("stuck"))
            model->memory(device)[STUCK_ADDRESS] |= STUCK_BIT;
        total += size;
        if (has("leaves") && total > CHUNK_BYTES) {
            close(master);
            master = -1;
        }
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}
