#include "sim/usb/products.h"

#include <linux/usb/ch9.h>
#include <string.h>

static const struct hd_product products[] = {
    {"ulx3s", "FER-RADIONA-EMARD", "ULX3S FPGA 85K v3.0.8", "K00001", 0x6015, HD_FT231X, .ports = 1,
     .fifo_bytes = 512},
    {"icebreaker", "1BitSquared", "iCEBreaker V1.0e", "ib000001", 0x6010, HD_FT2232H, .ports = 2,
     .serial_port = 1, .fifo_bytes = 4096, .high_speed = true},
};

enum { FTDI = 0x0403, MANUFACTURER = 1, NAME, SERIAL, US_ENGLISH = 0x0409 };

const struct hd_product *hd_product_of(const char *board) {
    for (size_t i = 0; i < G_N_ELEMENTS(products); i++)
        if (g_str_has_prefix(board, products[i].board_prefix))
            return &products[i];
    return NULL;
}

void hd_use_ft2232d(struct hd_product *product) {
    product->release = HD_FT2232D;
    product->high_speed = false;
    product->fifo_bytes = 384;
}

uint32_t hd_idcode_of(const char *board) {
    return g_str_has_prefix(board, "ulx3s-12f")   ? 0x21111043
           : g_str_has_prefix(board, "ulx3s-25f") ? 0x41111043
           : g_str_has_prefix(board, "ulx3s-45f") ? 0x41112043
                                                  : 0x41113043;
}

/* A descriptor starts with its length. */
static void append_descriptor(GString *text, const void *descriptor) {
    uint8_t bytes[UINT8_MAX] = {0};
    memcpy(bytes, descriptor, *(const uint8_t *)descriptor);
    for (size_t i = 0; i < bytes[0]; i++)
        g_string_append_printf(text, "%02X", bytes[i]);
}

static void append_descriptors(GString *text, const struct hd_product *product) {
    append_descriptor(text, &(struct usb_device_descriptor){
                                USB_DT_DEVICE_SIZE, USB_DT_DEVICE, .bcdUSB = 0x0200,
                                .bMaxPacketSize0 = product->release == HD_FT2232H ? 64 : 8, FTDI,
                                product->id, product->release, MANUFACTURER, NAME,
                                *product->serial ? SERIAL : 0, 1});
    unsigned port_bytes = USB_DT_INTERFACE_SIZE + 2 * USB_DT_ENDPOINT_SIZE;
    append_descriptor(
        text, &(struct usb_config_descriptor){USB_DT_CONFIG_SIZE, USB_DT_CONFIG,
                                              USB_DT_CONFIG_SIZE + product->ports * port_bytes,
                                              product->ports, 1, 0, USB_CONFIG_ATT_ONE, 250});
    for (unsigned port = 0; port < product->ports; port++) {
        append_descriptor(text, &(struct usb_interface_descriptor){USB_DT_INTERFACE_SIZE,
                                                                   USB_DT_INTERFACE, port, 0, 2,
                                                                   0xff, 0xff, 0xff, NAME});
        for (unsigned out = 0; out < 2; out++)
            append_descriptor(text,
                              &(struct usb_endpoint_descriptor){
                                  USB_DT_ENDPOINT_SIZE, USB_DT_ENDPOINT,
                                  (out ? USB_DIR_OUT : USB_DIR_IN) | (2 * port + 1 + out),
                                  USB_ENDPOINT_XFER_BULK, hd_packet_size(product), .bInterval = 0});
    }
}

char *hd_product_record(const struct hd_product *product, unsigned port, unsigned address) {
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "P: /devices/usb1/1-%u\nN: bus/usb/001/%03u\n"
                    "E: DEVNAME=/dev/bus/usb/001/%03u\nE: DEVTYPE=usb_device\nE: SUBSYSTEM=usb\n"
                    "A: busnum=1\\n\nA: devnum=%u\\n\nA: dev=189:%u\\n\nA: speed=%u\\n\n"
                    "A: bConfigurationValue=1\\n\nA: idVendor=%04x\\n\nA: idProduct=%04x\\n\n"
                    "A: bcdDevice=%04x\\n\n"
                    "A: manufacturer=%s\\n\nA: product=%s\\n\n",
                    port, address, address, address, address - 1, product->high_speed ? 480 : 12,
                    FTDI, product->id, product->release, product->manufacturer, product->name);
    if (*product->serial)
        g_string_append_printf(text, "A: serial=%s\\n\n", product->serial);
    g_string_append(text, "H: descriptors=");
    append_descriptors(text, product);
    return g_string_free(g_string_append_c(text, '\n'), false);
}

size_t hd_string_descriptor(const struct hd_product *product, unsigned index, uint8_t *bytes) {
    const char *strings[] = {"", product->manufacturer, product->name, product->serial};
    if (index >= G_N_ELEMENTS(strings))
        return 0;
    size_t size = 2;
    if (index == 0) {
        bytes[size++] = US_ENGLISH & 0xff;
        bytes[size++] = US_ENGLISH >> 8;
    }
    for (const char *text = strings[index]; *text && size < UINT8_MAX - 1; text++) {
        bytes[size++] = (uint8_t)*text;
        bytes[size++] = 0;
    }
    bytes[0] = (uint8_t)size;
    bytes[1] = USB_DT_STRING;
    return size;
}
