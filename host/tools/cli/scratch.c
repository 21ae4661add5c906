#include "host/tools/cli/scratch.h"

#include "host/base/settings.h"
#include "host/base/text.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *folder;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *hd_scratch_folder(struct hd_error *error) {
    if (folder)
        return folder;
    const char *parent = hd_temporary_folder();
    folder = hd_format("%s/heddle-XXXXXX", parent);
    if (folder && mkdtemp(folder) && atexit(remove_folder) == 0)
        return folder;
    hd_error_format(error, "cannot create a folder in %s: %s", parent, strerror(errno));
    return NULL;
}
