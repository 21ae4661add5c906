/* How the library tells `heddle run` what happened: a file in that command's memory, to which every
 * process below it appends. Without the variables, these functions do nothing. */
#ifndef HEDDLE_BASE_JOURNAL_H
#define HEDDLE_BASE_JOURNAL_H

#include <stdbool.h>

/* An entry is one of these bytes, a kernel's name and a text. A zero ends each of the two. */
enum hd_entry_kind {
    HD_ENTRY_LAUNCH = 'L',
    HD_ENTRY_FAULT = 'F',
    HD_ENTRY_TIMEOUT = 'T',
    /* Whether a process has launches of the kernel that have not ended. It rewrites this byte in
     * place, so the entry is true however the process dies. */
    HD_ENTRY_UNFINISHED = 'U',
    HD_ENTRY_FINISHED = 'E',
};

void hd_journal_add(enum hd_entry_kind kind, const char *kernel, const char *text);

/* From when a launch is enqueued until it has ended or been cancelled. The second takes the first's
 * result, which may be NULL. */
struct hd_pending *hd_journal_enqueue(const char *kernel);
void hd_journal_finish(struct hd_pending *pending);

/* For the threads that run commands. Between these two, `heddle run` waits past its deadline for an
 * entry that says where the kernel was. The second takes the first's result. */
int hd_journal_begin_launch(const char *kernel);
void hd_journal_end_launch(int lock);

bool hd_has_deadline(void);
bool hd_past_deadline(void);

#endif
