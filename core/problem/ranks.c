#include "core/problem/ranks.h"

#include "core/base/memory.h"

#include <alloca.h>
#include <stdlib.h>

enum {
    MOST_RANKS_ON_STACK = 1 << 15
};

static bool deliver(team *ranks, const shf_bytes *outgoing, shf_bytes *incoming, shf_error *error) {
    memset(incoming, 0, ranks->transport->rank_count * sizeof *incoming);
    if (!ranks->transport->exchange(ranks->transport->user, outgoing, incoming)) {
        ranks->ended = true;
        return fail_run(error, "the ranks could not exchange their messages");
    }
    return true;
}

void team_release(const team *ranks, shf_bytes *incoming) {
    for (size_t rank = 0; rank < ranks->transport->rank_count; rank++) {
        free(incoming[rank].data);
        incoming[rank] = (shf_bytes){0};
    }
}

bool team_start(team *ranks, const shf_team *transport, shf_error *error) {
    *ranks = (team){.transport = transport};
    ranks->envelopes = allocate(transport->rank_count, 2 * sizeof *ranks->envelopes, error);
    if (ranks->envelopes == NULL && transport->rank_count <= MOST_RANKS_ON_STACK) {
        /* The others are waiting to hear from this rank. */
        team last_word = *ranks;
        last_word.envelopes = alloca(transport->rank_count * 2 * sizeof *ranks->envelopes);
        team_agree(&last_word, false, error);
    }
    return ranks->envelopes != NULL;
}

void team_clear(team *ranks) {
    free(ranks->envelopes);
    *ranks = (team){0};
}

/* A rank that is well sends nothing; one that failed sends its status and message. */
bool team_agree(team *ranks, bool ok, shf_error *error) {
    if (ranks->ended) {
        return false;
    }
    size_t count = ranks->transport->rank_count;
    shf_bytes *outgoing = ranks->envelopes;
    shf_bytes *incoming = ranks->envelopes + count;
    char failure[1 + SHF_MESSAGE_SIZE];
    size_t length = 0;
    if (!ok) {
        length = 1 + strlen(error->message);
        failure[0] = (char)error->status;
        memcpy(failure + 1, error->message, length);
    }
    for (size_t rank = 0; rank < count; rank++) {
        outgoing[rank] = (shf_bytes){failure, length};
    }
    deliver(ranks, outgoing, incoming, error);
    for (size_t rank = 0; rank < count && !ranks->ended; rank++) {
        const char *heard = incoming[rank].data;
        if (incoming[rank].length > 0) {
            error_set_failure(error, "%.*s", (int)incoming[rank].length - 1, heard + 1);
            error->status = heard[0] == SHF_BAD_INPUT ? SHF_BAD_INPUT : SHF_FAILED;
            ranks->ended = true;
        }
    }
    team_release(ranks, incoming);
    return !ranks->ended;
}

bool team_exchange(team *ranks, const text *outgoing, shf_bytes *incoming, shf_error *error) {
    size_t count = ranks->transport->rank_count;
    memset(incoming, 0, count * sizeof *incoming);
    if (!team_agree(ranks, true, error)) {
        return false;
    }
    for (size_t rank = 0; rank < count; rank++) {
        ranks->envelopes[rank] = (shf_bytes){(void *)outgoing[rank].bytes, outgoing[rank].length};
    }
    if (!deliver(ranks, ranks->envelopes, incoming, error)) {
        team_release(ranks, incoming);
        return false;
    }
    return true;
}

bool team_tell_all(team *ranks, text message, shf_bytes **heard, shf_error *error) {
    size_t count = ranks->transport->rank_count;
    text *copies = allocate(count, sizeof *copies, error);
    *heard = allocate(count, sizeof **heard, error);
    bool ok = copies != NULL && *heard != NULL;
    for (size_t rank = 0; ok && rank < count; rank++) {
        copies[rank] = message;
    }
    ok = ok && team_exchange(ranks, copies, *heard, error);
    free(copies);
    if (!ok) {
        free(*heard);
        *heard = NULL;
    }
    return ok;
}

void team_forget(const team *ranks, shf_bytes *heard) {
    if (heard != NULL) {
        team_release(ranks, heard);
        free(heard);
    }
}

bool fail_damaged_message(size_t sender, shf_error *error) {
    return fail_run(error, "a message from rank %zu did not arrive whole", sender);
}
