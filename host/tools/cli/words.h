/* Command lines, as lists of words that end in NULL. */
#ifndef HEDDLE_TOOLS_CLI_WORDS_H
#define HEDDLE_TOOLS_CLI_WORDS_H

#include <stdlib.h>
#include <string.h>

#define HD_WORDS(...) ((char *const[]){__VA_ARGS__, NULL})

static inline size_t hd_count_words(char *const *words) {
    size_t count = 0;
    while (words[count])
        count++;
    return count;
}

/* The caller frees the list, which is NULL when the host is out of memory. */
static inline char **hd_join_words(char *const *head, char *const *tail) {
    size_t first = hd_count_words(head), second = hd_count_words(tail);
    char **words = calloc(first + second + 1, sizeof *words);
    if (words)
        memcpy(mempcpy(words, head, first * sizeof *words), tail, second * sizeof *words);
    return words;
}

#endif
