#include "db/item-rows.h"

#define BRIDGED_GAP 12 /* stepping over this many rows costs about as much as one search */

void
news_item_rows_read (NewsStore *store, const NewsSet *items, const char *sql, NewsRowVisitor func,
                     gpointer data)
{
  for (roaring_uint32_iterator_t each = news_set_first (items); each.has_value;)
    {
      guint32 first = each.current_value, last = first, count = 1;

      for (; roaring_advance_uint32_iterator (&each) && each.current_value - last <= BRIDGED_GAP;
           count++)
        last = each.current_value;

      g_autoptr (NewsRows) rows = news_db_query (store, sql, first, last);
      while (news_rows_next (rows))
        {
          guint32 item = news_rows_number (rows, 0);

          if (count > last - first || roaring_bitmap_contains (items, item))
            func (item, rows, data);
        }
    }
}

static void
note_number (guint32 item, NewsRows *rows, gpointer numbers)
{
  ((gint32 *) numbers)[item] = news_rows_number (rows, 1);
}

gint32 *
news_item_rows_numbers (NewsStore *store, const NewsSet *items, const char *sql, gint32 *numbers)
{
  news_item_rows_read (store, items, sql, note_number, numbers);
  return numbers;
}
