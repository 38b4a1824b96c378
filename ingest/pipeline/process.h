/* One newsfs-reader process and its scratch folder. It dies with the thread that started it.
 * It parses strangers' files, so nothing that it says is taken on trust. */
#pragma once

#include "ingest/worker/protocol.h"

typedef struct NewsProcess NewsProcess;

/* Its scratch folder is made in @scratch_dir. */
NewsProcess *news_process_start (const char *scratch_dir, int niceness, GError **error);

/* Lets an idle process end by itself. */
void news_process_stop (NewsProcess *process);

/* Returns: (transfer full): how it ended: "Segmentation fault". */
char *news_process_kill (NewsProcess *process);

NewsChannel *news_process_channel (NewsProcess *process);

/* Moves the plain file that it calls @name out of its reach.
 * Returns: (transfer full): the new path, in @scratch_dir. */
char *news_process_take_file (NewsProcess *process, const char *name, GError **error);

/* Returns: (transfer full): the names of the files that its replies have named. */
GPtrArray *news_process_list_replies (NewsProcess *process);

/* Removes whatever else it left in its scratch folder. */
void news_process_tidy (NewsProcess *process);
