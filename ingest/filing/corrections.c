#include "ingest/corrections.h"

#include "base/fold.h"
#include "catalogue/name-rules.h"
#include "ingest/filing/filer-private.h"
#include "ingest/read/fields.h"

typedef struct
{
  NewsFiler *filer;
  gint64 item;
  gboolean changes_record;
  gboolean gives_category;
} Edit;

/* Returns: (transfer full): the value as it is kept, which no later setting can read otherwise. */
static char *
settle_value (NewsFiler *filer, NewsField field, const char *value, GError **error)
{
  guint64 stars;
  if (field == NEWS_FIELD_STARS && !g_ascii_string_to_unsigned (value, 10, 1, 5, &stars, NULL))
    {
      news_fail (error, NEWS_ERROR_USAGE, "stars takes 1 to 5, not \"%s\"", value);
      return NULL;
    }
  if (!news_correction_check (filer, news_fields[field].name, value, error))
    return NULL;
  NewsDate date;
  const char *order = news_settings_text (news_store_settings (filer->store), "date.order");
  if (field == NEWS_FIELD_DATE && news_date_parse (value, order, &date, NULL))
    return date.has_time ? news_date_format_time (&date) : news_day_format (date.day);
  return g_strdup (value);
}

static gboolean
begin_changing_record (Edit *edit, GError **error)
{
  gboolean is_first = !edit->changes_record;
  edit->changes_record = TRUE;
  return !is_first || news_item_unindex (edit->filer->store, edit->item, error);
}

static gboolean
assign_field (Edit *edit, NewsField field, const char *value, GError **error)
{
  g_autofree char *kept = NULL;
  if (*value != '\0' && (kept = settle_value (edit->filer, field, value, error)) == NULL)
    return FALSE;
  if (field != NEWS_FIELD_STARS && !begin_changing_record (edit, error))
    return FALSE;
  edit->gives_category |= field == NEWS_FIELD_CATEGORY && kept != NULL;
  news_item_set_correction (edit->filer->store, edit->item, news_fields[field].name, kept);
  for (const char *sign = "+-"; news_fields[field].kind == NEWS_KIND_LIST && *sign != '\0'; sign++)
    {
      g_autofree char *change = news_correction_of_change (&news_fields[field], *sign);
      news_item_set_correction (edit->filer->store, edit->item, change, NULL);
    }
  return TRUE;
}

static char *
folded_key (NewsFiler *filer, const NewsFieldInfo *field, const char *name)
{
  g_autofree char *key = news_key_of_name (filer, field->facet, name);
  return news_fold (key ?: name);
}

/* Rewrites the names kept under @sign: without any that is among @names, then with them if @adds.
 */
static void
note_names (Edit *edit, const NewsFieldInfo *field, char sign, const GPtrArray *names,
            gboolean adds)
{
  g_autoptr (GHashTable) corrections = news_item_corrections (edit->filer->store, edit->item);
  g_autofree char *change = news_correction_of_change (field, sign);
  g_autoptr (GPtrArray) old = NULL;
  news_fields_split (&old, g_hash_table_lookup (corrections, change) ?: "");

  g_autoptr (GHashTable) given = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < names->len; i++)
    g_hash_table_add (given, folded_key (edit->filer, field, names->pdata[i]));
  g_autoptr (GString) kept = g_string_new (NULL);
  for (guint i = 0; old != NULL && i < old->len; i++)
    {
      g_autofree char *key = folded_key (edit->filer, field, old->pdata[i]);
      if (!g_hash_table_contains (given, key))
        g_string_append_printf (kept, "%s;", (char *) old->pdata[i]);
    }
  for (guint i = 0; adds && i < names->len; i++)
    g_string_append_printf (kept, "%s;", (char *) names->pdata[i]);
  news_item_set_correction (edit->filer->store, edit->item, change,
                            kept->len > 0 ? kept->str : NULL);
}

