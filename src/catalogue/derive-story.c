/* A story's name, and whether it is listed, derived from its visible events once for each batch
 * that touches it. Only its ends and its largest events are read. */

#include "base/event-name.h"
#include "catalogue/derive.h"
#include "catalogue/history.h"
#include "db/db.h"

#define NAMES_COMPARED 16
#define LISTED_DAYS 7

static gboolean
has_run_for_long (NewsStore *store, gint64 story)
{
  int first =
      news_db_number (store, "SELECT min(began) FROM events WHERE story = ?1 AND began > 0", story);
  int last = news_db_number (store, "SELECT max(began) FROM events WHERE story = ?1", story);
  return first != 0 && news_day_to_count (last) - news_day_to_count (first) >= LISTED_DAYS;
}

void
news_derive_story (NewsStore *store, gint64 story)
{
  g_autoptr (GPtrArray) names = news_db_texts (
      store,
      "SELECT name FROM events WHERE story = ?1 AND items > 0 ORDER BY items DESC, event LIMIT ?2",
      story, NAMES_COMPARED);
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
