/* The reader's pages, scripts and styles, which are built into the program. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *path; /* "/static/app.js" */
  const char *data;
  gsize size;
} NewsReaderFile;

/* Made by scripts/build/embed-reader.py. Ends at a NULL path. */
extern const NewsReaderFile news_reader_files[];

/* Returns: (transfer full): their paths to their NewsContent. */
GHashTable *news_reader_files_new (void);
