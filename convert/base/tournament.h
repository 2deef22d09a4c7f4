/* Picks, among sorted streams, the one whose next item has the smallest key. Of equal keys, the stream that
 * was added first wins. It is a tree of losers, since replaying that needs no branch that depends on a key.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct contestant {
    uint64_t key;
    uint32_t rank; /* its place in `streams`, plus RANK_OF_ENDED if it has run out */
};

enum { RANK_OF_ENDED = 1 << 30 };

/* All zero is an empty one. */
struct tournament {
    struct contestant
        *losers; /* the winner is the first, and the match at n follows those at 2n and 2n + 1 */
    struct entry_of_stream {
        void *stream; /* NULL once it has run out */
        uint64_t key; /* of one that has been added since the last tournament_begin */
    } * streams;
    uint32_t places, playing; /* in `streams`, and in `losers` */
    uint32_t count;           /* of the streams that have not run out */
};

/* The stream takes part from the next tournament_begin on. */
void tournament_add(struct tournament *tournament, uint64_t key, void *stream);
void tournament_begin(struct tournament *tournament);
void tournament_free(struct tournament *tournament);

/* These need a stream that has not run out. */
static inline void *tournament_winner(const struct tournament *tournament)
{
    return tournament->streams[tournament->losers->rank].stream;
}

static inline uint64_t tournament_lowest_key(const struct tournament *tournament)
{
    return tournament->losers->key;
}

static inline bool contestant_beats(struct contestant a, struct contestant b)
{
    return ((unsigned __int128)a.key << 64 | a.rank) < ((unsigned __int128)b.key << 64 | b.rank);
}

static inline void tournament_replay(struct tournament *tournament, struct contestant rising)
{
    struct contestant *losers = tournament->losers;
    for (size_t match = (tournament->playing + losers->rank) / 2; match; match /= 2) {
        struct contestant other = losers[match];
        uint64_t swap = -(uint64_t)contestant_beats(other, rising);
        uint64_t keys = (other.key ^ rising.key) & swap;
        uint32_t ranks = (other.rank ^ rising.rank) & (uint32_t)swap;
        losers[match] = (struct contestant){other.key ^ keys, other.rank ^ ranks};
        rising = (struct contestant){rising.key ^ keys, rising.rank ^ ranks};
    }
    *losers = rising;
}

/* The winner has moved on to an item with this key. */
static inline void tournament_advance(struct tournament *tournament, uint64_t key)
{
    tournament_replay(tournament, (struct contestant){key, tournament->losers->rank});
}

/* The lowest key of the other streams; UINT64_MAX if there is none. */
uint64_t tournament_second_key(const struct tournament *tournament);

/* The winner has run out. */
void tournament_remove(struct tournament *tournament);
