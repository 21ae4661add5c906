#include "host/backend/usb/ftdi.h"

#include "heddle_hw.h"
#include "host/backend/link/transport.h"
#include "host/base/files.h"
#include "host/base/numbers.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum request {
    RESET = 0x00,
    SET_FLOW_CONTROL = 0x02,
    SET_BAUD = 0x03,
    SET_FRAMING = 0x04,
    SET_EVENT_CHARACTER = 0x06,
    SET_ERROR_CHARACTER = 0x07,
    SET_LATENCY = 0x09,
    SET_BIT_MODE = 0x0b,
};

enum { REQUEST_TIMEOUT_MS = 1500, CHARACTER_ENABLED = 0x100 };

bool hd_ftdi_explain(int code, struct hd_error *error) {
    if (code == LIBUSB_ERROR_NO_DEVICE)
        return HD_ERROR(error, "the board was unplugged");
    /* Until the hub notices an unplug, Linux reports it as it does a garbled packet. */
    if (code == LIBUSB_ERROR_IO)
        return HD_ERROR(error, "the board was unplugged, or its cable is bad");
    return HD_ERROR(error, "USB failed (%s); plug the board in again, or try another cable",
                    libusb_strerror(code));
}

static bool request(struct hd_ftdi *ftdi, enum request request, uint16_t value, uint8_t index_high,
                    struct hd_error *error) {
    uint16_t index = (uint16_t)(index_high << 8 | (ftdi->bridge->interface + 1));
    int code = libusb_control_transfer(ftdi->handle, LIBUSB_REQUEST_TYPE_VENDOR, request, value,
                                       index, NULL, 0, REQUEST_TIMEOUT_MS);
    return code >= 0 || hd_ftdi_explain(code, error);
}

/* The divisor has 14 whole bits, then a code for its eighths, then the choice of clock. Divisors
 * between 1 and 2 have codes of their own, and no rate of the link needs one. */
bool hd_ftdi_set_baud(struct hd_ftdi *ftdi, uint32_t baud, struct hd_error *error) {
    static const uint8_t fraction_codes[] = {0, 3, 2, 4, 1, 5, 6, 7};
    bool high_speed = ftdi->bridge->high_speed;
    uint32_t eighths = (8 * (high_speed ? 12000000 : 3000000) + baud / 2) / baud;
    uint32_t divisor = eighths == 8 ? 0 : eighths / 8 | (uint32_t)fraction_codes[eighths % 8] << 14;
    divisor |= (uint32_t)high_speed << 17;
    return request(ftdi, SET_BAUD, (uint16_t)divisor, (uint8_t)(divisor >> 16), error);
}

static bool set_up(struct hd_ftdi *ftdi, struct hd_error *error) {
    static const struct {
        enum request request;
        uint16_t value;
    } steps[] = {
        {RESET, 0},
        {SET_BIT_MODE, 0}, /* A loader may have left it wiggling pins. */
        {SET_FLOW_CONTROL, 0},
        {SET_FRAMING, 8},
        {SET_LATENCY, 1},
        {SET_EVENT_CHARACTER, CHARACTER_ENABLED | HD_LINK_FLAG}, /* A reply leaves at its end. */
        {SET_ERROR_CHARACTER, 0},
        {RESET, 1}, /* These two empty the buffers. */
        {RESET, 2},
    };
    for (size_t i = 0; i < HD_COUNT(steps); i++)
        if (!request(ftdi, steps[i].request, steps[i].value, 0, error))
            return false;
    return true;
}

/* libusb starts a thread, which must take none of the application's signals. */
static int start_libusb(libusb_context **context) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int code = libusb_init(context);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return code;
}

static int open_handle(struct hd_ftdi *ftdi, const struct hd_usb_device *device) {
    libusb_device **list;
    ssize_t count = libusb_get_device_list(ftdi->context, &list);
    if (count < 0)
        return (int)count;
    int code = LIBUSB_ERROR_NO_DEVICE;
    for (ssize_t i = 0; i < count; i++)
        if (libusb_get_bus_number(list[i]) == device->bus &&
            libusb_get_device_address(list[i]) == device->address)
            code = libusb_open(list[i], &ftdi->handle);
    libusb_free_device_list(list, true);
    return code;
}

/* Linux gives an interface to one process at a time, and takes it back when that one dies. */
static int claim(struct hd_ftdi *ftdi) {
    libusb_set_auto_detach_kernel_driver(ftdi->handle, true);
    for (int tries = 1;; tries++) {
        int code = libusb_claim_interface(ftdi->handle, ftdi->bridge->interface);
        ftdi->claimed = code == LIBUSB_SUCCESS;
        if (code != LIBUSB_ERROR_BUSY || tries == HD_BUSY_TRIES)
            return code;
        usleep(HD_BUSY_PAUSE_US);
    }
}

bool hd_ftdi_open(struct hd_ftdi *ftdi, const struct hd_usb_device *device,
                  struct hd_error *error) {
    uint8_t interface = device->bridge->interface;
    *ftdi = (struct hd_ftdi){.bridge = device->bridge,
                             .in_endpoint = LIBUSB_ENDPOINT_IN | (2 * interface + 1),
                             .out_endpoint = 2 * interface + 2};
    int code = start_libusb(&ftdi->context);
    if (code)
        ftdi->context = NULL;
    if (!code && !(code = open_handle(ftdi, device)))
        code = claim(ftdi);
    if (code == LIBUSB_ERROR_ACCESS)
        return HD_ERROR(error,
                        "forbidden: this user may not open " HD_USB_NODE_FORMAT "\n"
                        "  Copy %s/share/heddle/70-heddle.rules to /etc/udev/rules.d as root,\n"
                        "  and plug the board in again. Over SSH, also join the group plugdev.%s",
                        device->bus, device->address, hd_prefix(),
                        device->board ? "" : "\n  Add a rule with this board's product string.");
    if (code == LIBUSB_ERROR_BUSY)
        return HD_ERROR(error,
                        "busy: another program has the board\n"
                        "  Let it end. `fuser -v " HD_USB_NODE_FORMAT "` names it.",
                        device->bus, device->address);
    if (code)
        return hd_ftdi_explain(code, error);
    /* A high-speed chip has small packets behind a full-speed hub. */
    ftdi->packet_size =
        libusb_get_max_packet_size(libusb_get_device(ftdi->handle), ftdi->in_endpoint);
    if (ftdi->packet_size <= HD_FTDI_STATUS_BYTES)
        return HD_ERROR(error, "the device does not have the endpoints of an %s",
                        device->bridge->name);
    return set_up(ftdi, error);
}

void hd_ftdi_close(struct hd_ftdi *ftdi) {
    if (ftdi->claimed)
        libusb_release_interface(ftdi->handle, ftdi->bridge->interface);
    if (ftdi->handle)
        libusb_close(ftdi->handle);
    if (ftdi->context)
        libusb_exit(ftdi->context);
    *ftdi = (struct hd_ftdi){0};
}
