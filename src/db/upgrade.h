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

/* A pass begins its own transactions. What it did last may be run again after a crash. */
typedef struct
{
  const char *name;
  /* Either it runs as a whole… */
  gboolean (*whole) (NewsStore *store, NewsProgressFunc progress, GError **error);
  /* …or in slices of the numbers from 1 to what @last_sql gives. */
  NewsSliceFunc slice;
  const char *last_sql;
  gint64 slice_size;
  const char *unit; /* of those numbers, in the plural */
} NewsUpgradePass;

typedef struct
{
  const NewsUpgradePass *passes;
  guint n_passes;
  void (*begin_step) (const char *name, guint number, guint total); /* nullable, like @progress */
  NewsProgressFunc progress;
} NewsUpgrade;

/* Does nothing to a store that is up to date, and waits for an upgrade that is under way. */
gboolean news_store_upgrade (const char *dir, const NewsUpgrade *upgrade, GError **error);
