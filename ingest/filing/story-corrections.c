/* A user's corrections to stories. */

#include "base/text.h"
#include "catalogue/events.h"
#include "catalogue/stories.h"
#include "db/ids.h"
#include "ingest/corrections.h"

gint64
news_story_find (NewsStore *store, const char *text, GError **error)
{
  const char *last = strrchr (text, '_') != NULL ? strrchr (text, '_') + 1 : text;
  g_autofree char *id = g_strndup (last, strcspn (last, "/."));
  g_autoptr (NewsStory) story = news_story_load (store, news_story_from_id (store, id), NULL);
  if (story == NULL)
    story = news_story_load_of_event (store, news_event_find (store, text, NULL));
  if (story == NULL)
    news_fail (error, NEWS_ERROR_NOT_FOUND,
               "There is no story %s; give its id, or a connector or an item's id from it", text);
  return story != NULL ? story->story : 0;
}

/* Moves the story that @text stands for into @into, or else the lone event. If @into is 0, that
 * story, or a new one for that event, is the result. Gives 0 on error. */
static gint64
take_in (NewsStore *store, gint64 into, const char *text, GError **error)
{
  g_autoptr (GError) missing = NULL;
  gint64 story = news_story_find (store, text, &missing);
  gint64 event = story == 0 ? news_event_find (store, text, NULL) : 0;
  if (story == 0 && event == 0)
    {
      g_propagate_error (error, g_steal_pointer (&missing));
      return 0;
    }
  if (into == 0)
    into = story != 0 ? story : news_story_create (store);
  if (story != 0)
    news_story_merge (store, into, story);
  else
    news_story_take_event (store, into, event);
  return into;
}

gint64
news_correct_story_merge (NewsStore *store, const char *const *operands, GError **error)
{
  gboolean ok = news_store_begin (store, error);
  gint64 into = 0;
  for (; ok && *operands != NULL; operands++)
    ok = (into = take_in (store, into, *operands, error)) != 0;
  return news_store_finish (store, ok, error) ? into : 0;
}

gint64
news_correct_story_split (NewsStore *store, const GArray *events, GError **error)
{
  if (!news_store_begin (store, error))
    return 0;
  gint64 story = news_story_create (store);
  for (guint i = 0; i < events->len; i++)
    news_story_take_event (store, story,
                           news_event_resolve (store, g_array_index (events, gint64, i)));
  return news_store_commit (store, error) ? story : 0;
}

gboolean
news_correct_story_name (NewsStore *store, gint64 story, const char *name, GError **error)
{
  if (!g_utf8_validate (name, -1, NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "A name must be UTF-8 text");
  g_autofree char *tidy = news_text_tidy_line (name);
  if (!news_store_begin (store, error))
    return FALSE;
  news_story_rename (store, story, tidy);
  return news_store_commit (store, error);
}
