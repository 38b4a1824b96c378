/* Readers turn bytes into stories: one file and one table row for each format.
 *
 * They run in a confined process. They get their input as bytes, write only into the sink's
 * scratch folder, and never open a file or an address that the input names. */
#pragma once

#include "base/error.h"
#include "base/record.h"
#include "base/settings.h"

/* Whether a file that may hold several stories is cut into them. */
typedef enum
{
  NEWS_SPLITTING_IF_SURE,
  NEWS_SPLITTING_ALWAYS,
  NEWS_SPLITTING_NEVER,
} NewsSplitting;

typedef struct
{
  const char *name;       /* the dropped path, in UTF-8, with any archive member; never opened */
  GBytes *bytes;          /* a large file is mapped, so read it front to back */
  const char *mime_type;  /* by content; news_read() sets it */
  const char *head;       /* likewise: how a text begins, past any mark and space; else NULL */
  const char *format;     /* names the reader, where the caller knows it */
  const char *charset;    /* declared by the container or server */
  const char *url;        /* where it was fetched, if known */
  gint64 first_line;      /* of a slice of a file of rows; 0 for a whole file */
  const char *date_order; /* of a slice, where its file shows one: "dmy" or "mdy" */
  const char *note;       /* from the container, for each story read from this */
  guint depth;            /* containers around it */
  gboolean accept_incomplete; /* the user says that a file which looks cut short is whole */
  gboolean describe_only;     /* for `inspect`: make no renditions */
  NewsSettings *settings;
  NewsSplitting splitting;
} NewsInput;

typedef struct NewsSink NewsSink;

/* Takes @record. If its original is NULL, it is the bytes of @input. */
typedef gboolean (*NewsAddFunc) (NewsSink *sink, const NewsInput *input, NewsRecord *record,
                                 GError **error);

struct NewsSink
{
  NewsAddFunc add;

  /* Reports one bad row, entry or member; @raw is kept for the user. @line may be 0. */
  gboolean (*refuse) (NewsSink *sink, const char *name, gint64 line, GBytes *raw,
                      const char *reason, GError **error);

  /* Has a slice of rows or an archive's member read as an input of its own, perhaps by another
   * process, keeping the order. What cannot be read is refused there, and is no error here. */
  gboolean (*defer) (NewsSink *sink, const NewsInput *input, GError **error);

  const char *scratch_dir;

  /* Nullable; see news_sink_alive(). */
  void (*alive) (NewsSink *sink);

  NewsSink *outer; /* of a sink that stands before another */
};

/* A sink that gives stories to @add, and passes all else on to @outer. */
NewsSink news_sink_before (NewsSink *outer, NewsAddFunc add);

/* Long work calls this as it advances, or it is taken for hung. Cheap; from the reader's thread. */
static inline void
news_sink_alive (NewsSink *sink)
{
  if (sink->alive != NULL)
    sink->alive (sink);
}

typedef struct
{
  const char *name;
  gboolean (*accepts) (const NewsInput *input);
  /* Fails with NEWS_ERROR_INCOMPLETE only for input that more bytes could make whole. */
  gboolean (*read) (const NewsInput *input, NewsSink *sink, GError **error);
} NewsReader;

/* Containers inside containers. */
#define NEWS_MAX_DEPTH 8

/* Tells the type, finds the reader and runs it. Gives each story its name, format and extension,
 * unless the reader did, and tidies its text. */
gboolean news_read (const NewsInput *input, NewsSink *sink, GError **error);

/* That tidying alone. */
void news_record_tidy (NewsRecord *record);

/* Loads what readers need from disk. Called once, before the process is confined. */
gboolean news_read_prepare (GError **error);

/* Describes a file inside @container. It borrows @name and @bytes. */
NewsInput news_input_member (const NewsInput *container, const char *name, GBytes *bytes);

/* Returns: (transfer full) (nullable): in lower case, from before any ".gz". */
char *news_input_extension (const NewsInput *input);

/* Whether that is one of @extensions, such as "md|markdown". */
gboolean news_input_has_extension (const NewsInput *input, const char *extensions);

/* Returns: (transfer full): the whole input as UTF-8, by news_text_decode(). */
char *news_input_decode (const NewsInput *input, GError **error);
