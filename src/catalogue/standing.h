/* What an item's versions amount to: which is shown, which gives the date, and what hides it.
 *
 * Versions with one id form a document, and one publisher's documents are a line. The answer
 * depends on the set of versions alone. Their order matters only where nothing that they state
 * tells them apart. The rules are the table in docs/reference/versions.md. */
#pragma once

#include "base/record.h"

/* Why a hold stands that a user might not expect to. */
#define NEWS_DOUBT_ORDER "its versions do not tell which is the later"
#define NEWS_DOUBT_TIME "its embargo has no end that can be read"

typedef struct
{
  guint shown; /* indexes into the versions */
  guint dated_by;
  gboolean is_withdrawn;
  gint64 withdraws_at;          /* the Unix time at which it will be, or 0 */
  gint64 embargo;               /* the Unix time until which it is hidden, or 0 */
  const char *withdrawal_doubt; /* each NULL or a NEWS_DOUBT */
  const char *embargo_doubt;
} NewsStanding;

/* Whether @full is the text of which @trimmed is a part. */
typedef gboolean (*NewsIsFuller) (const NewsRecord *full, const NewsRecord *trimmed);

/* @records are the versions: analysed, at least one, and in order of arrival. @now is a Unix time.
 */
NewsStanding news_standing_of (const NewsRecord *const *records, guint count, gint64 now,
                               NewsIsFuller is_fuller);
