#include "hw/frame.h"
