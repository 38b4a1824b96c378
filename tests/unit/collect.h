/* Runs the readers on bytes and keeps all that they give. Deferred inputs are read at once. */
#pragma once

#include "ingest/read/reader.h"

#include <string.h>

typedef struct
{
  NewsSink sink;
  GPtrArray *records;  /* NewsRecord, each with its original */
  GPtrArray *refusals; /* "NAME:LINE: reason" */
  guint deferred;
  GError *error; /* of the input as a whole */
} Collected;

static inline gboolean
collect_add (NewsSink *sink, const NewsInput *input, NewsRecord *record,
             G_GNUC_UNUSED GError **error)
{
  if (record->original == NULL)
    record->original = g_bytes_ref (input->bytes);
  g_ptr_array_add (((Collected *) sink)->records, record);
  return TRUE;
}

static inline gboolean
collect_refuse (NewsSink *sink, const char *name, gint64 line, G_GNUC_UNUSED GBytes *raw,
                const char *reason, G_GNUC_UNUSED GError **error)
{
  g_ptr_array_add (((Collected *) sink)->refusals,
                   g_strdup_printf ("%s:%" G_GINT64_FORMAT ": %s", name, line, reason));
  return TRUE;
}

static inline gboolean
collect_defer (NewsSink *sink, const NewsInput *input, GError **error)
{
  g_autoptr (GError) refusal = NULL;
  ((Collected *) sink)->deferred++;
  return news_read (input, sink, &refusal)
         || collect_refuse (sink, input->name, input->first_line, NULL, refusal->message, error);
}

/* @scratch_dir may be NULL for readers that make no files. */
static inline Collected *
collect_input (const NewsInput *input, const char *scratch_dir)
{
  Collected *collected = g_new0 (Collected, 1);
  collected->sink = (NewsSink){ collect_add, collect_refuse, collect_defer, scratch_dir };
  collected->records = g_ptr_array_new_with_free_func ((GDestroyNotify) news_record_free);
  collected->refusals = g_ptr_array_new_with_free_func (g_free);
  gboolean succeeded = news_read (input, &collected->sink, &collected->error);
  g_assert_true (succeeded == (collected->error == NULL));
  return collected;
}

static inline Collected *
collect_bytes (const char *name, const void *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  return collect_input (&(NewsInput){ .name = name, .bytes = bytes }, NULL);
}

static inline Collected *
collect_text (const char *name, const char *text)
{
  return collect_bytes (name, text, strlen (text));
}

/* Asserts that all went well and gave one story. Borrowed. */
static inline NewsRecord *
collected_record (const Collected *collected)
{
  g_assert_no_error (collected->error);
  g_assert_cmpuint (collected->refusals->len, ==, 0);
  g_assert_cmpuint (collected->records->len, ==, 1);
  return collected->records->pdata[0];
}

static inline void
collected_free (Collected *collected)
{
  g_ptr_array_unref (collected->records);
  g_ptr_array_unref (collected->refusals);
  g_clear_error (&collected->error);
  g_free (collected);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Collected, collected_free)
