/* openFPGALoader, as a child process. Options and output are the same from 0.10 to 1.1. */
#ifndef HEDDLE_TOOLS_CLI_LOADER_H
#define HEDDLE_TOOLS_CLI_LOADER_H

#include "host/backend/usb/usb_devices.h"
#include "host/base/error.h"

bool hd_find_loader(struct hd_error *error);

/* The JTAG ID of a known board's FPGA. */
bool hd_read_idcode(const struct hd_usb_device *device, uint32_t *idcode, struct hd_error *error);

/* Shows the loader's progress. */
bool hd_load_bitstream(const struct hd_usb_device *device, const char *path, bool into_flash,
                       struct hd_error *error);

#endif
