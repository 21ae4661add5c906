#include "host/backend/board.h"

#include "host/backend/ethernet/ethernet.h"
#include "host/backend/link/control.h"

static void append_cure(const char *board, struct hd_error *error) {
    if (board)
        hd_error_append(error,
                        "\n  Load this release's bitstream with `heddle flash --auto`. In Heddle's "
                        "source tree,\n  `make flash BOARD=%s` builds one and loads it.",
                        board);
    else
        hd_error_append(error, "\n  Flash a bitstream of this release, and check the serial pins; "
                               "see docs/boards/porting.md in Heddle's source tree.");
}

static struct hd_link *connect(struct hd_transport *transport, const char *board,
                               struct hd_config *config, struct hd_error *error) {
    if (!transport)
        return NULL;
    enum hd_heard heard;
    struct hd_link *link = hd_link_open(transport, &heard, error);
    if (!link && heard != HD_HEARD_ERROR) {
        hd_error_format(error, heard == HD_HEARD_NOTHING
                                   ? "blank: the FPGA has no design, or one that says nothing"
                                   : "wrong bitstream: the FPGA sends bytes, but not Heddle's");
        append_cure(board, error);
    }
    if (!link)
        return NULL;
    uint32_t words[HD_IDENTITY_WORDS];
    char problem[256];
    if (hd_link_read(link, HD_CONTROL_IDENTITY, words, HD_IDENTITY_WORDS, error)) {
        if (hd_config_from_identity(config, words, problem, sizeof problem))
            return link;
        hd_error_format(error, "wrong bitstream: %s", problem);
        append_cure(board, error);
    }
    hd_link_close(link);
    return NULL;
}

bool hd_identify_board(struct hd_transport *transport, const char *board, struct hd_found *found,
                       struct hd_error *error) {
    struct hd_link *link = connect(transport, board, &found->config, error);
    if (!link)
        return false;
    bool answered = hd_expect_ethernet(link, &found->ethernet_megabits, error);
    hd_link_close(link);
    return answered;
}

static bool is_same(const struct hd_config *a, const struct hd_config *b) {
    uint32_t words[2][HD_IDENTITY_WORDS];
    hd_config_to_identity(a, words[0]);
    hd_config_to_identity(b, words[1]);
    return memcmp(words[0], words[1], sizeof words[0]) == 0;
}

struct hd_link *hd_take_board(struct hd_transport *transport, const char *board,
                              const struct hd_config *expected, struct hd_error *error) {
    struct hd_config config;
    struct hd_link *link = connect(transport, board, &config, error);
    if (!link)
        return NULL;
    if (!is_same(&config, expected))
        hd_error_format(error, "the board has had another bitstream since this program started");
    else if (hd_link_claim(link, error) && hd_unpair(link, error) && hd_stop_launch(link, error) &&
             hd_pair(link, error))
        return link;
    hd_link_close(link);
    return NULL;
}
