#include "host/tools/cli/outputs.h"

#include "host/base/files.h"
#include "host/base/numbers.h"
#include "host/base/text.h"
#include "host/tools/cli/commands.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { SIGNATURE_BYTES = 28, MAX_SIGNATURE_BYTES = 64, MAX_LINKS = 40 };

/* Where a path leads. */
struct place {
    char path[PATH_MAX]; /* Absolute and without links, if its folder exists */
    bool exists;
    bool is_stream; /* A device, a pipe or an open descriptor, which is written as it is */
    struct stat status;
};

struct hd_output {
    struct hd_output *next;
    const char *option, *name;
    struct place earlier;
    char start[MAX_SIGNATURE_BYTES]; /* Of the earlier file */
    int watch;
    bool was_opened;
    size_t signature_bytes;

    FILE *file;
    char draft[PATH_MAX + sizeof "/.heddle-XXXXXX"]; /* Empty if `file` has no name */
    sigset_t signals;                                /* The mask before the draft was begun */
};

static struct hd_output *outputs;
static int watcher = -1;

/* ---- Places ---- */

static bool join(char path[PATH_MAX], const char *folder, const char *name) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static void folder_of(char folder[PATH_MAX], const char *path) {
    const char *slash = strrchr(path, '/');
    snprintf(folder, PATH_MAX, "%.*s", slash ? (int)(slash - path + 1) : 1, slash ? path : ".");
}

