#include "sim/failure.h"

#include <stdarg.h>
#include <stdio.h>

void hd_fail(struct hd_failure *failure, const char *format, ...) {
    if (hd_failed(failure))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->text, sizeof failure->text, format, arguments);
    va_end(arguments);
}
