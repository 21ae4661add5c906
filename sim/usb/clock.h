/* Who may clock a board. Its time passes while the host waits for USB, in umockdev's thread. A host
 * that waits for a datagram makes no call that the emulator sees, so a board with a cable has a
 * thread of its own, which clocks it whenever it has work. */
#ifndef HEDDLE_SIM_USB_CLOCK_H
#define HEDDLE_SIM_USB_CLOCK_H

#include "sim/usb/line.h"

/* Hold this around every use of a board. */
void hd_lock_boards(void);
void hd_unlock_boards(void);

/* The thread lasts as long as the process. */
void hd_clock_by_itself(struct hd_line *line);

#endif
