/* What is known about the inbox's files that the files do not show, kept across a crash: whether
 * each was closed, and at what size. A record costs one write; the inbox thread syncs them each
 * second. After a power cut the journal may lack records, so then only a file that it vouches for
 * counts as whole. */
#pragma once

#include <glib.h>

/* In place of a size. */
#define NEWS_SIZE_UNCLOSED (-1)
#define NEWS_SIZE_KILLED (-2)
#define NEWS_SIZE_GONE (-3)

typedef struct
{
  gint64 closed_size;
  char *reason; /* nullable: why a reader found it cut short */
} NewsJournalEntry;

typedef struct
{
  char *path;
  int fd;
  guint64 n_records;
  gboolean is_unsynced;
  GString *rewritten; /* between begin and finish */
} NewsJournal;

void news_journal_init (NewsJournal *journal, const char *store_dir);
void news_journal_clear (NewsJournal *journal);

/* Returns: (transfer full): each path's last NewsJournalEntry. */
GHashTable *news_journal_read (NewsJournal *journal, gboolean *power_was_cut);

/* Records are kept only once the journal has been rewritten. */
void news_journal_note (NewsJournal *journal, const char *path, const NewsJournalEntry *record);

/* Replaces the journal with the records noted between these two. @is_last: no more will follow. */
void news_journal_begin_rewrite (NewsJournal *journal, gboolean is_last);
gboolean news_journal_finish_rewrite (NewsJournal *journal, GError **error);
