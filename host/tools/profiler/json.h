/* What the reports need beyond cJSON. */
#ifndef HEDDLE_TOOLS_PROFILER_JSON_H
#define HEDDLE_TOOLS_PROFILER_JSON_H

#include <cjson/cJSON.h>
#include <stdint.h>

/* A JSON string, in which bytes that are not UTF-8 have become U+FFFD. */
cJSON *hd_json_text(const char *text, size_t size);
cJSON *hd_json_lines(const char *text); /* An array of them, one for each line */
void hd_json_add_text(cJSON *object, const char *key, const char *text);

/* A member that is a number, or 0. */
double hd_json_number(const cJSON *object, const char *key);
void hd_json_add_to(cJSON *object, const char *key, double amount);
void hd_json_add_sizes(cJSON *object, const char *key, const uint32_t sizes[3]);

/* A member that is a string, or the empty one. */
const char *hd_json_string(const cJSON *object, const char *key);

#endif
