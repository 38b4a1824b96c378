/* Bringing a store of an older format up to date.
 *
 * An upgrade runs the migrations' SQL in one transaction, which also makes the table `upgrade`.
 * Then passes, which are written in C and may use every layer, record their progress in that table.
 * It is dropped after the last pass. Until then no process but the upgrading one can open the
 * store, and an upgrade that was stopped goes on where it was. */
#pragma once

#include "db/sweep.h"

typedef gboolean (*NewsUpgradeFunc) (const char *dir, GError **error);

/* Sets what news_store_open() calls when it meets an outdated store. Without it, that fails. */
void news_store_set_upgrader (NewsUpgradeFunc func);

/* What a pass did last may be run again after a crash. It has one of three functions. */
typedef struct
{
  const char *name;
  /* Runs within one transaction. */
  gboolean (*change) (NewsStore *store, GError **error);
  /* Begins its own. */
  gboolean (*whole) (NewsStore *store, NewsProgressFunc progress, GError **error);
  /* Likewise, for a slice of the rows of @table, by their numbers. */
  gboolean (*slice) (NewsStore *store, gint64 first, gint64 end, GError **error);
  const char *table;
} NewsUpgradePass;

typedef struct
{
  const NewsUpgradePass *passes;
  guint n_passes;
  void (*begin_step) (const char *name, guint number, guint total);
  NewsProgressFunc progress;
} NewsUpgrade;

/* Does nothing to a store that is up to date, and waits for an upgrade that is under way. */
gboolean news_store_upgrade (const char *dir, const NewsUpgrade *upgrade, GError **error);
