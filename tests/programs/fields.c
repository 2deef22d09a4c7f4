/* Static data of every shape in C. */
#include "probe.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct ring {
    int head, tail;
    char tag;
    long slots[3];
};

typedef struct {
    char first;
    struct ring ring[4];
    short grid[3][5][7];
    union {
        long whole;
        struct {
            int low, high;
        } half;
    } word;
    struct {
        char inner;
        union {
            int only;
        };
    };
    unsigned one : 3, two : 5, wide : 12, : 4, last : 2;
    pthread_mutex_t lock;
    _Atomic long count;
    enum { IDLE, BUSY } state;
} state_t;

state_t zeroed;
volatile state_t filled = {.first = 1};
struct ring far[100000]; /* most of it lies past the file's last page */
struct {
    int length, items[];
} flexible = {3, {1, 2, 3}};
static long scalar;
const char *const *names[2][3];
int (*callback)(void);
char (*row)[4];

/* The first byte that setting a bit field changes. */
#define BITS(member)                                                                                         \
    do {                                                                                                     \
        state_t blank;                                                                                       \
        memset(&blank, 0, sizeof blank);                                                                     \
        blank.member--;                                                                                      \
        size_t at = 0;                                                                                       \
        while (!*BYTE(blank, at))                                                                            \
            at++;                                                                                            \
        probe(BYTE(zeroed, at), "zeroed", "zeroed." #member, at);                                            \
    } while (0)

static inline void locals(void)
{
    static struct ring local;
    MEMBER(local, tail);
    {
        static int nested[9];
        PATH(nested, nested[8]);
    }
}

int main(void)
{
    MEMBER(zeroed, first);
    MEMBER(zeroed, ring[1].head);
    MEMBER(zeroed, ring[1].tail);
    MEMBER(zeroed, ring[3].slots[2]);
    INSIDE(zeroed, ring[2].slots[0], 7);
    MEMBER(zeroed, grid[2][3][4]);
    MEMBER(zeroed, word.whole);
    MEMBER(zeroed, word.half.high);
    MEMBER(zeroed, inner);
    MEMBER(zeroed, only);
    INSIDE(zeroed, lock, 8);
    MEMBER(zeroed, count);
    MEMBER(zeroed, state);
    BITS(one);
    BITS(wide);
    BITS(last);
    PADDING(zeroed, 1);
    PADDING(zeroed, OFFSET(zeroed, ring[1].tag) + 1);
    MEMBER(filled, ring[2].tag);
    MEMBER(flexible, items[2]);
    PATH(far, far[0].tail);
    PATH(far, far[99999].slots[2]);
    PATH(scalar, scalar);
    PATH(names, names[1][2]);
    PATH(callback, callback);
    PATH(row, row);
    locals();

    char *on_heap = malloc(8192);
    probe(on_heap + 4096, "", "", 0);
    free(on_heap);
    return 0;
}
