// rtl-<configuration>.so: clocks the Verilated sim_top and connects its pins to the board.
#include <cstdarg>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

// First, as it sets a macro that Verilator's headers would otherwise define.
#include "sim/harness/verilator_output.h"

#include "Vsim_top.h"
#include "hw/float_rules.h"
#include "hw/simulator.h"
#include "identity.h"
#include "sim/harness/board.h"
#include "sim/harness/clocks.h"
#include "sim/harness/line_counts.h"
#include "sim/harness/wave.h"

namespace {

thread_local char lastMessage[1024];

// Verilator reports "Assertion failed in TOP.sim_top.INSTANCE.RULE: ...", and then stops.
std::string brokenRule(const std::string &file, int line) {
    const std::string message = lastMessage, top = "sim_top.";
    size_t start = message.find(top);
    if (start == std::string::npos)
        return file + ":" + std::to_string(line) + ": $stop";
    start += top.size();
    const std::string path = message.substr(start, message.find(':', start) - start);
    const size_t dot = path.rfind('.');
    const std::string name = file.substr(file.rfind('/') + 1);
    return "the rule " + path.substr(dot + 1) + " of " + name.substr(0, name.rfind('.')) +
           " is broken (" + name + ":" + std::to_string(line) + ", in " + path.substr(0, dot) + ")";
}

} // namespace

int hd_verilator_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = std::vsnprintf(lastMessage, sizeof lastMessage, format, arguments);
    va_end(arguments);
    return size;
}

// Verilator's own handlers would end the host program.
void vl_fatal(const char *filename, int linenum, const char * /*hier*/, const char *msg) {
    throw std::runtime_error(std::string(filename ? filename : "") + ":" + std::to_string(linenum) +
                             ": " + msg);
}

void vl_stop(const char *filename, int linenum, const char * /*hier*/) {
    throw std::runtime_error(brokenRule(filename ? filename : "", linenum));
}

void vl_finish(const char *filename, int linenum, const char *hier) {
    vl_fatal(filename, linenum, hier, "$finish");
}

namespace {

const bool FAST_SDRAM = BUILT_IDENTITY[HD_IDENTITY_FAST_SDRAM] != 0;
constexpr int RESET_CYCLES = 8;
constexpr int RANDOM_STATE = 2; // For VerilatedContext::randReset

using BoardPointer = std::unique_ptr<hd_board, decltype(&hd_board_close)>;

class Device {
  public:
    explicit Device(BoardPointer opened) : board(std::move(opened)) {
        context.threads(1);
        context.traceEverOn(Wave::BUILT_IN);
        context.randReset(board->stress_seed ? RANDOM_STATE : 0);
        context.randSeed(static_cast<int>(board->stress_seed % INT32_MAX) + 1);
        select();
        top = std::make_unique<Vsim_top>(&context);
        top->stress_seed_i = board->stress_seed;
        top->tx_ready_i = 1;
        top->trace_i = 0;
        top->blocked_warps_i = 0;
        top->rx_valid_i = 0;
        reset();
        if (board->stress_seed)
            resetInMidKernel();
        top->trace_i = board->lockstep != nullptr;
        top->eval();
    }

    ~Device() {
        select();
    }

    long receive(uint8_t *bytes, size_t capacity, uint64_t cycles) {
        select();
        top->trace_i |= board->inspection.observer.see != nullptr;
        size_t size = 0;
        for (; cycles && size < capacity && !hd_failed(&board->failure); cycles--) {
            bool sends = top->tx_valid_o;
            uint8_t byte = top->tx_data_o;
            tick();
            if (sends)
                bytes[size++] = byte;
            if (sends && byte == HD_LINK_FLAG)
                break;
        }
        return static_cast<long>(size);
    }

    bool recordWave(const char *path, hd_window window) {
        select();
        return wave.open(*top, path, window, board->config.clock_mhz);
    }

    const BoardPointer board;

  private:
    // A device may move between threads, and a thread may use several devices.
    void select() {
        Verilated::threadContextp(&context);
        hd_board_select(board.get());
    }

    // Until the core's own, longer reset has ended, its state may break any rule.
    void reset() {
        context.assertOn(false);
        top->rst_i = 1;
        top->clk_i = top->fast_clk_i = 0;
        top->eval();
        for (unsigned i = 0; i < RESET_CYCLES * hd_clock_steps(FAST_SDRAM); i++)
            setClocks(board->cycle + i / hd_clock_steps(FAST_SDRAM),
                      i % hd_clock_steps(FAST_SDRAM));
        top->rst_i = 0;
        while (top->resetting_o)
            tick();
        context.assertOn(true);
    }

    // Lock-step sits this out: the kernel reads registers and memory that nothing has written.
    void resetInMidKernel() {
        constexpr unsigned MAX_START_CYCLES = 20000, MAX_RUN_CYCLES = 3000;
        hd_lockstep *lockstep = std::exchange(board->lockstep, nullptr);
        bool queued = hd_queue_busy_kernel(&board->input, &board->config);
        for (unsigned i = 0; i < MAX_START_CYCLES && !top->busy_o; i++)
            tick();
        for (unsigned i = hd_garbage(board->stress_seed) % MAX_RUN_CYCLES; i && top->busy_o; i--)
            tick();
        board->lockstep = lockstep;
        if (!queued || !top->busy_o)
            throw std::runtime_error("the kernel of HEDDLE_STRESS did not keep running");
        top->rx_valid_i = 0;
        reset();
        board->in_launch = false;
    }

