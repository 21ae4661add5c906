/* The ICD loader reads the dispatch pointer through a handle before the driver can look at it, so
 * even a released handle must stay readable. All those words are equal. Each block of handles is
 * therefore another view of the same pages, and costs addresses but no memory. */
#include "host/api/handle.h"

#include <stddef.h>
#include <sys/mman.h>

/* Blocks double in size now and then, because a process may have only some 65,000 mappings. */
enum { FIRST_BLOCK_WORDS = 1 << 13, BLOCKS_OF_ONE_SIZE = 256 };

static const cl_icd_dispatch **block;
static size_t block_words, used_words, block_count;

static void *map_filled(size_t words) {
    const cl_icd_dispatch **filled = mmap(NULL, words * sizeof *filled, PROT_READ | PROT_WRITE,
                                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; filled != MAP_FAILED && i < words; i++)
        filled[i] = &hd_dispatch;
    return filled;
}

void *hd_new_handle(void) {
    if (used_words == block_words) {
        size_t words = (size_t)FIRST_BLOCK_WORDS << block_count / BLOCKS_OF_ONE_SIZE;
        /* An old size of 0 asks for a second view. Valgrind refuses that, and gets new pages. */
        void *next = words == block_words ? mremap(block, 0, words * sizeof *block, MREMAP_MAYMOVE)
                                          : MAP_FAILED;
        if (next == MAP_FAILED && (next = map_filled(words)) == MAP_FAILED)
            return NULL;
        /* Shared pages keep their contents. This only stops them counting again for each view. */
        if (block)
            madvise(block, block_words * sizeof *block, MADV_DONTNEED);
        block = next;
        block_words = words;
        used_words = 0;
        block_count++;
    }
    return &block[used_words++];
}
