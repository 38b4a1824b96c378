/* A story's name, and whether it is listed, derived from its visible events once for each batch
 * that touches it. Only its ends and its largest events are read. */

#include "base/event-name.h"
#include "catalogue/derive.h"
#include "catalogue/history.h"
#include "db/db.h"

#define NAMES_COMPARED 16
#define LISTED_DAYS 7

static gpointer
create (NewsStore *store G_GNUC_UNUSED)
{
  return roaring_bitmap_create ();
}

static const NewsModule module = { .create = create,
                                   .outdate = (GDestroyNotify) roaring_bitmap_clear,
                                   .free = (GDestroyNotify) roaring_bitmap_free };

void
news_derive_story_later (NewsStore *store, gint64 story)
{
  roaring_bitmap_add (news_db_module (store, &module), story);
  news_derive_at_commit (store);
}

void
news_derive_stories_due (NewsStore *store)
{
  NewsSet *due = news_db_module (store, &module);
  while (!roaring_bitmap_is_empty (due))
    news_derive_story_now (store, roaring_bitmap_minimum (due));
}

static gboolean
has_run_for_long (NewsStore *store, gint64 story)
{
  int first =
      news_db_number (store, "SELECT min(began) FROM events WHERE story = ?1 AND began > 0", story);
  int last = news_db_number (store, "SELECT max(began) FROM events WHERE story = ?1", story);
  return first != 0 && news_day_to_count (last) - news_day_to_count (first) >= LISTED_DAYS;
}

static GPtrArray *
names_of_largest_events (NewsStore *store, gint64 story)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT name FROM events WHERE story = ?1 AND items > 0 ORDER BY items DESC, event LIMIT ?2",
      story, NAMES_COMPARED);
  while (news_rows_next (rows))
    g_ptr_array_add (names, g_strdup (news_rows_text (rows, 0)));
  return names;
}

void
news_derive_story_now (NewsStore *store, gint64 story)
{
  if (!roaring_bitmap_remove_checked (news_db_module (store, &module), story))
    return;
  g_autoptr (GPtrArray) names = names_of_largest_events (store, story);
  g_autofree char *name = news_story_name_from_events (names);
  gboolean was_listed =
      news_db_number (store, "SELECT listed FROM stories WHERE story = ?1", story);
  gboolean is_listed =
      names->len > 0
      && (has_run_for_long (store, story)
          || news_db_number (store, "SELECT pinned FROM stories WHERE story = ?1", story));
  if (news_db_run (store,
                   "UPDATE stories SET name = iif(named, name, ?2), listed = ?3"
                   " WHERE story = ?1 AND (listed != ?3 OR NOT named AND name != ?2)",
                   story, name, is_listed)
      && (is_listed || was_listed))
    news_history_note_story (store, story);
}
