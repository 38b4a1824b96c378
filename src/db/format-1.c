#include "db/format-1.h"

#include "db/db.h"
#include "db/schema.h"
#include "db/set.h"
#include "db/tables.h"

#include <xxhash.h>

#define PAGE_BYTES 8192
#define MOST_FAILED_MENDS 32 /* each takes some 30 ms */

typedef struct
{
  guint8 content[PAGE_BYTES - sizeof (guint64)];
  guint64 checksum; /* 0 if another program moved the page out of the log */
} Page;

static gboolean
is_sound (const Page *page, gint64 offset)
{
  return GUINT64_FROM_LE (page->checksum)
         == XXH3_64bits (page->content, sizeof page->content) + offset;
}

/* Format 1's readers did this in memory, so such a store has worked until now. */
static gboolean
mend_bit (Page *page, gint64 offset)
{
  for (guint bit = 0; bit < 8 * PAGE_BYTES; bit++)
    {
      ((guint8 *) page)[bit / 8] ^= 1 << bit % 8;
      if (is_sound (page, offset))
        return TRUE;
      ((guint8 *) page)[bit / 8] ^= 1 << bit % 8;
    }
  return FALSE;
}

static NewsSet *
find_damaged_pages (NewsStore *store)
{
  /* Closing a descriptor of our own would drop SQLite's locks. */
  sqlite3_file *file = NULL;
  sqlite3_file_control (news_db_connection (store), "main", SQLITE_FCNTL_FILE_POINTER, &file);
  NewsSet *damaged = roaring_bitmap_create ();
  Page page;
  for (gint64 at = 0; file->pMethods->xRead (file, &page, PAGE_BYTES, at) == SQLITE_OK;
       at += PAGE_BYTES)
    if (page.checksum != 0 && !is_sound (&page, at)
        && !(roaring_bitmap_get_cardinality (damaged) < MOST_FAILED_MENDS && mend_bit (&page, at)
             && file->pMethods->xWrite (file, &page, PAGE_BYTES, at) == SQLITE_OK))
      roaring_bitmap_add (damaged, at / PAGE_BYTES + 1);
  sqlite3_db_release_memory (news_db_connection (store));
  return damaged;
}

/* Other pages do not count: `check` still finds damage there, and ANALYZE changes some. */
static gboolean
holds_primary_rows (NewsStore *store, const NewsDbTable *table, const NewsSet *pages)
{
  g_autoptr (NewsSet) own = news_db_set (
      store, "SELECT pageno FROM dbstat WHERE name = ?1 AND name != 'blobs'", table->name);
  return table->kind == NEWS_TABLE_PRIMARY && roaring_bitmap_intersect (own, pages);
}

gboolean
news_format_1_verify (NewsStore *store, GError **error)
{
  /* A page that a crash left torn has a whole copy in the log. */
  news_db_script (store, "PRAGMA wal_checkpoint(TRUNCATE)");
  if (news_db_number (store, "PRAGMA user_version") != 1)
    return news_db_ok (store, error);
  g_autoptr (NewsSet) damaged = find_damaged_pages (store);
  g_autoptr (GPtrArray) tables = news_schema_own_tables (store);
  for (guint i = 0; i < tables->len && !roaring_bitmap_is_empty (damaged); i++)
    if (holds_primary_rows (store, tables->pdata[i], damaged))
      return news_fail (error, NEWS_ERROR_STORAGE,
                        "its table \"%s\" is damaged, or another program wrote to it. Repair it "
                        "with newsfs 0.2.0, or accept it as it is with `sqlite3 %s/catalogue.db "
                        "VACUUM`",
                        ((const NewsDbTable *) tables->pdata[i])->name, news_store_dir (store));
  return news_db_ok (store, error);
}
