/* The host's monotonic clock, which all processes share. */
#ifndef HEDDLE_BASE_CLOCK_H
#define HEDDLE_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t hd_now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static inline double hd_now_ms(void) {
    return (double)hd_now_ns() / 1e6;
}

static inline uint64_t hd_whole_ms(void) {
    return hd_now_ns() / 1000000;
}

#endif
