#include "sim/usb/spi_flash.h"

#include <string.h>

enum {
    WRITE_STATUS = 0x01,
    PROGRAM = 0x02,
    READ = 0x03,
    WRITE_DISABLE = 0x04,
    READ_STATUS = 0x05,
    WRITE_ENABLE = 0x06,
    ERASE_4K = 0x20,
    READ_ID = 0x9f,
    ERASE_64K = 0xd8,
};

enum { HEADER_BYTES = 4, PAGE_BYTES = 256 };

static uint8_t output_byte(const struct hd_spi_flash *flash, uint32_t index) {
    static const uint8_t id[] = {0xef, 0x40, 0x18};
    if (index == 0)
        return 0xff;
    if (flash->command == READ_STATUS)
        return flash->status | flash->write_enabled << 1;
    if (flash->command == READ_ID && index <= sizeof id)
        return id[index - 1];
    if (flash->command == READ && index >= HEADER_BYTES)
        return flash->bytes[(flash->address + index - HEADER_BYTES) % HD_FLASH_BYTES];
    return 0;
}

static bool may_change(const struct hd_spi_flash *flash) {
    return flash->write_enabled && !flash->worn && !(flash->status & HD_FLASH_PROTECTED);
}

bool hd_flash_output(const struct hd_spi_flash *flash) {
    return output_byte(flash, flash->bits / 8) << flash->bits % 8 & 0x80;
}

void hd_flash_clock(struct hd_spi_flash *flash, bool input) {
    uint32_t index = flash->bits++ / 8;
    flash->shifter = (uint8_t)(flash->shifter << 1 | input);
    if (flash->bits % 8)
        return;
    if (index == 0) {
        flash->command = flash->shifter;
    } else if (flash->command == WRITE_STATUS) {
        if (index == 1 && flash->write_enabled && !flash->locked)
            flash->status = flash->shifter & 0xfc;
    } else if (index < HEADER_BYTES) {
        flash->address = (flash->address << 8 | flash->shifter) % HD_FLASH_BYTES;
    } else if (flash->command == PROGRAM && may_change(flash)) {
        uint32_t page = flash->address - flash->address % PAGE_BYTES;
        flash->bytes[page + (flash->address + index - HEADER_BYTES) % PAGE_BYTES] &= flash->shifter;
    }
}

void hd_flash_deselect(struct hd_spi_flash *flash) {
    uint32_t erased = flash->command == ERASE_4K ? 4096 : flash->command == ERASE_64K ? 65536 : 0;
    if (erased && may_change(flash)) {
        memset(flash->bytes + flash->address - flash->address % erased, 0xff, erased);
        flash->erasures++;
    }
    if (erased || flash->command == PROGRAM || flash->command == WRITE_STATUS ||
        flash->command == WRITE_DISABLE)
        flash->write_enabled = false;
    flash->write_enabled |= flash->command == WRITE_ENABLE;
    flash->bits = flash->address = flash->command = 0;
}
