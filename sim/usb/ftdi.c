#include "sim/usb/ftdi.h"

enum {
    RESET,
    SET_MODEM_LINES,
    SET_FLOW_CONTROL,
    SET_BAUD,
    SET_FRAMING,
    GET_STATUS,
    SET_EVENT_CHARACTER,
    SET_ERROR_CHARACTER,
    SET_LATENCY = 9,
    GET_LATENCY,
    SET_BIT_MODE,
};

enum { RESET_PORT, PURGE_TO_SEND, PURGE_RECEIVED };
enum { MODE_SERIAL = 0, MODE_BIT_BANG = 1, MODE_MPSSE = 2, MODE_SYNCHRONOUS_BIT_BANG = 4 };
enum { OVERRUN = 0x02, FRAMING_ERROR = 0x08, SENDER_EMPTY = 0x60 };
enum { EIGHT_N_ONE = 8, CHARACTER_ENABLED = 0x100 };

static bool is_serial(const struct hd_ftdi_chip *chip, const struct hd_ftdi_port *port) {
    return port == &chip->ports[chip->product.serial_port];
}

void hd_chip_power_up(struct hd_ftdi_chip *chip) {
    for (size_t i = 0; i < HD_MAX_PORTS; i++) {
        chip->ports[i] = (struct hd_ftdi_port){.latency_ms = 16};
        chip->ports[i].to_send.capacity = chip->product.fifo_bytes;
        chip->ports[i].received.capacity = chip->product.fifo_bytes;
    }
    chip->line.to_send = &chip->ports[chip->product.serial_port].to_send;
    chip->line.received = &chip->ports[chip->product.serial_port].received;
    chip->line.baud = 9600;
}

/* No board wires CTS to the FPGA, so flow control would stop the line. Other framings than the
 * board's are not modelled, and stop it too. */
static bool line_runs(const struct hd_ftdi_port *port) {
    return port->mode == MODE_SERIAL && port->framing == EIGHT_N_ONE && !port->flow_control;
}

/* Both boards are loaded through the first port. Its pins take no time. */
static void run_loader(struct hd_ftdi_chip *chip) {
    struct hd_ftdi_port *port = &chip->ports[0];
    if (chip->product.release != HD_FT231X) {
        if (port->mode == MODE_MPSSE)
            hd_mpsse_run(&chip->mpsse, &chip->flash, &chip->line, &port->to_send, &port->received);
        else
            hd_mpsse_drive(&chip->mpsse, &chip->flash, &chip->line, 0);
        return;
    }
    bool samples = port->mode == MODE_SYNCHRONOUS_BIT_BANG;
    while (hd_fifo_size(&port->to_send) &&
           (samples ? hd_fifo_room(&port->received) != 0 : port->mode == MODE_BIT_BANG)) {
        uint8_t pins =
            hd_jtag_set_pins(&chip->jtag, &chip->flash, &chip->line, hd_fifo_take(&port->to_send));
        if (samples)
            hd_fifo_put(&port->received, pins);
    }
}

void hd_chip_run(struct hd_ftdi_chip *chip, uint32_t microseconds) {
    run_loader(chip);
    if (line_runs(&chip->ports[chip->product.serial_port]))
        hd_line_run(&chip->line, microseconds);
    else
        chip->line.counts.time_us += microseconds;
    for (size_t i = 0; i < HD_MAX_PORTS; i++)
        chip->ports[i].waited_us += microseconds;
}

static double baud_of(const struct hd_ftdi_chip *chip, uint32_t code) {
    static const double fractions[] = {0, 0.5, 0.25, 0.125, 0.375, 0.625, 0.75, 0.875};
    double divisor = (code & 0x3fff) + fractions[code >> 14 & 7];
    double base = chip->product.release == HD_FT2232H && code >> 17 & 1 ? 12e6 : 3e6;
    return base / (divisor == 0 ? 1 : divisor == 1 ? 1.5 : divisor);
}

