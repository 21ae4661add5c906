#include "host/backend/usb/usb_devices.h"

#include "host/base/numbers.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DEVICES_FOLDER "/sys/bus/usb/devices"

enum { FTDI = 0x0403, FT2232 = 0x6010, FT231X = 0x6015 };

/* Of chips with one product ID, the later release comes later. */
static const struct hd_bridge bridges[] = {
    {"FT231X", FT231X, .interface = 0},
    {"FT2232D", FT2232, .interface = 1},
    {"FT2232H", FT2232, .first_release = 0x0700, .interface = 1, .high_speed = true},
};

/* boards/70-heddle.rules needs a line for each. */
static const struct hd_known_board known_boards[] = {
    {"ulx3s", "ULX3S", FT231X, HD_ECP5, "ulx3s", .only_by_name = false},
    {"icebreaker", "iCEBreaker", FT2232, HD_ICE40, "ice40_generic", .only_by_name = false},
    {"icebreaker", "Dual RS232-HS", FT2232, HD_ICE40, "ice40_generic", .only_by_name = true},
};

/* Leaves the text empty when the device has no such attribute. */
static void read_text(const char *port, const char *attribute, char text[HD_USB_STRING_BYTES]) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, DEVICES_FOLDER "/%s/%s", port, attribute);
    FILE *file = fopen(path, "re");
    if (!file || !fgets(text, HD_USB_STRING_BYTES, file))
        *text = '\0';
    if (file)
        fclose(file);
    text[strcspn(text, "\n")] = '\0';
    for (; *text; text++)
        if (iscntrl((unsigned char)*text))
            *text = '?';
}

static unsigned long read_number(const char *port, const char *attribute, int base) {
    char text[HD_USB_STRING_BYTES];
    read_text(port, attribute, text);
    return strtoul(text, NULL, base);
}

static bool describe(struct hd_usb_device *device, const char *port) {
    *device = (struct hd_usb_device){0};
    if (strlen(port) >= sizeof device->port || read_number(port, "idVendor", 16) != FTDI)
        return false;
    unsigned long product_id = read_number(port, "idProduct", 16);
    unsigned long release = read_number(port, "bcdDevice", 16);
    for (size_t i = 0; i < HD_COUNT(bridges); i++)
        if (bridges[i].product_id == product_id && bridges[i].first_release <= release)
            device->bridge = &bridges[i];
    memcpy(device->port, port, strlen(port) + 1);
    device->bus = read_number(port, "busnum", 10);
    device->address = read_number(port, "devnum", 10);
    read_text(port, "product", device->product);
    read_text(port, "serial", device->serial);
    for (size_t i = 0; i < HD_COUNT(known_boards); i++) {
        const struct hd_known_board *board = &known_boards[i];
        if (board->product_id == product_id &&
            strncasecmp(device->product, board->product_prefix, strlen(board->product_prefix)) == 0)
            device->board = board;
    }
    return device->bridge != NULL;
}

static void choose_name(const struct hd_usb_devices *devices, struct hd_usb_device *device) {
    size_t namesakes = 0;
    for (size_t i = 0; i < devices->count; i++)
        namesakes += hd_usb_matches(&devices->at[i], device->serial);
    bool usable = *device->serial && namesakes == 1 && !strpbrk(device->serial, ", ");
    char name[sizeof device->name];
    snprintf(name, sizeof name, "usb:%s", usable ? device->serial : device->port);
    memcpy(device->name, name, sizeof name);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const struct hd_usb_device *)a)->name, ((const struct hd_usb_device *)b)->name);
}

struct hd_usb_devices *hd_list_usb_devices(void) {
    struct hd_usb_devices *devices = calloc(1, sizeof *devices);
    DIR *folder = devices ? opendir(DEVICES_FOLDER) : NULL;
    if (!folder)
        return devices;
    for (struct dirent *entry; devices->count < HD_MAX_USB_DEVICES && (entry = readdir(folder));)
        devices->count += describe(&devices->at[devices->count], entry->d_name);
    closedir(folder);
    for (size_t i = 0; i < devices->count; i++)
        choose_name(devices, &devices->at[i]);
    qsort(devices->at, devices->count, sizeof *devices->at, compare_names);
    return devices;
}

bool hd_usb_matches(const struct hd_usb_device *device, const char *wanted) {
    if (!wanted)
        return device->board && !device->board->only_by_name;
    return *wanted &&
           (strcasecmp(device->serial, wanted) == 0 || strcmp(device->port, wanted) == 0);
}

bool hd_find_tty(const struct hd_usb_device *device, char path[HD_USB_STRING_BYTES]) {
    char interface[PATH_MAX];
    snprintf(interface, sizeof interface, DEVICES_FOLDER "/%s/%s:1.%u", device->port, device->port,
             device->bridge->interface);
    DIR *folder = opendir(interface);
    *path = '\0';
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (strncmp(entry->d_name, "ttyUSB", strlen("ttyUSB")) == 0)
            snprintf(path, HD_USB_STRING_BYTES, "/dev/%.32s", entry->d_name);
    if (folder)
        closedir(folder);
    return *path;
}
