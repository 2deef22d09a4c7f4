#include "convert/names/expressions.h"

#include "convert/base/lock.h"

static pthread_mutex_t parsing = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;

const Dwarf_Op *expression_sole_operation(Dwarf_Attribute *attribute)
{
    LOCK_UNTIL_RETURN(&parsing);
    Dwarf_Op *ops;
    size_t count;
    return dwarf_getlocation(attribute, &ops, &count) == 0 && count == 1 ? ops : NULL;
}

bool expression_next_location(Dwarf_Attribute *list, struct listed_location *location)
{
    LOCK_UNTIL_RETURN(&parsing);
    location->next = dwarf_getlocations(list, location->next, &location->base, &location->start,
                                        &location->end, &location->ops, &location->count);
    return location->next > 0;
}
