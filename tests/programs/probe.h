/* Writes to one byte and prints, tab-separated, what its name should be:
 * pid, address, variable, field, offset of the field. */
#pragma once

#include <stddef.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* A child's first write to any page is a fault, whose sample has the exact address. */
static void probe(const volatile void *byte, const char *variable, const char *field, size_t offset)
{
    pid_t child = fork();
    if (!child) {
        *(volatile char *)byte = 1;
        _exit(0);
    }
    waitpid(child, NULL, 0);
    printf("%d\t%zu\t%s\t%s\t%zu\n", child, (size_t)byte, variable, field, offset);
}

#define BYTE(variable, offset) ((const volatile char *)&(variable) + (offset))
#define OFFSET(variable, member) offsetof(__typeof__(variable), member)

/* Some way into a member. */
#define INSIDE(variable, member, bytes)                                                                      \
    probe(BYTE(variable, OFFSET(variable, member) + (bytes)), #variable, #variable "." #member,              \
          OFFSET(variable, member))
#define MEMBER(variable, member) INSIDE(variable, member, 0)
#define PADDING(variable, offset) probe(BYTE(variable, offset), #variable, "", 0)

/* For what offsetof cannot take: `path` is an expression that starts with the variable. */
#define PATH(variable, path) probe(&(path), #variable, #path, BYTE(path, 0) - BYTE(variable, 0))
