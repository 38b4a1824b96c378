/* One newsfs-reader process and its scratch folder. It dies with the thread that started it.
 * It parses strangers' files, so nothing that it says is taken on trust. */
#pragma once

#include "ingest/worker/protocol.h"

/* All zeroes while none runs. */
typedef struct
{
  pid_t pid;
  NewsChannel *channel;
  int socket; /* the channel's */
  char *dir;
} NewsProcess;

/* Its scratch folder is made in @scratch_dir. */
gboolean news_process_start (NewsProcess *process, const char *scratch_dir, int niceness,
                             GError **error);

/* Lets an idle process end by itself. */
void news_process_stop (NewsProcess *process);

/* Returns: (transfer full): how it ended: "Segmentation fault". */
char *news_process_kill (NewsProcess *process);

/* Moves the plain file that it calls @name out of its reach.
 * Returns: (transfer full): the new path, in @scratch_dir. */
char *news_process_take_file (const NewsProcess *process, const char *name, GError **error);

/* Removes whatever else it left in its scratch folder. */
void news_process_tidy (const NewsProcess *process);