    void setClocks(uint64_t cycle, unsigned step) {
        const hd_clock_levels levels = hd_clocks_at(FAST_SDRAM, cycle, step);
        top->clk_i = levels.core;
        top->fast_clk_i = levels.sdram;
        top->eval();
        wave.sample(step, hd_clock_steps(FAST_SDRAM), top->counting_o);
    }

    // The memories sample the outputs as they stand before the edge, and answer after it.
    void step(unsigned step) {
        const bool rises = hd_clocks_at(FAST_SDRAM, board->cycle, step).sdram;
        if (!rises || (board->config.cache_bytes && board->stress_seed)) {
            setClocks(board->cycle, step);
        } else if (board->config.cache_bytes) {
            uint16_t data = hd_sdram_edge(
                &board->sdram, {top->sdram_command_o, top->sdram_bank_o, top->sdram_address_o,
                                top->sdram_data_o, top->sdram_drive_o != 0, top->sdram_mask_o});
            setClocks(board->cycle, step);
            top->sdram_data_i = data;
        } else {
            uint32_t data0 = hd_board_ram_edge(board.get(), 0, top->ram0_address_o,
                                               top->ram0_write_o, top->ram_data_o);
            uint32_t data1 = hd_board_ram_edge(board.get(), 1, top->ram1_address_o,
                                               top->ram1_write_o, top->ram_data_o);
            setClocks(board->cycle, step);
            top->ram0_data_i = data0;
            top->ram1_data_i = data1;
        }
    }

    void tick() {
        const unsigned last = hd_clock_steps(FAST_SDRAM) - 1;
        for (unsigned i = 0; i < last; i++)
            step(i);
        top->rx_valid_i =
            !top->rx_valid_i && top->rx_ready_o && !hd_byte_queue_empty(&board->input);
        if (top->rx_valid_i)
            top->rx_data_i = hd_byte_queue_take(&board->input);
        top->blocked_warps_i =
            board->inspection.shuffle.seed ? hd_board_held_warps(board.get()) : 0;
        step(last);
        if (++board->cycle == board->review_cycle)
            hd_board_review(board.get());
    }

    VerilatedContext context;
    std::unique_ptr<Vsim_top> top;
    Wave wave;
    LineCounts lineCounts{context};
};

hd_board &boardOf(void *device) {
    return *static_cast<Device *>(device)->board;
}

void *openDevice(const char *configPath, hd_simulator_options options, char *error,
                 size_t errorSize) {
    BoardPointer board(hd_board_open(configPath, BUILT_IDENTITY, options, error, errorSize),
                       hd_board_close);
    try {
        return board ? new Device(std::move(board)) : nullptr;
    } catch (const std::exception &problem) {
        std::snprintf(error, errorSize, "the RTL did not come out of reset: %s", problem.what());
        return nullptr;
    }
}

void closeDevice(void *device) {
    delete static_cast<Device *>(device);
}

int sendBytes(void *device, const uint8_t *bytes, size_t size) {
    return hd_byte_queue_push(&boardOf(device).input, bytes, size);
}

long receiveBytes(void *device, uint8_t *bytes, size_t capacity, uint64_t cycles) {
    hd_board &board = boardOf(device);
    long size = 0;
    fenv_t host = hd_float_enter(); // For the model, in lock-step.
    try {
        size = static_cast<Device *>(device)->receive(bytes, capacity, cycles);
    } catch (const std::exception &problem) {
        hd_fail(&board.failure, "the RTL stopped at cycle %llu: %s",
                static_cast<unsigned long long>(board.cycle), problem.what());
    }
    fesetenv(&host);
    return hd_failed(&board.failure) ? -1 : size;
}

uint8_t *memoryOf(void *device) {
    return boardOf(device).memory;
}

const char *failureOf(void *device) {
    return boardOf(device).failure.text;
}

bool recordWave(void *device, const char *path, hd_window window) {
    try {
        return static_cast<Device *>(device)->recordWave(path, window);
    } catch (const std::exception &) {
        return false;
    }
}

const hd_inspector inspector = {
    [](void *device, const hd_inspection *wanted) {
        return hd_board_prepare(&boardOf(device), wanted);
    },
    [](void *device, hd_race *race) { return hd_board_race(&boardOf(device), race); },
    [](void *device, hd_warp_place *places) { return hd_board_places(&boardOf(device), places); },
    [](void *device, hd_observer observer) { boardOf(device).inspection.observer = observer; },
    [](void *device, unsigned warp, hd_warp_view *view) {
        return hd_board_view(&boardOf(device), warp, view);
    },
    [](void *device, uint32_t item, uint32_t address, uint8_t *byte) {
        return hd_board_peek(&boardOf(device), item, address, byte);
    },
    [](void *device, uint32_t *addresses) { hd_board_last_addresses(&boardOf(device), addresses); },
    Wave::BUILT_IN ? recordWave : nullptr,
};

} // namespace

extern "C" const hd_simulator heddle_simulator = {
    HD_SIMULATOR_VERSION, openDevice, closeDevice, sendBytes,
    receiveBytes,         memoryOf,   failureOf,   &inspector,
};
