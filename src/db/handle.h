/* The inside of a store's handle, for the files of this folder alone. */
#pragma once

#include "db/db.h"

#define NEWS_BUSY_MILLISECONDS 60000
#define NEWS_UPGRADE_LOCK "upgrade.lock"

typedef struct
{
  const NewsModule *module;
  gpointer state;
} NewsModuleSlot;

struct NewsStore
{
  char *dir;
  sqlite3 *connection;
  GHashTable *statements; /* address of the SQL -> NewsRows */
  GError *fault;
  GArray *modules; /* NewsModuleSlot, in the order of first use */
  int lock_fd;     /* write.lock; -1 until the first write */
  gboolean writing;
  gboolean keeps_checksums; /* not while the store is made, upgraded or repaired */
  guint readings;
  gint64 data_version;
  gint64 outside_changes;
  int frames_when_held; /* the log's length when a reader last kept it from starting over */
};

GHashTable *news_db_statements_new (void);

/* Whether this process may open a store whose upgrade has not ended. */
void news_store_admit_upgrading (gboolean admits);
