#include "host/tools/cli/loader.h"

#include "host/base/files.h"
#include "host/base/text.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOADER "openFPGALoader"

static bool spawn(const char *const *arguments, int log, bool shows_progress, int *status,
                  struct hd_error *error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
    if (!shows_progress)
        posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
    fflush(stdout);
    pid_t child;
    int problem = posix_spawnp(&child, LOADER, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (problem == ENOENT)
        return HD_ERROR(error, LOADER " is not on the PATH, and `heddle flash` needs it\n"
                                      "  Install the package openfpgaloader.");
    if (!problem && waitpid(child, status, 0) < 0)
        problem = errno;
    return !problem || HD_ERROR(error, "cannot run " LOADER ": %s", strerror(problem));
}

/* Returns what the loader said apart from its progress, which the caller frees. On an iCE40 it
 * exits with 0 after most failures, so its words count too. */
static char *run_loader(const char *const *arguments, bool shows_progress, struct hd_error *error) {
    int log = memfd_create(LOADER, MFD_CLOEXEC), status = 0;
    struct hd_bytes text = {0};
    bool ran =
        log < 0 ? HD_NO_MEMORY(error) : spawn(arguments, log, shows_progress, &status, error);
    if (ran && !hd_read_all(log, &text))
        ran = HD_NO_MEMORY(error);
    if (log >= 0)
        close(log);
    char *said = (char *)text.data;
    if (ran && !status && !strcasestr(said, "fail") && !strstr(said, "Error"))
        return said;
    if (ran) {
        fputs(said, stderr);
        hd_error_format(error, LOADER " failed; plug the board in again, or try another cable");
    }
    free(said);
    return NULL;
}

/* The long form of this option changes its case after 1.1. */
bool hd_find_loader(struct hd_error *error) {
    char *said = run_loader((const char *[]){LOADER, "-V", NULL}, false, error);
    bool found = said;
    free(said);
    return found;
}

/* Many cables share a board's USB IDs, and the loader would take the first. */
static char *run_on(const struct hd_usb_device *device, const char *const options[5],
                    bool shows_progress, struct hd_error *error) {
    char address[sizeof "255:255"];
    snprintf(address, sizeof address, "%u:%u", device->bus, device->address);
    return run_loader((const char *[]){LOADER, "--board", device->board->loader_name,
                                       "--busdev-num", address, options[0], options[1], options[2],
                                       options[3], options[4], NULL},
                      shows_progress, error);
}

/* Only the debugging output has the ID's top digit, which tells a 12F from a 25F. */
bool hd_read_idcode(const struct hd_usb_device *device, uint32_t *idcode, struct hd_error *error) {
    static const char label[] = "- 0 -> 0x";
    char *said = run_on(device, (const char *[5]){"--detect", "--verbose-level=2"}, false, error);
    if (!said)
        return false;
    const char *found = strstr(said, label);
    *idcode = found ? (uint32_t)strtoul(found + strlen(label), NULL, 16) : 0;
    free(said);
    return (*idcode && *idcode != UINT32_MAX) ||
           HD_ERROR(error, "no FPGA answers on JTAG; plug the board in again");
}

bool hd_load_bitstream(const struct hd_usb_device *device, const char *path, bool into_flash,
                       struct hd_error *error) {
    /* The loader would go by the file's name. */
    const char *type = device->board->family == HD_ECP5 ? "--file-type=bit" : "--file-type=bin";
    char *file = hd_format("--bitstream=%s", path);
    if (!file)
        return HD_NO_MEMORY(error);
    /* The loader puts the protection back afterwards. */
    const char *to_flash[5] = {file, type, "--write-flash", "--verify", "--unprotect-flash"};
    const char *to_fpga[5] = {file, type, "--write-sram"};
    char *said = run_on(device, into_flash ? to_flash : to_fpga, true, error);
    bool loaded = said;
    if (said)
        fputs(said, stderr);
    else if (into_flash)
        hd_error_format(error, LOADER " failed; the flash does not hold the bitstream\n"
                                      "  It may be locked against writing, or worn out. If the "
                                      "messages above speak of USB, plug the board in again.");
    free(said);
    free(file);
    return loaded;
}
