/* The debugger's prompt, at a terminal or on a file of commands. */
#include "host/base/settings.h"
#include "host/base/text.h"
#include "host/tools/debugger/debugger.h"

#include <errno.h>
#include <fcntl.h>
#include <histedit.h>
#include <unistd.h>

enum { HISTORY_LINES = 500 };

static int input = STDIN_FILENO;
static EditLine *editor; /* NULL unless the user is typing */
static History *past;

static char *prompt(EditLine *unused) {
    (void)unused;
    static char text[] = "(heddle) ";
    return text;
}

static bool open_terminal(struct hd_error *error) {
    const char *path = hd_setting_text(HD_RUN_DEBUG);
    if (strcmp(path, "-") != 0 && (input = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        return HD_ERROR(error, "cannot read %s: %s", path, strerror(errno));
    if (input != STDIN_FILENO || !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return true;
    if (!(past = history_init()) || !(editor = el_init("heddle", stdin, stdout, stderr)))
        return HD_NO_MEMORY(error);
    history(past, &(HistEvent){0}, H_SETSIZE, HISTORY_LINES);
    el_set(editor, EL_PROMPT, prompt);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_HIST, history, past);
    el_source(editor, NULL);
    puts("`help` lists the commands.");
    return true;
}

/* An empty line repeats the last command, and Ctrl-C drops what has been typed. */
static bool read_typed(char line[HD_MAX_COMMAND_BYTES + 1]) {
    HistEvent event = {0};
    int count;
    const char *typed;
    while (!(typed = el_gets(editor, &count)) && count < 0 && errno == EINTR)
        putchar('\n');
    if (!typed)
        return false;
    if (typed[strspn(typed, HD_BLANKS)])
        history(past, &event, H_ENTER, typed);
    else if (history(past, &event, H_FIRST) == 0)
        typed = event.str;
    snprintf(line, HD_MAX_COMMAND_BYTES + 1, "%s", typed);
    return true;
}

/* A byte at a time, so that what follows the commands is left for the program. */
static bool read_plain(char line[HD_MAX_COMMAND_BYTES + 1]) {
    size_t length = 0;
    ssize_t count;
    char c;
    fputs(prompt(NULL), stdout);
    fflush(stdout);
    while ((count = read(input, &c, 1)) == 1 ? c != '\n' : count < 0 && errno == EINTR)
        if (count == 1 && length < HD_MAX_COMMAND_BYTES)
            line[length++] = c;
    line[length] = '\0';
    if ((count == 1 || length) && !isatty(input))
        puts(line);
    return count == 1 || length;
}

static void serve(struct hd_debugger *debugger) {
    printf(debugger->reason == HD_AT_FAULT ? "%s\nStopped there: " : "%s", debugger->news.text);
    hd_show_place(debugger, NULL);
    char line[HD_MAX_COMMAND_BYTES + 1];
    do {
        fflush(stdout);
        if (!(editor ? read_typed(line) : read_plain(line))) {
            puts("\nThe commands have ended, so the program runs on.");
            hd_session.motion = HD_DETACH;
            break;
        }
    } while (!hd_obey(debugger, line));
    fflush(stdout);
}

const struct hd_front_end hd_terminal = {open_terminal, NULL, serve};
