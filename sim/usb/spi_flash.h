/* The first 4 MiB of a board's W25Q128 flash, bit by bit. It writes and erases at once. */
#ifndef HEDDLE_SIM_USB_SPI_FLASH_H
#define HEDDLE_SIM_USB_SPI_FLASH_H

#include <stdbool.h>
#include <stdint.h>

enum { HD_FLASH_BYTES = 4 << 20 };

/* Bits of the status: those that protect blocks, and the setting for the lowest 2 MiB. */
enum { HD_FLASH_PROTECTED = 0x1c, HD_FLASH_PROTECT_START = 0x30 };

struct hd_spi_flash {
    uint8_t bytes[HD_FLASH_BYTES];
    bool worn; /* Erasing and writing change nothing. */
    bool write_enabled;
    uint8_t status; /* Any of HD_FLASH_PROTECTED guards all of it here. */
    bool locked;    /* The status cannot be written. */
    unsigned erasures;

    uint32_t bits; /* Since it was selected */
    uint32_t address;
    uint8_t command, shifter;
};

/* The level that it drives for the next clock. */
bool hd_flash_output(const struct hd_spi_flash *flash);
void hd_flash_clock(struct hd_spi_flash *flash, bool input);
void hd_flash_deselect(struct hd_spi_flash *flash);

#endif
