/* The disk cache of compiler output. Any number of threads and processes may share it, and whatever
 * goes wrong only costs a compilation. */
#ifndef HEDDLE_BASE_CACHE_H
#define HEDDLE_BASE_CACHE_H

#include "host/base/files.h"

#include <xxhash.h>

/* A name in Heddle's cache folder, or NULL if there is none. The caller frees it. */
char *hd_cache_path(const char *name);

/* The caller frees both results of a hit. */
bool hd_cache_load(XXH128_hash_t key, struct hd_bytes *output, struct hd_bytes *log);
void hd_cache_store(XXH128_hash_t key, struct hd_bytes output, struct hd_bytes log);

#endif
