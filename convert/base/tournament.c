#include "convert/base/tournament.h"

#include <glib.h>

void tournament_add(struct tournament *tournament, uint64_t key, void *stream)
{
    tournament->streams = g_renew(struct entry_of_stream, tournament->streams, tournament->places + 1);
    tournament->streams[tournament->places++] = (struct entry_of_stream){stream, key};
    tournament->count++;
}

/* Plays the matches from this one down, and returns their winner. */
static struct contestant play(struct tournament *tournament, uint32_t match)
{
    if (match >= tournament->playing) {
        uint32_t place = match - tournament->playing;
        return (struct contestant){tournament->streams[place].key, place};
    }
    struct contestant a = play(tournament, 2 * match), b = play(tournament, 2 * match + 1);
    tournament->losers[match] = contestant_beats(a, b) ? b : a;
    return contestant_beats(a, b) ? a : b;
}

void tournament_begin(struct tournament *tournament)
{
    for (uint32_t i = 0; i < tournament->playing; i++)
        tournament->streams[tournament->losers[i].rank % RANK_OF_ENDED].key = tournament->losers[i].key;
    uint32_t kept = 0;
    for (uint32_t place = 0; place < tournament->places; place++)
        if (tournament->streams[place].stream)
            tournament->streams[kept++] = tournament->streams[place];
    tournament->places = tournament->playing = kept;
    if (!kept)
        return;
    tournament->losers = g_renew(struct contestant, tournament->losers, kept);
    *tournament->losers = play(tournament, 1);
}

uint64_t tournament_second_key(const struct tournament *tournament)
{
    uint64_t lowest = UINT64_MAX;
    for (size_t match = (tournament->playing + tournament->losers->rank) / 2; match; match /= 2)
        lowest = MIN(lowest, tournament->losers[match].key);
    return lowest;
}

void tournament_remove(struct tournament *tournament)
{
    uint32_t place = tournament->losers->rank;
    tournament->streams[place].stream = NULL;
    tournament->count--;
    tournament_replay(tournament, (struct contestant){UINT64_MAX, place + RANK_OF_ENDED});
}

void tournament_free(struct tournament *tournament)
{
    g_free(tournament->losers);
    g_free(tournament->streams);
    *tournament = (struct tournament){0};
}