/* realpath would not follow a link to a file that is yet to be made, nor stop at /dev/stdout. */
static void locate(struct place *place, const char *path) {
    place->exists = stat(path, &place->status) == 0;
    place->is_stream = place->exists && !S_ISREG(place->status.st_mode);
    snprintf(place->path, sizeof place->path, "%s", path);
    for (int links = 0; links < MAX_LINKS && !place->is_stream; links++) {
        char folder[PATH_MAX], real[PATH_MAX], name[PATH_MAX], target[PATH_MAX] = "";
        struct statfs system;
        folder_of(folder, place->path);
        snprintf(name, sizeof name, "%s", basename(place->path));
        if (!realpath(folder, real) || !join(place->path, real, name))
            return;
        place->is_stream = statfs(real, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
        if (place->is_stream || readlink(place->path, target, sizeof target - 1) < 0 ||
            !join(place->path, *target == '/' ? "" : real, target))
            return;
    }
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return S_ISREG(a->st_mode) && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* What is written to a stream replaces nothing that came through it. */
static bool same_place(const struct place *a, const struct place *b) {
    if (a->is_stream && b->is_stream)
        return false;
    return a->exists && b->exists ? same_file(&a->status, &b->status)
                                  : strcmp(a->path, b->path) == 0;
}

static bool is_open_as(const struct place *place, int descriptor) {
    struct stat status;
    return place->exists && fstat(descriptor, &status) == 0 && same_file(&place->status, &status);
}

static bool holds_data(const struct place *place) {
    return place->exists && !place->is_stream && place->status.st_size > 0;
}

static void read_start(const char *path, char start[MAX_SIGNATURE_BYTES]) {
    memset(start, 0, MAX_SIGNATURE_BYTES);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return;
    (void)!read(file, start, MAX_SIGNATURE_BYTES);
    close(file);
}

/* A new file in the output's folder, which is private and not executable. */
static int create_draft(struct hd_output *output) {
    char folder[PATH_MAX];
    folder_of(folder, output->earlier.path);
    snprintf(output->draft, sizeof output->draft, "%s/.heddle-XXXXXX", folder);
    int file = mkostemp(output->draft, O_CLOEXEC);
    if (file < 0)
        *output->draft = '\0';
    return file;
}

static void remove_draft(struct hd_output *output) {
    if (*output->draft)
        unlink(output->draft);
    *output->draft = '\0';
}

/* Returns the mode that a draft gets, or -1 if there can be none. */
static int try_draft(struct hd_output *output) {
    struct stat status;
    int file = create_draft(output);
    if (file < 0)
        return -1;
    int mode = fstat(file, &status) == 0 ? (int)status.st_mode : 0;
    close(file);
    remove_draft(output);
    return mode;
}

/* ---- What must not be replaced ---- */

static bool is_program(struct hd_output *output) {
    const char *start = output->start;
    if (!memcmp(start, "\177ELF", 4) || !memcmp(start, "#!/", 3) || !memcmp(start, "#! /", 4))
        return true;
    if (!(output->earlier.status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)))
        return false;
    /* On FAT and on Windows' drives, every file is executable. */
    int mode = try_draft(output);
    return mode < 0 || !(mode & S_IXUSR);
}

static bool is_source(const char *path) {
    static const char *const suffixes[] = {".cl", ".h",  ".c",  ".cc", ".cpp", ".hpp",
                                           ".s",  ".sv", ".py", ".sh", ".ini"};
    for (size_t i = 0; i < HD_COUNT(suffixes); i++)
        if (hd_has_suffix(path, suffixes[i]))
            return true;
    return false;
}

static bool refuse(const struct hd_output *output, const char *role) {
    return hd_complain(false, "%s would replace %s, which is %s; give it another file",
                       output->option, output->name, role);
}

static bool may_be_written(struct hd_output *output) {
    const struct place *place = &output->earlier;
    if (!*output->name)
        return hd_complain(false, "%s needs a file's name", output->option);
    for (const struct hd_output *other = outputs; other; other = other->next)
        if (same_place(place, &other->earlier))
            return hd_complain(false, "%s is given twice; each output needs a file of its own",
                               output->name);
    if (is_open_as(place, STDIN_FILENO))
        return refuse(output, "standard input");
    if (!place->exists || place->is_stream)
        return true;
    if (is_open_as(place, STDOUT_FILENO) || is_open_as(place, STDERR_FILENO))
        return refuse(output, "where the shell sends this command's output");
    read_start(place->path, output->start);
    if (is_program(output))
        return refuse(output, "a program");
    return !holds_data(place) || !is_source(place->path) ||
           refuse(output, "source or a configuration");
}

struct hd_output *hd_add_output(const char *option, const char *path) {
    struct hd_output *output = malloc(sizeof *output);
    if (!output)
        return hd_complain(0, "the host is out of memory"), NULL;
    *output = (struct hd_output){
        .option = option, .name = path, .watch = -1, .signature_bytes = SIGNATURE_BYTES};
    locate(&output->earlier, path);
    if (!may_be_written(output))
        return free(output), NULL;
    output->next = outputs;
    return outputs = output;
}

void hd_set_signature_bytes(struct hd_output *output, size_t count) {
    output->signature_bytes = hd_min(count, MAX_SIGNATURE_BYTES);
}

bool hd_keep_input(const char *path, const char *role) {
    struct place input;
    if (!outputs || !*path)
        return true;
    locate(&input, path);
    for (const struct hd_output *output = outputs; output; output = output->next)
        if (same_place(&input, &output->earlier))
            return refuse(output, role);
    return true;
}

bool hd_keep_command(char **words) {
    for (char **word = words; *word; word++) {
        /* As in FILE, --input=FILE and a=@FILE */
        for (const char *rest = *word; rest; rest = strpbrk(rest, "=@"))
            if (!hd_keep_input(rest += *rest == '=' || *rest == '@',
                               word == words ? "the program" : "an argument of the program"))
                return false;
    }
    return true;
}

static bool cannot_write(const struct hd_output *output) {
    return hd_complain(false, "cannot write %s: %s", output->name, strerror(errno));
}

static bool can_be_created(struct hd_output *output) {
    const struct place *place = &output->earlier;
    if (place->exists && S_ISDIR(place->status.st_mode))
        return errno = EISDIR, false;
    if (place->exists)
        return is_open_as(place, STDOUT_FILENO) || access(output->name, W_OK) == 0;
    return (access(output->name, F_OK) == 0 || errno == ENOENT) && try_draft(output) >= 0;
}

bool hd_prepare_outputs(void) {
    for (struct hd_output *output = outputs; output; output = output->next) {
        if (!can_be_created(output))
            return cannot_write(output);
        if (!holds_data(&output->earlier))
            continue;
        if (watcher < 0)
            watcher = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
        output->watch = inotify_add_watch(watcher, output->earlier.path, IN_OPEN | IN_ONESHOT);
    }
    return true;
}

static void notice_openings(void) {
    /* The events of a file have no name after them. */
    for (struct inotify_event event; read(watcher, &event, sizeof event) == sizeof event;)
        for (struct hd_output *output = outputs; output; output = output->next)
            output->was_opened |= event.wd == output->watch && event.mask & IN_OPEN;
}

bool hd_outputs_are_unread(void) {
    notice_openings();
    for (struct hd_output *output = outputs; output; output = output->next) {
        if (output->was_opened)
            return refuse(output, "an input");
        inotify_rm_watch(watcher, output->watch);
    }
    return true;
}

/* ---- Writing ---- */

static int open_stream(const struct hd_output *output) {
    /* The same descriptor, so that neither writes over the other in a redirected file. */
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat status;
        if (fstat(descriptor, &status) == 0 && status.st_dev == output->earlier.status.st_dev &&
            status.st_ino == output->earlier.status.st_ino)
            return fflush(stdout), fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    }
    return open(output->name, O_WRONLY | O_APPEND | O_CLOEXEC);
}

