#include "store/search/texts.h"

#include "store/db.h"

void
news_item_texts_clear (NewsItemTexts *texts)
{
  g_clear_pointer (&texts->stories, g_ptr_array_unref);
  g_clear_pointer (&texts->copies, g_array_unref);
  g_clear_error (&texts->error);
}

static NewsStory *
load_story (NewsItemTexts *texts, guint number)
{
  if (number == 0)
    return news_item_load_story (texts->store, texts->item, &texts->error);

  if (texts->copies == NULL)
    texts->copies = news_db_numbers (texts->store,
                                     "SELECT v.version FROM items i JOIN versions v USING (item)"
                                     " WHERE item = ?1 AND v.version != i.version",
                                     texts->item);
  if (number > texts->copies->len)
    return NULL;
  return news_version_load (texts->store, g_array_index (texts->copies, gint64, number - 1),
                            &texts->error);
}

const NewsStory *
news_item_texts_get (NewsItemTexts *texts, guint number)
{
  if (texts->stories == NULL)
    texts->stories = g_ptr_array_new_with_free_func ((GDestroyNotify) news_story_free);
  if (number < texts->stories->len)
    return texts->stories->pdata[number];

  NewsStory *story = texts->error == NULL ? load_story (texts, number) : NULL;
  if (story != NULL)
    g_ptr_array_add (texts->stories, story);
  return story;
}
