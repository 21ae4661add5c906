/* The outcome as JUnit XML: a case for each kernel that ran, and one for the program. */
#include "host/tools/cli/outcome.h"

#include <libxml/chvalid.h>
#include <libxml/hash.h>
#include <libxml/tree.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REPORTS = 10 }; /* Of one kernel */

/* libxml2 escapes text, but trusts it to be UTF-8 of characters that XML has. */
static xmlChar *as_xml(const char *text, size_t size) {
    xmlChar *copy = xmlCharStrndup(text, (int)size);
    for (size_t at = 0; copy && at < size;) {
        int length = (int)(size - at), character = xmlGetUTF8Char(copy + at, &length);
        bool overlong = character < (length == 2   ? 0x80
                                     : length == 3 ? 0x800
                                     : length == 4 ? 0x10000
                                                   : 0);
        if (overlong || !xmlIsCharQ(character))
            copy[at++] = '?';
        else
            at += (size_t)length;
    }
    return copy;
}

static void set_text(xmlNode *node, const char *name, const char *text, size_t size) {
    xmlChar *value = as_xml(text, size);
    xmlSetProp(node, BAD_CAST name, value);
    xmlFree(value);
}

static void set_number(xmlNode *node, const char *name, double number, int decimals) {
    char text[32];
    set_text(node, name, text, (size_t)snprintf(text, sizeof text, "%.*f", decimals, number));
}

static xmlNode *add_case(xmlNode *suite, const char *class, const char *name) {
    xmlNode *node = xmlNewChild(suite, NULL, BAD_CAST "testcase", NULL);
    set_text(node, "classname", class, strlen(class));
    set_text(node, "name", name, strlen(name));
    return node;
}

/* The first report makes the case's one failure, and later ones add to its text. */
static void add_report(xmlNode *test, const char *text) {
    if (!test->children) {
        xmlNode *failure = xmlNewChild(test, NULL, BAD_CAST "failure", NULL);
        set_text(failure, "message", text, strcspn(text, "\n"));
    }
    xmlChar *content = as_xml(text, strlen(text));
    xmlNodeAddContent(test->children, content);
    xmlNodeAddContent(test->children, BAD_CAST "\n");
    xmlFree(content);
}

static void add_kernels(xmlNode *suite, const struct hd_outcome *outcome) {
    xmlHashTable *cases = xmlHashCreate(0);
    for (struct hd_entry entry = {0}; hd_next_entry(outcome, &entry);) {
        if (entry.kind == HD_ENTRY_FINISHED)
            continue;
        xmlNode *test = xmlHashLookup(cases, BAD_CAST entry.kernel);
        if (!test && (test = add_case(suite, "kernel", entry.kernel)))
            xmlHashAddEntry(cases, BAD_CAST entry.kernel, test);
        /* `extra` is the application's to use. */
        if (test && entry.kind != HD_ENTRY_LAUNCH && entry.kind != HD_ENTRY_UNFINISHED &&
            test->extra < MAX_REPORTS) {
            test->extra++;
            add_report(test, entry.text);
        }
    }
    /* Last, so that a fault or a timeout gives the failure its message. */
    for (struct hd_entry entry = {0}; hd_next_entry(outcome, &entry);) {
        xmlNode *test =
            entry.kind == HD_ENTRY_UNFINISHED ? xmlHashLookup(cases, BAD_CAST entry.kernel) : NULL;
        if (test && test->extra < MAX_REPORTS) {
            test->extra++;
            struct hd_error report = hd_describe_unfinished(outcome, entry.kernel);
            add_report(test, report.text);
        }
    }
    xmlHashFree(cases, NULL);
}

static void describe(xmlNode *suite, const struct hd_outcome *outcome) {
    add_kernels(suite, outcome);
    xmlNode *program = add_case(suite, "program", outcome->program);
    set_number(program, "time", (double)outcome->milliseconds / 1000, 3);
    char status[48];
    snprintf(status, sizeof status, "the program exited with status %d", outcome->status);
    if (program && (*outcome->problem || outcome->status))
        add_report(program, *outcome->problem ? outcome->problem : status);

    unsigned failures = 0;
    for (const xmlNode *test = suite->children; test; test = test->next)
        failures += test->children != NULL;
    set_text(suite, "name", outcome->program, strlen(outcome->program));
    set_number(suite, "tests", (double)xmlChildElementCount(suite), 0);
    set_number(suite, "failures", failures, 0);
    set_number(suite, "errors", 0, 0);
    set_number(suite, "time", (double)outcome->milliseconds / 1000, 3);
}

bool hd_write_junit(FILE *out, const struct hd_outcome *outcome) {
    xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
    xmlNode *root = xmlNewNode(NULL, BAD_CAST "testsuites");
    xmlDocSetRootElement(document, root);
    xmlNode *suite = xmlNewChild(root, NULL, BAD_CAST "testsuite", NULL);
    xmlChar *text = NULL;
    int size = 0;
    if (suite) {
        describe(suite, outcome);
        xmlDocDumpFormatMemoryEnc(document, &text, &size, "UTF-8", 1);
    }
    xmlFreeDoc(document);
    bool written = text != NULL;
    if (written)
        fwrite(text, 1, (size_t)size, out);
    xmlFree(text);
    return written;
}
