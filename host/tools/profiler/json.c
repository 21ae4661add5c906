#include "host/tools/profiler/json.h"

#include "host/base/text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

/* glibc takes UTF-8 for numbers past U+10FFFF, and readers of JSON do not. */
static void spoil_what_is_past_unicode(char *text, size_t size) {
    for (unsigned char *at = (unsigned char *)text; size; at++, size--)
        if (*at > 0xf4 || (*at == 0xf4 && at[1] >= 0x90))
            *at = 0xff;
}

cJSON *hd_json_text(const char *text, size_t size) {
    static const char replacement[] = "\xef\xbf\xbd";
    static iconv_t validator;
    if (!validator)
        validator = iconv_open("UTF-8", "UTF-8");
    size_t room = size * strlen(replacement);
    char *copy = calloc(size + 1, 1), *valid = copy ? calloc(room + 1, 1) : NULL;
    char *in = copy, *out = valid;
    if (copy)
        spoil_what_is_past_unicode(memcpy(copy, text, size), size);
    while (valid && size && iconv(validator, &in, &size, &out, &room) == (size_t)-1) {
        out = stpcpy(out, replacement);
        room -= strlen(replacement);
        in++, size--;
    }
    cJSON *string = cJSON_CreateString(valid ? valid : "");
    free(valid);
    free(copy);
    return string;
}

void hd_json_add_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, hd_json_text(text, strlen(text)));
}

double hd_json_number(const cJSON *object, const char *key) {
    const cJSON *member = cJSON_GetObjectItem(object, key);
    return cJSON_IsNumber(member) ? member->valuedouble : 0;
}

void hd_json_add_to(cJSON *object, const char *key, double amount) {
    cJSON *sum = cJSON_GetObjectItemCaseSensitive(object, key);
    if (sum)
        cJSON_SetNumberHelper(sum, sum->valuedouble + amount);
    else
        cJSON_AddNumberToObject(object, key, amount);
}

void hd_json_add_sizes(cJSON *object, const char *key, const uint32_t sizes[3]) {
    const double values[] = {sizes[0], sizes[1], sizes[2]};
    cJSON_AddItemToObject(object, key, cJSON_CreateDoubleArray(values, 3));
}

const char *hd_json_string(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return text ? text : "";
}

cJSON *hd_json_lines(const char *text) {
    cJSON *lines = cJSON_CreateArray();
    for (text = hd_past_byte_order_mark(text); *text; text = hd_next_line(text))
        cJSON_AddItemToArray(lines, hd_json_text(text, hd_line_length(text)));
    return lines;
}
