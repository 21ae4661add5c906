#include "host/profile/json.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

cJSON *hd_json_text(const char *text, size_t size) {
    static const char replacement[] = "\xef\xbf\xbd";
    static iconv_t validator;
    if (!validator)
        validator = iconv_open("UTF-8", "UTF-8");
    size_t room = size * strlen(replacement);
    char *valid = calloc(room + 1, 1), *in = (char *)text, *out = valid;
    while (valid && size && iconv(validator, &in, &size, &out, &room) == (size_t)-1) {
        out = stpcpy(out, replacement);
        room -= strlen(replacement);
        in++, size--;
    }
    cJSON *string = cJSON_CreateString(valid ? valid : "");
    free(valid);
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
