#include "report/dimension.h"

#include "base/extra.h"
#include "base/fold.h"
#include "db/db.h"
#include "report/report.h"

const NewsDimension news_dimension_week = { "week", "周", NEWS_FACET_DATE, 3, "date" };
static const NewsDimension byline = { "byline", "作者", NEWS_FACET_OF_FIELD, 0, "byline" };

static const NewsDimension *
find (const char *name, NewsDimension *room, GStringChunk *texts)
{
  if (news_is_among (name, "week 周 星期"))
    return &news_dimension_week;
  if (news_is_among (name, news_fields[NEWS_FIELD_BYLINE].keys))
    return &byline;
  if (!news_extra_is_key (name))
    return news_dimension_find (name);
  g_autofree char *key = news_extra_key (name);
  const char *kept = g_string_chunk_insert (texts, key);
  *room = (NewsDimension){ kept, kept, NEWS_FACET_OF_FIELD, 0, kept };
  return room;
}

static gboolean
refuse (const char *name, GError **error)
{
  g_autoptr (GString) all = g_string_new (NULL);
  for (const NewsDimension *each = news_dimensions (); each->name != NULL; each++)
    g_string_append_printf (all, "%s%s", all->len > 0 ? ", " : "", each->name);
  return news_fail (error, NEWS_ERROR_USAGE,
                    "\"%s\" is no dimension; there are %s, week, byline and extra.NAME", name,
                    all->str);
}

gboolean
news_dimensions_parse (const char *text, const NewsDimension **found, guint *count,
                       NewsDimension *room, GStringChunk *texts, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *folded = news_fold (valid);
  g_auto (GStrv) names = g_strsplit_set (folded, ", ", -1);
  *count = 0;
  for (char **name = names; *name != NULL; name++)
    {
      if (**name == '\0')
        continue;
      if (*count == NEWS_REPORT_MAX_DIMENSIONS)
        return news_fail (error, NEWS_ERROR_USAGE, "A report takes at most %d dimensions",
                          NEWS_REPORT_MAX_DIMENSIONS);
      const NewsDimension *dimension = find (*name, &room[*count], texts);
      if (dimension == NULL)
        return refuse (*name, error);
      for (guint i = 0; i < *count; i++)
        if (g_str_equal (found[i]->name, dimension->name))
          return news_fail (error, NEWS_ERROR_USAGE, "The dimension %s is given twice", *name);
      found[(*count)++] = dimension;
    }
  return *count > 0 || refuse (text, error);
}

gboolean
news_dimension_has (NewsStore *store, const NewsDimension *dimension, const char *key)
{
  if (dimension->level == 0)
    return TRUE;
  if (dimension->facet == NEWS_FACET_DATE && !g_ascii_isdigit (*key))
    return FALSE;

  guint level = 1;
  for (const char *slash = key; (slash = strchr (slash, '/')) != NULL; slash++)
    level++;
  if (dimension->facet == NEWS_FACET_PLACE && dimension->level == NEWS_CITY_LEVEL
      && level < NEWS_CITY_LEVEL)
    return news_db_number (store, "SELECT 1 FROM cities WHERE key = ?1", key);
  return level == dimension->level;
}

gboolean
news_keys_are_in_line (const char *a, const char *b)
{
  for (; *a != '\0' && *a == *b; a++)
    b++;
  return (*a == '\0' && (*b == '\0' || *b == '/')) || (*b == '\0' && *a == '/');
}

static void
append_path (NewsStore *store, gint64 number, GString *path)
{
  g_autoptr (NewsTag) tag = news_tag_load (store, number, NULL);
  if (tag == NULL)
    return;
  if (tag->parent != 0)
    {
      append_path (store, tag->parent, path);
      g_string_append_c (path, '/');
    }
  g_string_append (path, tag->name);
}

char *
news_tag_label (NewsStore *store, NewsFacet facet, gint64 tag, const char *key)
{
  if (facet == NEWS_FACET_DATE)
    return g_strdelimit (g_strdup (key), "/", '-');
  if (!news_facet_is (facet, NEWS_TRANSLATED))
    return g_strdup (key);
  GString *path = g_string_new (NULL);
  append_path (store, tag, path);
  return g_string_free (path, FALSE);
}
