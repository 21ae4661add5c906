/* The plot of `heddle sweep`. */
#include "host/base/numbers.h"
#include "host/tools/profiler/colours.h"
#include "host/tools/profiler/reports.h"

#include <math.h>
#include <string.h>

enum { BAR_WIDTH = 560, ROW = 26, LETTER = 8, MARGIN = 16, TOTAL_WIDTH = 96, KEY_WIDTH = 140 };

static const struct share {
    const char *counter, *colour;
} shares[] = {
#define SHARE(counter, colour) {#counter, colour},
    HD_COLOURS(SHARE)};

static void write_bar(FILE *out, const cJSON *bar, int left, int top, double scale) {
    double x = left, total = hd_json_number(bar, "cycles");
    fprintf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n", left - LETTER, top + 14,
            bar->string);
    /* A stall counter that has no colour shows as this. */
    fprintf(out, "<rect x=\"%d\" y=\"%d\" width=\"%.2f\" height=\"20\" fill=\"#000\"/>\n", left,
            top, total * scale);
    for (const struct share *share = shares; share < shares + HD_COUNT(shares); share++) {
        double cycles = hd_json_number(bar, share->counter);
        fprintf(out,
                "<rect x=\"%.2f\" y=\"%d\" width=\"%.2f\" height=\"20\" fill=\"%s\" "
                "shape-rendering=\"crispEdges\"><title>%s: %.0f</title></rect>\n",
                x, top, cycles * scale, share->colour, share->counter, cycles);
        x += cycles * scale;
    }
    fprintf(out, "<text x=\"%.2f\" y=\"%d\">%.0f</text>\n", left + total * scale + LETTER, top + 14,
            total);
}

void hd_write_plot(FILE *out, const cJSON *bars) {
    enum { KEYS_IN_A_ROW = BAR_WIDTH / KEY_WIDTH };
    const cJSON *bar;
    double longest = 1;
    size_t label_length = 0;
    cJSON_ArrayForEach(bar, bars) {
        longest = fmax(longest, hd_json_number(bar, "cycles"));
        label_length = hd_max(label_length, strlen(bar->string));
    }
    int left = MARGIN + LETTER * ((int)label_length + 1), top = MARGIN + ROW;
    int rows = 1 + cJSON_GetArraySize(bars) + (int)hd_divide_up(HD_COUNT(shares), KEYS_IN_A_ROW);
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "font-family=\"monospace\" font-size=\"13\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<text x=\"%d\" y=\"%d\" font-weight=\"bold\">Cycles of all kernels, by cause</text>\n",
            left + BAR_WIDTH + TOTAL_WIDTH, 3 * MARGIN + rows * ROW, left, MARGIN + 12);
    cJSON_ArrayForEach(bar, bars) {
        write_bar(out, bar, left, top, BAR_WIDTH / longest);
        top += ROW;
    }
    for (int n = 0; n < (int)HD_COUNT(shares); n++) {
        int x = left + n % KEYS_IN_A_ROW * KEY_WIDTH, y = top + MARGIN + n / KEYS_IN_A_ROW * ROW;
        const char *underscore = strchr(shares[n].counter, '_');
        fprintf(out,
                "<rect x=\"%d\" y=\"%d\" width=\"12\" height=\"12\" fill=\"%s\"/>"
                "<text x=\"%d\" y=\"%d\">%s</text>\n",
                x, y, shares[n].colour, x + 18, y + 11,
                underscore ? underscore + 1 : shares[n].counter);
    }
    fputs("</svg>\n", out);
}
