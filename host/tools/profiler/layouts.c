/* The signals that a wave's viewer shows at first: a micro-op at Commit, and the memory's port. */
#include "host/base/numbers.h"
#include "host/tools/profiler/reports.h"

#define SCOPE "TOP.sim_top."

/* GTKWave's flags for a trace. */
enum { HEX = 0x22, DECIMAL = 0x24, BINARY = 0x28, ASCII = 0x820 };

enum { LANE_BITS = -1, WARP_BITS = -2 };

static const struct signal {
    const char *path;
    int bits, format;
} signals[] = {
    {"monitor.assembly", 256, ASCII},
    {"clk_i", 1, BINARY},
    {"monitor.valid", 1, BINARY},
    {"monitor.warp", WARP_BITS, DECIMAL},
    {"monitor.address", 32, HEX},
    {"monitor.lanes", LANE_BITS, BINARY},
    {"monitor.served", LANE_BITS, BINARY},
    {"gpu.core.pipeline.picked", 1, BINARY},
    {"gpu.core.pipeline.picked_warp", WARP_BITS, DECIMAL},
    {"request_valid", 1, BINARY},
    {"request_ready", 1, BINARY},
    {"response_valid", 1, BINARY},
    {"response_ready", 1, BINARY},
};

void hd_write_gtkwave_layout(FILE *out, const char *wave_name, const struct hd_config *config) {
    if (!strpbrk(wave_name, "\"\n"))
        fprintf(out, "[dumpfile] \"%s\"\n", wave_name);
    fputs("[signals_width] 420\n*-13.5 -1\n", out);
    for (const struct signal *signal = signals; signal < signals + HD_COUNT(signals); signal++) {
        int bits = signal->bits == LANE_BITS   ? (int)config->lanes
                   : signal->bits == WARP_BITS ? __builtin_ctz(config->warps)
                                               : signal->bits;
        fprintf(out, "@%x\n" SCOPE "%s", signal->format, signal->path);
        if (signal->bits != 1)
            fprintf(out, "[%d:0]", bits - 1);
        fputc('\n', out);
    }
}

/* Surfer names its rows by letters, from a. */
void hd_write_surfer_layout(FILE *out) {
    for (size_t n = 0; n < HD_COUNT(signals); n++)
        fprintf(out, "variable_add " SCOPE "%s\n", signals[n].path);
    for (size_t n = 0; n < HD_COUNT(signals); n++)
        if (signals[n].bits != 1 && signals[n].format != HEX)
            fprintf(out, "item_focus %c\nitem_set_format %s\n", (int)('a' + n),
                    signals[n].format == ASCII    ? "ASCII"
                    : signals[n].format == BINARY ? "Binary"
                                                  : "Unsigned");
    fputs("item_unfocus\n", out);
}
