// Faults pages in from a template, a method, a file-local function and std::atomic.
#include <atomic>

namespace shop {
struct alignas(4096) Page {
    std::atomic<long> hits;
    volatile int plain;
    __attribute__((always_inline)) void set(int value)
    {
        plain = value;
    }
};

template <typename T> __attribute__((noinline)) void fill(T *pages, int count)
{
    for (int i = 0; i < count; i++)
        pages[i].set(i);
}
}

shop::Page pages[16];
volatile int counter;

static __attribute__((noinline)) void count(shop::Page &page)
{
    page.hits.fetch_add(1);
    counter = counter + 1;
}

int main(int argc, char **)
{
    shop::fill(pages, 4 * argc);
    count(pages[8 + argc]);
    count(pages[10 + argc]);
}
