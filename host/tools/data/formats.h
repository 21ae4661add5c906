/* The files that `heddle exec` reads and saves. docs/guide/command.md has the rules. */
#ifndef HEDDLE_TOOLS_DATA_FORMATS_H
#define HEDDLE_TOOLS_DATA_FORMATS_H

#include "host/tools/data/values.h"

enum hd_format { HD_BY_NAME, HD_RAW, HD_TXT, HD_CSV, HD_TSV, HD_NPY, HD_PNG };

struct hd_data_file {
    const char *path;
    enum hd_format format;
    bool decimal_comma;
};

/* Takes a word such as "csv" or "decimal-comma" into the description. Returns whether it is one. */
bool hd_take_format(struct hd_data_file *file, const char *word, size_t length);

/* The format that was given, else the one that the name implies. */
enum hd_format hd_format_of(const struct hd_data_file *file);

/* Fills an array that has a type and a limit. Only raw bytes need no type. */
bool hd_load_array(const struct hd_data_file *file, struct hd_array *array, struct hd_error *error);

/* What can be known before the array has its values. */
bool hd_can_save_array(const struct hd_data_file *file, const struct hd_array *array,
                       struct hd_error *error);
/* The caller checks the stream. */
bool hd_save_array(FILE *out, const struct hd_data_file *file, const struct hd_array *array,
                   struct hd_error *error);

/* ---- Each format. The caller puts the name of the file before an error. ---- */

#define HD_NPY_MAGIC "\223NUMPY"
#define HD_PNG_MAGIC "\211PNG\r\n\032\n"

/* Sets `line` to where the trouble is, if that is one place. */
bool hd_read_table(struct hd_bytes text, enum hd_format format, bool decimal_comma,
                   struct hd_array *array, size_t *line, struct hd_error *error);
/* `mostly` lets some words pass, such as a heading. */
bool hd_reads_as_numbers(struct hd_bytes bytes, bool mostly);
void hd_write_table(FILE *out, const struct hd_array *array, char separator);

bool hd_read_npy(struct hd_bytes bytes, struct hd_array *array, struct hd_error *error);
void hd_write_npy(FILE *out, const struct hd_array *array);

bool hd_read_png(struct hd_bytes bytes, struct hd_array *array, struct hd_error *error);
bool hd_is_picture(const struct hd_array *array);
bool hd_write_png(FILE *out, const struct hd_array *array, struct hd_error *error);

#endif
