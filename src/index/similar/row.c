/* The fingerprints as a row of the table of indexes. They need analysis, so the comparer adds them,
 * and a trigger removes each with its item. */
#include "db/db.h"
#include "index/indexes.h"

/* The candidate index may still hold a label's number, so that stays taken. */
static void
tidy (NewsStore *store)
{
  news_db_run (store,
               "UPDATE labels SET category = CAST(label AS BLOB)"
               " WHERE typeof(category) = 'text' AND label NOT IN (SELECT label FROM prints)");
}

const NewsIndex news_fingerprint_index = { .name = "The fingerprints", .tidy = tidy };
