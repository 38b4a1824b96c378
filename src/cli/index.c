/* newsfs index. A feature string begins with its day, so the table is sorted one day at a time. */

#include "blobs/blobs.h"
#include "catalogue/enclosures.h"
#include "cli/command.h"
#include "render/feature.h"

typedef struct
{
  NewsFeature feature;
  char *line;
} Row;

typedef struct
{
  NewsStore *store;
  const char *prefix;
  GArray *rows;
} Table;

static void
clear_row (gpointer row)
{
  g_free (((Row *) row)->line);
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  int order = memcmp (a, b, sizeof (NewsFeature));
  return order != 0 ? order : strcmp (((const Row *) a)->line, ((const Row *) b)->line);
}

/* With no @part, that is the original or, while it is withheld, the row of the item's own text. */
static char *
locate (NewsStore *store, gint64 version, const char *part, char **host, GError **error)
{
  if (part != NULL || news_original_state (store, version) != NEWS_ORIGINAL_WITHHELD)
    return news_part_location (store, version, part ?: "original", host, error);
  *host = g_strdup (g_get_host_name ());
  return g_strdup_printf ("%s/catalogue.db#records/%" G_GINT64_FORMAT, news_store_dir (store),
                          version);
}

static gboolean
add_row (Table *table, const NewsItem *item, NewsFeatureKind kind, GError **error)
{
  Row row = { news_feature_of (item, kind) };
  g_autofree char *text = news_feature_text (&row.feature);
  if (!g_str_has_prefix (text, table->prefix))
    return TRUE;
  const char *part = kind == NEWS_FEATURE_BODY ? news_best_part (item->entry.type) : NULL;
  g_autofree char *host = NULL;
  g_autofree char *path = locate (table->store, item->entry.version, part, &host, error);
  if (path == NULL)
    return FALSE;
  row.line = g_strjoin ("\t", text, host, path, item->id.text, NULL);
  g_array_append_val (table->rows, row);
  return TRUE;
}

static gboolean
print_day (Table *table, gint64 tag, GError **error)
{
  g_autoptr (NewsSet) items = news_tag_items (table->store, tag, error);
  if (items == NULL)
    return FALSE;
  NEWS_SET_EACH (each, items)
    {
      g_autoptr (NewsItem) item = news_item_load (table->store, each.current_value, error);
      if (item == NULL || !add_row (table, item, NEWS_FEATURE_BODY, error)
          || !add_row (table, item, NEWS_FEATURE_ABSTRACT, error))
        return FALSE;
    }
  g_array_sort (table->rows, compare_rows);
  for (guint i = 0; i < table->rows->len; i++)
    news_print ("%s\n", g_array_index (table->rows, Row, i).line);
  g_array_set_size (table->rows, 0);
  return TRUE;
}

/* "2024/03" gives "202403". */
static char *
digits_of (const NewsTag *tag)
{
  g_auto (GStrv) levels = g_strsplit (tag->key, "/", -1);
  return g_ascii_isdigit (*tag->key) ? g_strjoinv ("", levels) : g_strdup ("00000000");
}

static int
compare_dates (gconstpointer a, gconstpointer b)
{
  g_autofree char *left = digits_of (*(NewsTag *const *) a),
                  *right = digits_of (*(NewsTag *const *) b);
  return strcmp (left, right);
}

static gboolean
print_below (Table *table, gint64 parent, GError **error)
{
  g_autoptr (GPtrArray) dates =
      news_tags_list (table->store, NEWS_FACET_DATE, parent, NULL, 0, 0, error);
  if (dates == NULL)
    return FALSE;
  g_ptr_array_sort (dates, compare_dates);
  for (guint i = 0; i < dates->len; i++)
    {
      const NewsTag *date = dates->pdata[i];
      g_autofree char *digits = digits_of (date);
      if (strncmp (digits, table->prefix, MIN (strlen (digits), strlen (table->prefix))) == 0
          && !(strlen (digits) == 8 ? print_day : print_below) (table, date->tag, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
print_index (NewsCall *call, GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_array_set_clear_func (rows, clear_row);
  news_store_begin_reading (call->store);
  gboolean printed = print_below (&(Table){ call->store, call->args[0] ?: "", rows }, 0, error);
  news_store_end_reading (call->store);
  return printed;
}

NEWS_COMMAND (index, print_index, "[PREFIX]", 0, 1,
              "Print the feature strings that begin with PREFIX (202403, 20240302Chongqing),\n"
              "sorted, each with its host, storage path and item id, separated by tabs.");
