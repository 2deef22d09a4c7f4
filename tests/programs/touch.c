/* Faults pages in from plain, static and inlined functions, and from the C library. */
#include <string.h>

enum { PAGE = 4096 };
char pages[64][PAGE] __attribute__((aligned(PAGE)));
volatile int counter;

static inline __attribute__((always_inline)) void innermost(volatile char *page)
{
    *page = 1;
    counter++;
}

static inline __attribute__((always_inline)) void middle(int page)
{
    innermost(pages[page]);
    innermost(pages[page + 1]);
}

static __attribute__((noinline)) void local(int count)
{
    for (int page = 0; page < count; page += 2)
        middle(page);
}

__attribute__((noinline)) void exported(size_t size)
{
    memset(pages[32], 1, size);
    counter--;
}

int main(int argc, char **argv)
{
    (void)argv;
    local(8 * argc);
    exported((size_t)argc * 2 * PAGE);
    return 0;
}
