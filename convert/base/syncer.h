/* Syncs a file again and again while another thread writes it, so that the final sync has little to do.
 * The middle of a large file then leaves the page cache, where it would crowd out the inputs and the scratch
 * files. */
#pragma once

struct syncer;

/* NULL if there is no thread to be had, which only makes the final sync slower. */
struct syncer *syncer_start(const char *path);
/* Takes NULL too. */
void syncer_stop(struct syncer *syncer);
