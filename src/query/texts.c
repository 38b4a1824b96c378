#include "query/texts.h"

#include "base/furniture.h"
#include "db/db.h"

void
news_item_texts_clear (NewsItemTexts *texts)
{
  g_clear_pointer (&texts->records, g_ptr_array_unref);
  g_clear_pointer (&texts->tokens, g_ptr_array_unref);
}

static GPtrArray *
load_records (NewsStore *store, gint64 item)
{
  GPtrArray *records = g_ptr_array_new_with_free_func ((GDestroyNotify) news_record_free);
  g_autoptr (NewsRows) copies =
      news_db_query (store,
                     "SELECT v.version FROM items i JOIN versions v USING (item)"
                     " WHERE item = ?1 AND v.version != i.version",
                     item);
  GError *error = NULL;

  g_ptr_array_add (records, news_item_load_record (store, item, &error));
  while (error == NULL && news_rows_next (copies))
    g_ptr_array_add (records, news_version_load (store, news_rows_number (copies, 0), &error));
  if (error != NULL)
    {
      news_db_fault (store, error);
      g_ptr_array_set_size (records, 0);
    }
  return records;
}

static void
free_tokens (gpointer tokens)
{
  if (tokens != NULL)
    g_array_unref (tokens);
}

static void
find_in_section (NewsItemTexts *texts, guint64 section, const char *text,
                 const NewsPattern *pattern, GArray *spans)
{
  if (texts->tokens == NULL)
    texts->tokens = g_ptr_array_new_with_free_func (free_tokens);
  if (texts->tokens->len <= section)
    g_ptr_array_set_size (texts->tokens, section + 1);
  if (texts->tokens->pdata[section] == NULL)
    {
      g_autofree char *news =
          section % NEWS_N_TEXT_PARTS != NEWS_TEXT_TITLE ? news_without_furniture (text) : NULL;

      texts->tokens->pdata[section] = news_tokens (news != NULL ? news : text);
    }

  for (guint at = 0; news_pattern_find (pattern, text, texts->tokens->pdata[section], &at); at++)
    {
      NewsPosition first = section << NEWS_SECTION_SHIFT | at;
      NewsSpan span = { first, first + pattern->n_slots - 1 };

      g_array_append_val (spans, span);
    }
}

void
news_item_texts_find (NewsItemTexts *texts, const NewsPattern *pattern, NewsTextPart wanted,
                      GArray *spans)
{
  if (texts->records == NULL)
    texts->records = load_records (texts->store, texts->item);
  for (guint number = 0; number < texts->records->len; number++)
    {
      const NewsRecord *record = texts->records->pdata[number];
      const char *const parts[] = { [NEWS_TEXT_BODY] = record->body,
                                    [NEWS_TEXT_TITLE] = record->found.title,
                                    [NEWS_TEXT_ABSTRACT] = record->found.abstract };

      for (NewsTextPart part = 0; part < NEWS_N_TEXT_PARTS; part++)
        if (wanted == NEWS_TEXT_BODY || wanted == part)
          find_in_section (texts, number * NEWS_N_TEXT_PARTS + part, parts[part], pattern, spans);
    }
}
