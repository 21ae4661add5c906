#include "host/base/files.h"
#include "host/tools/cli/commands.h"
#include "host/tools/cli/installed.h"
#include "host/tools/cli/words.h"

static int write_extension(int count, char **arguments) {
    (void)count, (void)arguments;
    return hd_run_script("vscode", HD_WORDS((char *)hd_prefix()));
}

HD_SUBCOMMAND(vscode, .run = write_extension,
              .purpose = "Write the debugger's extension for VS Code, and its launch.json");
