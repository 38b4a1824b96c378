/* What a worker's reader said about one task. A runner plays it back as if its own had said it. */
#pragma once

#include "ingest/pipeline/cluster/message.h"

#include <sys/stat.h>

typedef struct NewsAnswer
{
  NewsUpload *input;        /* nullable: the input on S3, which serves as the original */
  struct stat input_status; /* of a file, as it was sent */

  GBytes *message;
  NewsCursor replies; /* within the message, each a kind and a run, the last an END */
  GHashTable *files;  /* names to NewsPayload */
} NewsAnswer;

NewsAnswer *news_answer_new (void);
void news_answer_free (NewsAnswer *answer);

/* Takes one task's part from @cursor, which is within @message, or sets it damaged. */
void news_answer_read (NewsAnswer *answer, NewsCursor *cursor, GBytes *message,
                       const NewsDepot *depot);

gboolean news_answer_next (NewsAnswer *answer, guint8 *kind, NewsCursor *body);

/* The file of that name if it is on S3 already, else NULL. Borrowed. */
NewsUpload *news_answer_upload (const NewsAnswer *answer, const char *name);

/* Returns: (transfer full): the path of a new file in the store's scratch folder that holds it. */
char *news_answer_take_file (const NewsAnswer *answer, NewsStore *store, const char *name,
                             GError **error);

/* Returns: (transfer full): a path in @scratch_dir that nothing else has. */
char *news_scratch_path (const char *scratch_dir);
