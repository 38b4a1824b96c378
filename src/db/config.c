/* The settings kept in a store. */

#include "db/db.h"

#include <unistd.h>

typedef struct
{
  NewsSettings *values;
  gboolean is_fresh;
  const char *language; /* nullable: in place of the setting */
} Config;

static gpointer
create (NewsStore *store G_GNUC_UNUSED)
{
  Config *config = g_new0 (Config, 1);
  config->values = news_settings_new ();
  return config;
}

static void
outdate (gpointer state)
{
  ((Config *) state)->is_fresh = FALSE;
}

static void
free_config (gpointer state)
{
  g_hash_table_unref (((Config *) state)->values);
  g_free (state);
}

static const NewsModule module = { .create = create, .outdate = outdate, .free = free_config };

static gboolean
is_unset (gpointer key, gpointer value G_GNUC_UNUSED, gpointer stored_keys)
{
  return !g_hash_table_contains (stored_keys, key);
}

char *
news_named_files_dir (const char *store_dir)
{
  return g_build_filename (store_dir, "named", NULL);
}

/* Returns: (transfer full) (nullable) */
static char *
copy_of_missing_file (NewsStore *store, const char *key, const char *path)
{
  if (!g_strv_contains (news_file_settings, key) || *path == '\0' || access (path, F_OK) == 0)
    return NULL;
  g_autofree char *folder = news_named_files_dir (news_store_dir (store));
  g_autofree char *own = g_build_filename (news_store_dir (store), NEWS_OWN_RULES_FILE, NULL);
  /* The store has moved, with its own file in it. */
  if (g_str_has_suffix (path, "/" NEWS_OWN_RULES_FILE) && access (own, F_OK) == 0)
    return g_steal_pointer (&own);
  g_autofree char *copy = g_build_filename (folder, path, NULL);
  return access (copy, F_OK) == 0 ? g_steal_pointer (&copy) : NULL;
}

/* Leaves unchanged values in place, since callers borrow them. */
static void
reload (NewsStore *store, Config *config)
{
  g_autoptr (GHashTable) stored_keys =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (NewsRows) rows = news_db_query (store, "SELECT key, value FROM settings");
  while (news_rows_next (rows))
    {
      const char *key = news_rows_text (rows, 0), *value = news_rows_text (rows, 1);
      g_autofree char *copy = copy_of_missing_file (store, key, value);
      value = copy ?: value;
      g_hash_table_add (stored_keys, g_strdup (key));
      if (g_strcmp0 (g_hash_table_lookup (config->values, key), value) != 0)
        news_settings_put (config->values, key, value);
    }
  if (news_db_has_fault (store))
    return;
  g_hash_table_foreach_remove (config->values, is_unset, stored_keys);
  config->is_fresh = TRUE;
}

NewsSettings *
news_store_settings (NewsStore *store)
{
  Config *config = news_db_module (store, &module);
  news_store_outside_changes (store);
  if (!config->is_fresh)
    reload (store, config);
  return config->values;
}

gboolean
news_store_speaks_chinese (NewsStore *store)
{
  const Config *config = news_db_module (store, &module);
  return g_str_equal (
      config->language ?: news_settings_text (news_store_settings (store), "language"), "zh");
}

void
news_store_speak (NewsStore *store, const char *language)
{
  ((Config *) news_db_module (store, &module))->language = language;
}

char *
news_store_stated_setting (NewsStore *store, const char *key)
{
  return news_db_text (store, "SELECT value FROM settings WHERE key = ?1", key);
}

gboolean
news_store_set (NewsStore *store, const char *key, const char *value, GError **error)
{
  const NewsSetting *setting = news_setting_find (key, error);
  if (setting == NULL)
    return FALSE;
  g_autofree char *checked = news_setting_check (setting, value, error);
  if (checked == NULL)
    return FALSE;
  news_db_run (store, "REPLACE INTO settings VALUES (?1, ?2)", setting->key, checked);
  outdate (news_db_module (store, &module));
  return news_db_ok (store, error);
}
