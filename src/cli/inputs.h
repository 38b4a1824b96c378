/* Sends a command's files and folders through the pipeline, for `add` and `inspect`. What cannot be
 * read is reported on stderr, and a terminal shows the progress. */
#pragma once

#include "cli/command.h"
#include "ingest/pipeline/pipeline.h"

typedef struct
{
  NewsPipelineMode mode;
  gboolean accept_incomplete;
  gboolean splits, keeps_whole;
  /* Nullable; runs on another thread. @file is as the user gave it. */
  void (*record) (const char *file, NewsRecord *record, gpointer data);
  gpointer data;

  NewsResult totals; /* `refused` counts whole files too */
} NewsInputs;

gboolean news_inputs_run (NewsInputs *inputs, NewsCall *call, GError **error);

/* clang-format off */
#define NEWS_ACCEPT_OPTION(inputs) \
  { "accept-incomplete", 0, 0, G_OPTION_ARG_NONE, &(inputs)->accept_incomplete, \
    "Take files that look cut short for whole", NULL }, \
  { "split", 0, 0, G_OPTION_ARG_NONE, &(inputs)->splits, \
    "Take each heading of a text or document for a story of its own", NULL }, \
  { "no-split", 0, 0, G_OPTION_ARG_NONE, &(inputs)->keeps_whole, \
    "Take each text or document for one story", NULL }
/* clang-format on */
