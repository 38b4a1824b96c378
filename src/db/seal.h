/* One page of the catalogue. SQLite keeps no checksums, so each page in catalogue.db is sealed with
 * one in its last bytes. Pages are numbered from 1. Inside the store only. */
#pragma once

#include <glib.h>

#define NEWS_PAGE_SIZE 8192
#define NEWS_SEAL_SIZE 8
#define NEWS_SEAL_OFFSET (NEWS_PAGE_SIZE - NEWS_SEAL_SIZE)

typedef enum
{
  NEWS_PAGE_SEALED,
  NEWS_PAGE_UNSEALED, /* its seal is zero: another program moved it from the log, or it was wiped */
  NEWS_PAGE_DAMAGED,
} NewsPageState;

void news_page_seal (guint8 *page, guint32 number);
NewsPageState news_page_state (const guint8 *page, guint32 number);

/* These find the one wrong bit, in about 30 ms, or byte, in about 1 s, by trying each against the
 * seal. They leave other damage as it is, and stop trying once a process has met much of it. */
gboolean news_page_mend_bit (guint8 *page, guint32 number);
gboolean news_page_mend_byte (guint8 *page, guint32 number);

/* Clears the unused middle of a b-tree page in a file of @n_pages. SQLite leaves copies there of
 * rows that it has moved, and secure_delete does not reach them. */
void news_page_scrub (guint8 *page, guint32 number, guint32 n_pages);
