/* Sends a command's files and folders through the pipeline, for `add` and `inspect`. What cannot be
 * read is reported on stderr, and a terminal shows the progress. */
#pragma once

#include "cli/command.h"
#include "ingest/pipeline/pipeline.h"

typedef struct
{
  NewsPipelineMode mode;
  gboolean accept_incomplete;
  /* Nullable; runs on another thread. @file is as the user gave it. */
  void (*record) (const char *file, NewsRecord *record, gpointer data);
  gpointer data;

  NewsResult totals; /* `refused` counts whole files too */
} NewsInputs;

gboolean news_inputs_run (NewsInputs *inputs, NewsCall *call, GError **error);

/* clang-format off */
#define NEWS_ACCEPT_OPTION(inputs) \
  { "accept-incomplete", 0, 0, G_OPTION_ARG_NONE, &(inputs)->accept_incomplete, \
    "Take files that look cut short for whole", NULL }
/* clang-format on */
