#include "hw/frame.c" /* NOLINT(bugprone-suspicious-include) */
