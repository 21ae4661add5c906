#include "sim/harness/stats.h"

#include <inttypes.h>
#include <stdlib.h>

#include "sim/model/core.h"

enum { REASONS = 4, HOTTEST = 16 };

static const char *const reason_names[REASONS] = {"path", "icache", "dcache", "retry"};

struct counts {
    uint64_t commits, lanes, lost[REASONS];
};

struct hd_stats {
    struct hd_config config;
    uint32_t used; /* No instruction from this one on has been counted. */
    struct counts instructions[];
};

struct hd_stats *hd_stats_create(const struct hd_config *config) {
    struct hd_stats *stats =
        calloc(1, sizeof *stats + config->code_bytes / 4 * sizeof *stats->instructions);
    if (stats)
        stats->config = *config;
    return stats;
}

static struct counts *counts_at(struct hd_stats *stats, uint32_t pc) {
    uint32_t index = pc % stats->config.code_bytes / 4;
    if (index >= stats->used)
        stats->used = index + 1;
    return &stats->instructions[index];
}

void hd_stats_commit(struct hd_stats *stats, uint32_t pc, uint32_t lanes) {
    struct counts *counts = counts_at(stats, pc);
    counts->commits++;
    counts->lanes += __builtin_popcount(lanes);
}

void hd_stats_lost(struct hd_stats *stats, uint32_t pc, unsigned reason) {
    counts_at(stats, pc)->lost[reason < REASONS ? reason : REASONS - 1]++;
}

static uint64_t issue_slots(const struct counts *counts) {
    uint64_t slots = counts->commits;
    for (int reason = 0; reason < REASONS; reason++)
        slots += counts->lost[reason];
    return slots;
}

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static void print_totals(const struct hd_stats *stats, const struct hd_launch_summary *launch,
                         FILE *output) {
    struct counts total = {0};
    for (const struct counts *at = stats->instructions; at < stats->instructions + stats->used;
         at++) {
        total.commits += at->commits;
        total.lanes += at->lanes;
        for (int reason = 0; reason < REASONS; reason++)
            total.lost[reason] += at->lost[reason];
    }
    fprintf(output,
            "heddle: launch of %" PRIu64 " cycles, %" PRIu64
            " commits (%.1f%% of cycles), %.1f of %u lanes active\n  lost slots:",
            launch->cycles, total.commits, 100 * ratio(total.commits, launch->cycles),
            ratio(total.lanes, total.commits), stats->config.lanes);
    for (int reason = 0; reason < REASONS; reason++)
        fprintf(output, "%s %s %" PRIu64, reason ? "," : "", reason_names[reason],
                total.lost[reason]);
    fputc('\n', output);
    if (stats->config.cache_bytes)
        fprintf(output, "  SDRAM data bus: %" PRIu64 " bytes, busy in %.1f%% of cycles\n",
                2 * launch->sdram_beats, 100 * ratio(launch->sdram_beats, launch->cycles));
}

static void print_instruction(const struct hd_stats *stats, const struct hd_launch_summary *launch,
                              uint32_t pc, FILE *output) {
    const struct counts *counts = &stats->instructions[pc / 4];
    uint32_t word = pc < launch->code_bytes ? hd_load_word(launch->code + pc) : 0;
    fprintf(output, "  %#8x %9" PRIu64 " %5.1f", pc, counts->commits,
            ratio(counts->lanes, counts->commits));
    for (int reason = 0; reason < REASONS; reason++)
        fprintf(output, " %8" PRIu64, counts->lost[reason]);
    fprintf(output, "  %s\n", hd_disassemble(&stats->config, word).text);
}

void hd_stats_report(struct hd_stats *stats, const struct hd_launch_summary *launch, FILE *output) {
    print_totals(stats, launch, output);
    fprintf(output, "  %8s %9s %5s", "pc", "commits", "lanes");
    for (int reason = 0; reason < REASONS; reason++)
        fprintf(output, " %8s", reason_names[reason]);
    fputc('\n', output);

    struct counts *instructions = stats->instructions;
    for (int rank = 0; rank < HOTTEST; rank++) {
        uint32_t hottest = 0;
        for (uint32_t index = 1; index < stats->used; index++)
            if (issue_slots(&instructions[index]) > issue_slots(&instructions[hottest]))
                hottest = index;
        if (!issue_slots(&instructions[hottest]))
            break;
        print_instruction(stats, launch, hottest * 4, output);
        instructions[hottest] = (struct counts){0};
    }
    memset(instructions, 0, stats->used * sizeof *instructions);
    stats->used = 0;
}
