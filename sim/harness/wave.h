// Writes every signal to an FST file, in a simulator that was Verilated with --trace-fst. Time is
// the device's: only the cycles of launches pass.
#ifndef HEDDLE_SIM_HARNESS_WAVE_H
#define HEDDLE_SIM_HARNESS_WAVE_H

#include "Vsim_top.h"
#include "hw/inspector.h"

#ifdef HD_WAVES
#include <cstdlib>
#include <memory>
#include <unistd.h>

#include "verilated_fst_c.h"

class Wave {
  public:
    static constexpr bool BUILT_IN = true;

    ~Wave() {
        if (recording == this)
            finish();
    }

    bool open(Vsim_top &top, const char *path, hd_window wanted, uint32_t clockMhz) {
        if (recording || access(path, W_OK) != 0)
            return false;
        file = std::make_unique<VerilatedFstC>();
        top.trace(file.get(), ALL_LEVELS);
        file->open(path);
        window = wanted;
        mhz = clockMhz;
        owner = getpid();
        recording = this;
        // A file that was not closed cannot be read, and programs seldom release their device.
        return std::atexit(finish) == 0 && file->isOpen();
    }

    void sample(unsigned step, unsigned steps, bool counting) {
        if (recording != this || !counting)
            return;
        if (cycle >= window.first)
            file->dump((steps * cycle + step) * PICOSECONDS_PER_MICROSECOND / steps / mhz);
        if (step + 1 == steps && ++cycle >= window.end)
            finish();
    }

  private:
    static constexpr int ALL_LEVELS = 99;
    static constexpr uint64_t PICOSECONDS_PER_MICROSECOND = 1000000;

    static void finish() {
        if (recording && recording->owner == getpid())
            recording->file->close();
        recording = nullptr;
    }

    static inline Wave *recording;
    std::unique_ptr<VerilatedFstC> file;
    hd_window window{};
    uint64_t cycle = 0;
    uint32_t mhz = 1;
    pid_t owner = 0;
};
#else
struct Wave {
    static constexpr bool BUILT_IN = false;

    static bool open(Vsim_top & /*top*/, const char * /*path*/, hd_window /*window*/,
                     uint32_t /*clockMhz*/) {
        return false;
    }

    static void sample(unsigned /*step*/, unsigned /*steps*/, bool /*counting*/) {}
};
#endif

#endif
