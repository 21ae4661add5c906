// For `make coverage`: saves the RTL's line counts when a device closes, or else when the process
// ends. It has to be destroyed before the model. In any other build it does nothing.
#ifndef HEDDLE_SIM_HARNESS_LINE_COUNTS_H
#define HEDDLE_SIM_HARNESS_LINE_COUNTS_H

#include "verilated.h"

#if VM_COVERAGE
#include <cstdlib>
#include <set>
#include <string>
#include <unistd.h>

#include "verilated_cov.h"

class LineCounts {
  public:
    explicit LineCounts(VerilatedContext &counted) : context(counted) {
        open().insert(this);
    }

    ~LineCounts() {
        if (open().erase(this))
            save();
    }

  private:
    struct Open : std::set<LineCounts *> {
        ~Open() {
            for (LineCounts *counts : *this)
                counts->save();
            clear();
        }
    };

    static Open &open() {
        static Open all;
        return all;
    }

    void save() {
        const char *folder = std::getenv("RTL_COVERAGE_FOLDER");
        std::string path = std::string(folder ? folder : "") + "/XXXXXX";
        if (folder && close(mkstemp(path.data())) == 0)
            context.coveragep()->write(path.c_str());
    }

    VerilatedContext &context;
};
#else
struct LineCounts {
    explicit LineCounts(VerilatedContext & /*counted*/) {}
};
#endif

#endif
