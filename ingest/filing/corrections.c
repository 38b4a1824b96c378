#include "ingest/corrections.h"

#include "ingest/filing/filer-private.h"
#include "ingest/read/fields.h"

static const char *const field_names[] = {
  [NEWS_FIELD_TITLE] = "title",       [NEWS_FIELD_BODY] = "body",
  [NEWS_FIELD_DATE] = "date",         [NEWS_FIELD_SOURCE] = "source",
  [NEWS_FIELD_URL] = "url",           [NEWS_FIELD_CATEGORY] = "category",
  [NEWS_FIELD_PEOPLE] = "people",     [NEWS_FIELD_PLACES] = "places",
  [NEWS_FIELD_EVENT] = "event",       [NEWS_FIELD_STARS] = NEWS_CORRECTION_STARS,
  [NEWS_FIELD_ABSTRACT] = "abstract", [NEWS_FIELD_COMMENTS] = "comments",
  [NEWS_FIELD_BYLINE] = "byline",     [NEWS_FIELD_LANGUAGE] = "language",
};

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
  if (!news_correction_check (filer, field_names[field], value, error))
    return NULL;
  NewsDate date;
  const char *order = news_settings_text (news_store_settings (filer->store), "date.order");
  if (field == NEWS_FIELD_DATE && news_date_parse (value, order, &date, NULL))
    return date.has_time ? news_date_format_time (&date) : news_day_format (date.day);
  return g_strdup (value);
}

static gboolean
assign_field (Edit *edit, NewsField field, const char *value, GError **error)
{
  g_autofree char *kept = NULL;
  if (*value != '\0' && (kept = settle_value (edit->filer, field, value, error)) == NULL)
    return FALSE;
  if (field != NEWS_FIELD_STARS && !edit->changes_record
      && !news_item_unindex (edit->filer->store, edit->item, error))
    return FALSE;
  edit->changes_record |= field != NEWS_FIELD_STARS;
  edit->gives_category |= field == NEWS_FIELD_CATEGORY && kept != NULL;
  news_item_set_correction (edit->filer->store, edit->item, field_names[field], kept);
  return TRUE;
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

  NewsStore *store = edit->filer->store;
  if (g_ascii_strcasecmp (key, "connector") == 0 || g_str_equal (key, "连接符"))
    return news_regroup_to_connector (store, edit->item, value, error);
  NewsField field = news_field_find (key);
  if (field == NEWS_FIELD_EVENT)
    return news_regroup_to_name (store, edit->item, value, error);
  if (field < G_N_ELEMENTS (field_names) && field_names[field] != NULL)
    return assign_field (edit, field, value, error);
  return news_fail (error, NEWS_ERROR_USAGE,
                    "\"%s\" cannot be corrected; the keys are title, abstract, body, comments, "
                    "byline, date, source, url, language, category, stars, people, places, event "
                    "and connector",
                    key);
}

static gboolean
teach_category (NewsFiler *filer, gint64 item, GError **error)
{
  g_autoptr (NewsRecord) record = news_item_load_record (filer->store, item, error);
  return record != NULL
         && news_comparer_learn_category (filer->comparer, item, record->found.category, error);
}

static gboolean
correct (Edit *edit, const char *const *assignments, GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  if (!news_entry_load (edit->filer->store, edit->item, &entry, error))
    return FALSE;
  for (const char *const *assignment = assignments; *assignment != NULL; assignment++)
    if (!assign (edit, *assignment, error))
      return FALSE;
  if (!edit->changes_record)
    return news_item_refresh (edit->filer->store, edit->item, error);
  return news_item_rebuild (edit->filer, edit->item, error)
         && (!edit->gives_category || teach_category (edit->filer, edit->item, error));
}

gboolean
news_correct (NewsStore *store, gint64 item, const char *const *assignments, GError **error)
{
  g_autoptr (NewsFiler) filer = news_filer_new (store);
  return news_filer_begin (filer, error)
         && news_filer_finish (filer, correct (&(Edit){ filer, item }, assignments, error), error);
}
