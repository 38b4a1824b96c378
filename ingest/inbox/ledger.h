/* The files in the inbox, and how far each has come. It holds only what lies there now.
 * Not thread-safe. */
#pragma once

#include "base/json.h"
#include "ingest/inbox/journal.h"

#include <sys/stat.h>

#define NEWS_SETTLE_TIME (2 * G_TIME_SPAN_SECOND)

typedef enum
{
  NEWS_FILE_OPEN,
  NEWS_FILE_SETTLING,
  NEWS_FILE_WORKING,
  NEWS_FILE_HELD,    /* until it changes or the user accepts it */
  NEWS_FILE_STALLED, /* until the store works again */
  NEWS_N_FILE_STATES,
} NewsFileState;

typedef struct
{
  char *path;
  NewsFileState state;
  GList link;      /* in its state's queue */
  guint64 arrival; /* counts up */
  guint writers;
  NewsJournalEntry record;
  gint64 whole_size;    /* at which it lost a temporary name, or was uploaded; else 0 */
  gboolean is_killed;   /* one of the present writers was */
  gboolean was_cut_off; /* before they came, when it had this size and time */
  gint64 cut_size;
  struct timespec cut_time;
  gint64 due;    /* monotonic: when it has settled, is tried again, or an open one counts as idle */
  guint rounds;  /* of waiting or trying, since it last changed */
  gint64 size;   /* when an open one was last looked at */
  char *trouble; /* why it is held or stalled */
  gboolean is_accepted;
  int *cancelled; /* of the work on it */
} NewsFile;

typedef struct
{
  char *dir;
  GHashTable *files;
  GQueue queues[NEWS_N_FILE_STATES]; /* longest there first */
  guint64 n_arrivals;
  NewsJournal journal;
} NewsLedger;

/* Takes stock of the folder and the journal, and writes nothing. */
void news_ledger_init (NewsLedger *ledger, const char *store_dir);
void news_ledger_clear (NewsLedger *ledger);

/* Makes the journal short, and starts to keep it. */
gboolean news_ledger_save (NewsLedger *ledger, gboolean is_last, GError **error);
void news_ledger_note (NewsLedger *ledger, const NewsFile *file);

NewsFile *news_ledger_find (NewsLedger *ledger, const char *path);
NewsFile *news_ledger_find_or_add (NewsLedger *ledger, const char *path);
void news_ledger_forget (NewsLedger *ledger, NewsFile *file);

/* For a file that came by no front, so that only its status tells when it last changed. */
NewsFile *news_ledger_discover (NewsLedger *ledger, const char *path, const struct stat *status);

/* Abandons any work on @file. @trouble may be NULL. */
void news_ledger_set_state (NewsLedger *ledger, NewsFile *file, NewsFileState state, gint64 delay,
                            const char *trouble);

/* Whether its writer has declared it finished, so that it need not settle. */
gboolean news_file_came_whole (const NewsFile *file);

/* After any change: the file is open, held for its name or writer, or starts to settle anew. */
void news_ledger_touch (NewsLedger *ledger, NewsFile *file);

/* Follows the renaming of a file, or of a folder with all below it. */
void news_ledger_rename (NewsLedger *ledger, const char *from, const char *to, gboolean is_folder);

/* lstat() of a path in the inbox. */
gboolean news_ledger_stat (const NewsLedger *ledger, const char *path, struct stat *status);

/* Whether a file that came before @arrival is still on its way. One that is open but has stopped
 * growing is not. */
gboolean news_ledger_is_busy (NewsLedger *ledger, guint64 arrival);

/* {"waiting", "working", "incomplete": [{"file", "reason"}], "problems": [text]} */
json_t *news_ledger_report (NewsLedger *ledger);
