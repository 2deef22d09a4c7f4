// Static data of the shapes that C++ adds.
#include "probe.h"

#include <array>
#include <atomic>

struct Empty {};
struct Left : Empty {
    int left;
    static long instances;
};
struct Right {
    virtual void method() {}
    long right;
};
struct Derived : Left, Right {
    std::atomic<long> hits;
    std::atomic<bool> ready;
    std::array<std::atomic<int>, 4> counters;
    std::array<Left, 3> lefts;
};
struct Diamond : virtual Left {
    long own;
};

long Left::instances;
Derived derived;
Diamond diamond;
std::atomic<int> total;

namespace outer {
namespace inner {
template <typename T> struct Box {
    char tag;
    T value;
    static Box shared;
};
template <typename T> Box<T> Box<T>::shared;
Box<Left> box;
} // namespace inner

int &counter()
{
    static int calls[4];
    return calls[3];
}
} // namespace outer

int main()
{
    PATH(derived, derived.left);
    PATH(derived, derived.right);
    PATH(derived, derived.hits);
    PATH(derived, derived.ready);
    PATH(derived, derived.counters[2]);
    PATH(derived, derived.lefts[1].left);
    probe(&derived, "derived", "derived._vptr", 0);
    PATH(diamond, diamond.own);
    PATH(total, total);
    PATH(Left::instances, Left::instances);
    PATH(outer::inner::box, outer::inner::box.value.left);
    PATH(outer::inner::Box<long>::shared, outer::inner::Box<long>::shared.value);
    probe(&outer::counter(), "outer::counter()::calls", "outer::counter()::calls[3]", 3 * sizeof(int));
}
