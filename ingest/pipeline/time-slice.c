#include "ingest/pipeline/time-slice.h"

#include <linux/sched/types.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's own turns are at most 3 ms. */
#define TURN_NANOSECONDS 5000000

void
news_take_long_turns (void)
{
  struct sched_attr attributes = { 0 };
  if (syscall (SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0)
    return;
  attributes.sched_runtime = TURN_NANOSECONDS;
  syscall (SYS_sched_setattr, 0, &attributes, 0);
}