FILE *hd_begin_output(struct hd_output *output) {
    /* A signal waits, so that it leaves no draft behind. */
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &output->signals);
    int file = output->earlier.is_stream ? -1 : create_draft(output);
    output->file = file < 0 ? tmpfile() : fdopen(file, "w+");
    if (!output->file) {
        cannot_write(output);
        hd_abandon_output(output);
    }
    return output->file;
}

void hd_abandon_output(struct hd_output *output) {
    if (output->file)
        fclose(output->file);
    output->file = NULL;
    remove_draft(output);
    sigprocmask(SIG_SETMASK, &output->signals, NULL);
}

static bool copy_draft(const struct hd_output *output, int to) {
    char block[1 << 16];
    ssize_t count = -1;
    for (off_t at = 0;
         to >= 0 && (count = pread(fileno(output->file), block, sizeof block, at)) > 0; at += count)
        if (!hd_write_all(to, block, (size_t)count))
            break;
    return to >= 0 && close(to) == 0 && count == 0;
}

static bool install(struct hd_output *output, const char *path) {
    struct stat old;
    mode_t mask = umask(0);
    umask(mask);
    if (stat(path, &old) == 0)
        (void)!fchown(fileno(output->file), old.st_uid, old.st_gid);
    else
        old.st_mode = 0666 & ~mask;
    fchmod(fileno(output->file), old.st_mode & 0666);
    if (*output->draft && rename(output->draft, path) == 0)
        return *output->draft = '\0', true;
    /* The file may be writable when its folder is not, or be mounted by itself in a container. */
    return copy_draft(output, open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
}

/* As out.1.csv for out.csv. */
static bool install_beside(struct hd_output *output, const char *reason) {
    const char *path = output->earlier.path, *dot = strrchr(basename(path), '.');
    int stem = (int)(dot ? (size_t)(dot - path) : strlen(path));
    char other[PATH_MAX + 16];
    unsigned number = 0;
    do
        snprintf(other, sizeof other, "%.*s.%u%s", stem, path, ++number, path + stem);
    while (access(other, F_OK) == 0);
    if (!install(output, other))
        return cannot_write(output);
    return hd_complain(false, "%s is left as it was, since %s; the output of %s is in %s",
                       output->name, reason, output->option, other);
}

static bool starts_as_draft(const struct hd_output *output, const char *start) {
    char draft[MAX_SIGNATURE_BYTES] = "";
    (void)!pread(fileno(output->file), draft, sizeof draft, 0);
    return memcmp(start, draft, output->signature_bytes) == 0;
}

static bool has_changed(const struct place *before, const struct place *now) {
    return !before->exists || !same_file(&before->status, &now->status) ||
           memcmp(&before->status.st_mtim, &now->status.st_mtim, sizeof(struct timespec)) != 0;
}

static bool publish(struct hd_output *output, enum hd_succession succession) {
    if (output->earlier.is_stream) {
        /* A pipe may keep us waiting. */
        sigprocmask(SIG_SETMASK, &output->signals, NULL);
        return succession == HD_REPLACE_OWN_KIND || copy_draft(output, open_stream(output)) ||
               cannot_write(output);
    }
    struct place now;
    locate(&now, output->earlier.path);
    notice_openings();
    bool is_used = output->was_opened || has_changed(&output->earlier, &now);
    if (succession == HD_REPLACE_OWN_KIND && !starts_as_draft(output, output->start))
        return true;
    if (holds_data(&now)) {
        if (succession == HD_YIELD)
            return hd_complain(true, "%s is left as it was", output->name);
        if (succession == HD_STAND_BESIDE)
            return install_beside(output, "the new one is incomplete");
        /* A viewer may well open an earlier report meanwhile. */
        if (is_used)
            read_start(now.path, output->start);
        if (is_used && !starts_as_draft(output, output->start))
            return install_beside(output, "a program has just used it");
    }
    return install(output, output->earlier.path) || cannot_write(output);
}

bool hd_end_output(struct hd_output *output, enum hd_succession succession) {
    bool ended = fflush(output->file) == 0 && !ferror(output->file) ? publish(output, succession)
                                                                    : cannot_write(output);
    hd_abandon_output(output);
    return ended;
}
