/* The inside of a store's handle, shared by store.c, db.c and log.c alone. */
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
  int turn_fd;     /* the file whose locks queue the writers; -1 until the first write */
  gboolean writing;
  guint readings;
  gint64 data_version;
  gint64 outside_changes;
  int frames_when_held; /* the log's length when a reader last kept it from starting over */
};

/* Makes SQLite's last error on the connection stick. */
void news_db_note_failure (NewsStore *store);

GHashTable *news_db_statements_new (void);

/* Opens the catalogue, whatever its format. */
NewsStore *news_store_connect (const char *dir, GError **error);

/* Whether this process may open a store whose upgrade has not ended. */
void news_store_admit_upgrading (gboolean admits);
