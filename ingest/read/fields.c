#include "ingest/read/fields.h"

#include "base/error.h"

#include <string.h>

#define MAX_KEY 32
#define MAX_NAMES 1000

/* Each key to twice its field, plus one for an own name. */
static void *
index_keys (G_GNUC_UNUSED void *unused)
{
  GHashTable *index = g_hash_table_new (g_str_hash, g_str_equal);
  for (gsize field = 1; field < NEWS_N_FIELDS; field++)
    for (gsize own = 0; own < 2; own++)
      {
        const char *names = own ? news_fields[field].own_names : news_fields[field].synonyms;
        g_autofree char **keys = g_strsplit (names ?: "", " ", -1);
        for (char **key = keys; *key != NULL; key++)
          g_hash_table_insert (index, *key, GSIZE_TO_POINTER (field * 2 + own));
      }
  return index;
}

static NewsField
look_up (const char *key, gboolean *is_own_name)
{
  static GOnce once = G_ONCE_INIT;
  char plain[MAX_KEY + 1];
  gsize length = 0;
  for (const char *at = key; *at != '\0' && length < MAX_KEY; at++)
    if (strncmp (at, "\u3000", 3) == 0)
      at += 2;
    else if (*at == '-' && (guchar) at[1] >= 0x80 && length > 0 && g_ascii_isalpha (*key))
      break; /* CNKI gives a key in two languages: "Title-题名" */
    else if (*at != '_' && *at != '-' && !g_ascii_isspace (*at))
      plain[length++] = g_ascii_tolower (*at);
  plain[length] = '\0';
  gsize found = GPOINTER_TO_SIZE (g_hash_table_lookup (g_once (&once, index_keys, NULL), plain));
  *is_own_name = found % 2 == 1;
  return found / 2;
}

NewsField
news_field_find (const char *key)
{
  gboolean is_own_name = FALSE;
  return look_up (key, &is_own_name);
}

static gsize
separator_size (const char *at)
{
  static const char *const separators[] = { ",", ";", "|", "\n", "，", "；", "、" };
  for (gsize i = 0; i < G_N_ELEMENTS (separators); i++)
    if (strncmp (at, separators[i], strlen (separators[i])) == 0)
      return strlen (separators[i]);
  return 0;
}

void
news_fields_split (GPtrArray **names, const char *value)
{
  /* A list with semicolons keeps its commas: "Paris, Texas; Rome". */
  gboolean keeps_commas = strchr (value, ';') != NULL;
  for (const char *at = value; *at != '\0' && (*names == NULL || (*names)->len < MAX_NAMES);)
    {
      const char *start = at;
      while (*at != '\0' && (separator_size (at) == 0 || (*at == ',' && keeps_commas)))
        at++;
      g_autofree char *name = g_strndup (start, at - start);
      news_texts_add (names, g_strstrip (name));
      at += separator_size (at);
    }
}

/* "date" and "time" may each be whole, or be a day and a time of that day. */
static gboolean
set_date (NewsRecord *record, const char *value, gboolean wins, NewsSettings *settings,
          GError **error)
{
  NewsDate date = { 0 };
  NewsDate *held = &record->date;
  if (news_date_parse_clock (value, &date))
    date.day = held->day;
  else if (!news_date_parse (value, news_settings_text (settings, "date.order"), &date,
                             held->day == 0 || wins ? error : NULL))
    return held->day != 0 && !wins;

  if (held->has_time && (held->day == date.day || held->day == 0) && !(wins && date.has_time))
    held->day = date.day;
  else if (wins || held->day == 0 || held->day == date.day)
    *held = date;
  if (held->day != 0)
    news_text_replace (&record->date_from, g_strdup ("metadata"));
  return TRUE;
}

/* "4", "4.0", "4 stars", "4星" or "★★★★". */
static gboolean
set_stars (NewsRecord *record, const char *value, GError **error)
{
  char *end = NULL;
  double stars = g_ascii_strtod (value, &end);
  if (end == value)
    for (const char *at = value; g_str_has_prefix (at, "★") || *at == '*';
         at = g_utf8_next_char (at))
      stars++;
  if (!(stars >= 1 && stars <= 5) || stars != (int) stars)
    return news_fail (error, NEWS_ERROR_INVALID, "Stars go from 1 to 5, not \"%s\"", value);
  record->stars = (int) stars;
  return TRUE;
}

gboolean
news_fields_set (NewsRecord *record, const char *key, const char *value, NewsSettings *settings,
                 GError **error)
{
  gboolean wins = FALSE;
  NewsField field = look_up (key, &wins);
  value += strspn (value, " \t\r\n");
  if (field == NEWS_FIELD_NONE || *value == '\0')
    return TRUE;
  if (field == NEWS_FIELD_DATE)
    return set_date (record, value, wins, settings, error);
  /* 标签 also means free tags, which are no fault. */
  if (field == NEWS_FIELD_STARS)
    return set_stars (record, value, wins ? error : NULL) || !wins;

  NewsRecordMember stated = news_fields[field].stated;
  if (news_fields[field].kind == NEWS_KIND_LIST)
    news_fields_split (&NEWS_LIST_AT (record, stated), value);
  else if (NEWS_TEXT_AT (record, stated) == NULL || wins)
    news_text_replace (&NEWS_TEXT_AT (record, stated), g_strdup (value));
  return TRUE;
}

void
news_fields_offer (NewsRecord *record, const char *key, const char *value, NewsSettings *settings)
{
  g_autoptr (GError) error = NULL;
  if (!news_fields_set (record, key, value, settings, &error))
    news_texts_add (&record->notes, error->message);
}

gboolean
news_fields_any_stated (const NewsRecord *record)
{
  NEWS_EACH_FIELD (field, 0)
    if (field->own_names != NULL && field != &news_fields[NEWS_FIELD_BODY]
        && ((news_field_is_text (field) && NEWS_TEXT_AT (record, field->stated) != NULL)
            || (field->kind == NEWS_KIND_LIST && NEWS_LIST_AT (record, field->stated) != NULL)))
      return TRUE;
  return record->date.day != 0 || record->stars != 0;
}
