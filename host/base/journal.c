#include "host/base/journal.h"

#include "host/base/clock.h"
#include "host/base/numbers.h"
#include "host/base/settings.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/uio.h>
#include <unistd.h>
#include <xxhash.h>

/* Opened for each use, since a program may close descriptors that it does not know. */
static int open_journal(void) {
    const char *path = hd_setting_text(HD_RUN_JOURNAL);
    return path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
}

void hd_journal_add(enum hd_entry_kind kind, const char *kernel, const char *text) {
    int journal = open_journal();
    if (journal < 0)
        return;
    struct iovec parts[] = {{&(char){(char)kind}, 1},
                            {(void *)kernel, strlen(kernel) + 1},
                            {(void *)text, strlen(text) + 1}};
    (void)!writev(journal, parts, HD_COUNT(parts));
    close(journal);
}

/* Keeps a million launches of a few kernels from making a million entries. */
static bool is_new(const char *kernel) {
    static _Thread_local uint64_t recent[64];
    static _Thread_local size_t next;
    uint64_t hash = XXH3_64bits(kernel, strlen(kernel));
    for (size_t i = 0; i < HD_COUNT(recent); i++)
        if (recent[i] == hash)
            return false;
    recent[next++ % HD_COUNT(recent)] = hash;
    return true;
}

int hd_journal_begin_launch(const char *kernel) {
    if (hd_setting_text(HD_RUN_JOURNAL) && is_new(kernel))
        hd_journal_add(HD_ENTRY_LAUNCH, kernel, "");
    int lock = hd_has_deadline() ? open_journal() : -1;
    if (lock >= 0)
        flock(lock, LOCK_SH | LOCK_NB);
    return lock;
}

void hd_journal_end_launch(int lock) {
    if (lock < 0)
        return;
    flock(lock, LOCK_UN); /* A forked child may share the descriptor. */
    close(lock);
}

bool hd_has_deadline(void) {
    return hd_setting_text(HD_RUN_DEADLINE) != NULL;
}

bool hd_past_deadline(void) {
    return hd_has_deadline() && (double)hd_whole_ms() >= hd_setting_number(HD_RUN_DEADLINE);
}
