/* The colour of each share of the cycles, for the page and for the plot. */
#ifndef HEDDLE_TOOLS_PROFILER_COLOURS_H
#define HEDDLE_TOOLS_PROFILER_COLOURS_H

#define HD_COLOURS(X)                                                                              \
    X(instructions, "#2e9e6b")                                                                     \
    X(stall_replay, "#f0a030")                                                                     \
    X(stall_conflict, "#d9482f")                                                                   \
    X(stall_retry, "#a8743c")                                                                      \
    X(stall_divergence, "#e377c2")                                                                 \
    X(stall_miss, "#1f4fa3")                                                                       \
    X(stall_memory, "#5b9be6")                                                                     \
    X(stall_fetch, "#27bccb")                                                                      \
    X(stall_unit, "#b5bd2a")                                                                       \
    X(stall_barrier, "#8a63c9")                                                                    \
    X(stall_latency, "#b9c0c9")                                                                    \
    X(stall_launch, "#646d78")

#endif
