/* Sends a command's files and folders through the pipeline, for `add` and `inspect`. What cannot be
 * read is reported on stderr, and a terminal shows the progress. */
#pragma once

#include "cli/command.h"
#include "ingest/pipeline/pipeline.h"

typedef struct
{
  NewsPipelineMode mode;
  /* Nullable; runs on another thread. @file is as the user gave it. */
  void (*record) (const char *file, NewsRecord *record, gpointer data);
  gpointer data;

  NewsResult totals; /* `refused` counts whole files too */
} NewsInputs;

/* For a command that calls the next. */
extern const GOptionEntry news_input_options[];

gboolean news_inputs_run (NewsInputs *inputs, NewsCall *call, GError **error);
