/* Puts a profile, or the steps of the pipeline, into the page that shows it. */
#include "host/base/text.h"
#include "host/tools/profiler/colours.h"
#include "host/tools/profiler/reports.h"

#include <stdlib.h>
#include <string.h>

#define PLACE_OF_THE_DATA "@PROFILE@"

bool hd_write_page(FILE *out, const char *name, const cJSON *data, struct hd_error *error) {
    char *path = hd_format("%s/share/heddle/%s.html", hd_prefix(), name);
    struct hd_bytes page = {0};
    const char *place =
        path && hd_read_file(path, &page) ? strstr((char *)page.data, PLACE_OF_THE_DATA) : NULL;
    char *text = cJSON_PrintUnformatted(data);
    bool ready = place && text;
    if (ready) {
        fwrite(page.data, 1, (size_t)(place - (char *)page.data), out);
#define MEMBER(counter, colour) "\"" #counter "\":\"" colour "\","
        fputs("{\"colours\":{" HD_COLOURS(MEMBER) "\"other\":\"#000\"},\"profile\":", out);
        /* JSON has < only in strings. Without it, no text can end the script element. */
        for (const char *c = text; *c; c++)
            if (*c == '<')
                fputs("\\u003c", out);
            else
                fputc(*c, out);
        fprintf(out, "}%s", place + strlen(PLACE_OF_THE_DATA));
    } else {
        hd_error_format(error, "cannot read %s/share/heddle/%s.html", hd_prefix(), name);
    }
    cJSON_free(text);
    free(page.data);
    free(path);
    return ready;
}
