/* The sink of a reader process: it analyses each story and sends it to the pipeline. */
#pragma once

#include "ingest/analyse/analyse.h"
#include "ingest/worker/protocol.h"

typedef struct
{
  NewsSink sink;
  NewsChannel *channel;
  NewsAnalyser *analyser;

  /* Of the request in hand. */
  GBytes *input; /* borrowed; NULL for a story that is only analysed */
  gboolean input_is_mapped;
  gboolean has_siblings; /* its stories are rows or entries, not a file's only one */
  NewsRecord *held;      /* the first, until that is known */
  GBytes *last_original; /* nullable; of the latest story */
  NewsSharing sharing;   /* of the story that is sent next */

  guint64 files_made;
  gint64 last_flush;
} NewsReplies;

void news_replies_init (NewsReplies *replies, NewsChannel *channel, const char *scratch_dir);

/* Analyses and sends @record, which it takes. */
void news_replies_record (NewsReplies *replies, NewsRecord *record);

/* Ends the answer to a request. @error may be NULL. */
void news_replies_end (NewsReplies *replies, const GError *error);

/* Exits if the pipeline has gone. */
void news_replies_flush (NewsReplies *replies);