static int put_status(struct hd_ftdi_chip *chip, const struct hd_ftdi_port *port, uint8_t *bytes) {
    bytes[0] = chip->product.high_speed ? 2 : 1;
    bytes[1] = hd_fifo_size(&port->to_send) ? 0 : SENDER_EMPTY;
    if (is_serial(chip, port)) {
        struct hd_line *line = &chip->line;
        bytes[1] |= (line->overrun ? OVERRUN : 0) | (line->framing_error ? FRAMING_ERROR : 0);
        line->overrun = line->framing_error = false;
    }
    return HD_CHIP_STATUS_BYTES;
}

static int vendor_request(struct hd_ftdi_chip *chip, struct hd_ftdi_port *port,
                          const struct usb_ctrlrequest *request, uint8_t *reply) {
    uint16_t value = request->wValue;
    switch (request->bRequest) {
    case RESET:
        if (value == RESET_PORT)
            port->flow_control = port->event_character = 0;
        if (value != PURGE_RECEIVED)
            port->to_send.taken = port->to_send.put;
        if (value != PURGE_TO_SEND)
            port->received.taken = port->received.put;
        return 0;
    case SET_MODEM_LINES:
    case SET_ERROR_CHARACTER:
        return 0;
    case SET_FLOW_CONTROL:
        port->flow_control = request->wIndex >> 8;
        return 0;
    case SET_BAUD:
        if (is_serial(chip, port))
            chip->line.baud = baud_of(chip, (uint32_t)(request->wIndex >> 8) << 16 | value);
        return 0;
    case SET_FRAMING:
        port->framing = value;
        return 0;
    case GET_STATUS:
        return put_status(chip, port, reply);
    case SET_EVENT_CHARACTER:
        port->event_character = value;
        return 0;
    case SET_LATENCY:
        port->latency_ms = (uint8_t)value;
        return port->latency_ms ? 0 : -1;
    case GET_LATENCY:
        *reply = port->latency_ms;
        return 1;
    case SET_BIT_MODE:
        port->mode = value >> 8;
        return 0;
    default:
        return -1;
    }
}

int hd_chip_control(struct hd_ftdi_chip *chip, const struct usb_ctrlrequest *request,
                    uint8_t *reply) {
    if ((request->bRequestType & USB_TYPE_MASK) == USB_TYPE_VENDOR) {
        unsigned number = MAX(request->wIndex & 0xff, 1);
        return number > chip->product.ports
                   ? -1
                   : vendor_request(chip, &chip->ports[number - 1], request, reply);
    }
    if (request->bRequest == USB_REQ_GET_DESCRIPTOR && request->wValue >> 8 == USB_DT_STRING)
        return (int)hd_string_descriptor(&chip->product, request->wValue & 0xff, reply) ?: -1;
    return -1;
}

size_t hd_chip_write(struct hd_ftdi_chip *chip, unsigned port, const uint8_t *packet, size_t size) {
    struct hd_fifo *fifo = &chip->ports[port].to_send;
    if (hd_fifo_room(fifo) < size)
        return 0;
    for (size_t i = 0; i < size; i++)
        hd_fifo_put(fifo, packet[i]);
    run_loader(chip);
    return size;
}

/* By FTDI's note AN232B-04, it does nothing as the buffer's first byte. */
static bool holds_event(const struct hd_ftdi_port *port) {
    for (size_t i = port->received.taken + 1; i < port->received.put; i++)
        if ((port->received.bytes[i % HD_FIFO_MAX_BYTES] | CHARACTER_ENABLED) ==
            port->event_character)
            return true;
    return false;
}

size_t hd_chip_read(struct hd_ftdi_chip *chip, unsigned number, uint8_t *packet) {
    struct hd_ftdi_port *port = &chip->ports[number];
    size_t capacity = hd_packet_size(&chip->product);
    if (hd_fifo_size(&port->received) < capacity - HD_CHIP_STATUS_BYTES &&
        port->waited_us < 1000U * port->latency_ms && !holds_event(port))
        return 0;
    port->waited_us = 0;
    size_t size = (size_t)put_status(chip, port, packet);
    while (size < capacity && hd_fifo_size(&port->received))
        packet[size++] = hd_fifo_take(&port->received);
    return size;
}