static gboolean
change_list (Edit *edit, const NewsFieldInfo *field, char sign, const char *value, GError **error)
{
  g_autoptr (GPtrArray) names = NULL;
  news_fields_split (&names, value);
  if (names == NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "%s%c= needs a name", field->name, sign);
  for (guint i = 0; sign == '+' && i < names->len; i++)
    {
      g_autofree char *key = news_key_of_name (edit->filer, field->facet, names->pdata[i]);
      g_autofree char *ruled = news_name_ruled (edit->filer->store, field->facet, key, 0);
      if (key != NULL && ruled == NULL)
        return news_fail (error, NEWS_ERROR_USAGE, "%s has been dropped; see `newsfs names list`",
                          key);
    }
  note_names (edit, field, '+', names, sign == '+');
  note_names (edit, field, '-', names, sign == '-');
  return begin_changing_record (edit, error);
}

/* Input rows may write a key loosely, but here a stray sign would be a mistyped operator. */
static NewsField
correctable_field (const char *key)
{
  NewsField field = news_field_find (key);
  gboolean has_stray_sign = *key == '-' || g_str_has_suffix (key, "-");
  return news_fields[field].flags & NEWS_CORRECTABLE && !has_stray_sign ? field : NEWS_FIELD_NONE;
}

static gboolean
assign (Edit *edit, const char *assignment, GError **error)
{
  const char *equals = strchr (assignment, '=');
  if (!g_utf8_validate (assignment, -1, NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "A correction must be UTF-8 text");
  if (equals == NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "\"%s\" is not KEY=VALUE", assignment);
  g_autofree char *key = g_strstrip (g_strndup (assignment, equals - assignment));
  g_autofree char *value = g_strstrip (g_strdup (equals + 1));
  char sign = '\0';
  if (g_str_has_suffix (key, "+") || g_str_has_suffix (key, "-"))
    {
      sign = key[strlen (key) - 1];
      key[strlen (key) - 1] = '\0';
      g_strchomp (key);
    }

  gboolean is_connector = g_ascii_strcasecmp (key, "connector") == 0 || g_str_equal (key, "连接符");
  NewsField field = correctable_field (key);
  gboolean is_list = news_fields[field].kind == NEWS_KIND_LIST;
  if (field == NEWS_FIELD_NONE && !is_connector)
    {
      g_autofree char *keys = news_field_names (NEWS_CORRECTABLE);
      return news_fail (error, NEWS_ERROR_USAGE,
                        "\"%s\" cannot be corrected; the keys are %s and connector", key, keys);
    }
  if (sign != '\0' && !is_list)
    return news_fail (error, NEWS_ERROR_USAGE, "%s is no list, so it takes = and not %c=", key,
                      sign);
  if (is_list && strspn (value, "=+-") > 0 && !g_str_equal (value, "-"))
    return news_fail (error, NEWS_ERROR_USAGE, "%s takes =, += or -=, not \"%s\"", key, assignment);

  if (is_connector)
    return news_regroup_to_connector (edit->filer->store, edit->item, value, error);
  if (field == NEWS_FIELD_EVENT)
    return news_regroup_to_name (edit->filer->store, edit->item, value, error);
  return sign != '\0' ? change_list (edit, &news_fields[field], sign, value, error)
                      : assign_field (edit, field, value, error);
}

static gboolean
teach_category (NewsFiler *filer, gint64 item, GError **error)
{
  g_autoptr (NewsRecord) record = news_item_load_record (filer->store, item, error);
  return record != NULL
         && news_comparer_learn_category (filer->comparer, item, record->found.category, error);
}

gboolean
news_item_correct (NewsFiler *filer, gint64 item, const char *const *assignments, GError **error)
{
  Edit edit = { filer, item };
  g_auto (NewsEntry) entry = { 0 };
  if (!news_entry_load (filer->store, item, &entry, error))
    return FALSE;
  for (const char *const *assignment = assignments; *assignment != NULL; assignment++)
    if (!assign (&edit, *assignment, error))
      return FALSE;
  if (edit.changes_record)
    return news_item_rebuild (filer, item, error)
           && (!edit.gives_category || teach_category (filer, item, error));
  news_item_refresh (filer->store, item);
  return TRUE;
}

gboolean
news_correct (NewsStore *store, gint64 item, const char *const *assignments, GError **error)
{
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  return news_filer_begin (filer, error)
         && news_filer_finish (filer, news_item_correct (filer, item, assignments, error), error);
}
