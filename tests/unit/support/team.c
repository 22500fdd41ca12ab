#include "tests/unit/support/team.h"

#include "tests/unit/support/support.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct mailboxes {
    size_t count;
    pthread_barrier_t barrier;
    const shf_bytes *outgoing[MOST_RANKS];
} mailboxes;

typedef struct team_member {
    mailboxes *mail;
    size_t index;
    test_rank *rank;
    pthread_t thread;
} team_member;

static bool exchange(void *user, const shf_bytes *outgoing, shf_bytes *incoming) {
    team_member *self = user;
    self->mail->outgoing[self->index] = outgoing;
    pthread_barrier_wait(&self->mail->barrier);
    for (size_t other = 0; other < self->mail->count; other++) {
        shf_bytes sent = self->mail->outgoing[other][self->index];
        incoming[other] = (shf_bytes){malloc(sent.length + 1), sent.length};
        if (sent.length > 0) {
            memcpy(incoming[other].data, sent.data, sent.length);
        }
    }
    pthread_barrier_wait(&self->mail->barrier);
    return true;
}

static void *check_as_rank(void *argument) {
    team_member *self = argument;
    test_rank *rank = self->rank;
    shf_team team = {sizeof team, self->index, self->mail->count, exchange, self};
    shf_check_together(rank->context, rank->problem, &team, &rank->result, &rank->error);
    return NULL;
}

void check_as_team(test_rank *ranks, size_t count) {
    mailboxes mail = {.count = count};
    team_member members[MOST_RANKS];
    pthread_barrier_init(&mail.barrier, NULL, (unsigned)count);
    for (size_t i = 0; i < count; i++) {
        members[i] = (team_member){.mail = &mail, .index = i, .rank = &ranks[i]};
        ck_assert_int_eq(pthread_create(&members[i].thread, NULL, check_as_rank, &members[i]), 0);
    }
    for (size_t i = 0; i < count; i++) {
        pthread_join(members[i].thread, NULL);
    }
    pthread_barrier_destroy(&mail.barrier);
}

void test_rank_clear(test_rank *rank) {
    shf_result_destroy(rank->result);
    shf_problem_destroy(rank->problem);
    shf_context_destroy(rank->context);
    *rank = (test_rank){0};
}
