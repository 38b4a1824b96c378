/* Reading items. Hidden ones are NEWS_ERROR_NOT_FOUND, unless a function says otherwise. */
#pragma once

#include "base/json.h"
#include "base/record.h"
#include "catalogue/tags.h"
#include "db/ids.h"

/* Stored: never renumber. */
typedef enum
{
  NEWS_STATE_VISIBLE,
  NEWS_STATE_TRASHED,
  NEWS_STATE_QUARANTINED,
  NEWS_STATE_EMBARGOED,
  NEWS_STATE_WITHDRAWN,
  NEWS_STATE_PURGED, /* only in the history */
} NewsState;

/* The `date_from` of a corrected date, which wins over those of the copies. */
#define NEWS_DATE_FROM_USER "user"

/* One row of the catalogue: enough to list an item, at the cost of one lookup. */
typedef struct
{
  gint64 item;
  NewsType type;
  NewsState state;
  int day;        /* when the publisher shown first sent it, or 0 */
  gint64 mtime;   /* its time or else arrival, plus two seconds for each change of content */
  gint64 arrived; /* Unix time */
  guint64 size;   /* of the best part */
  int stars;
  gint64 event;
  gint64 version; /* the one shown */
  guint copies;
  GArray *tags; /* gint64, at every level */
  char *title;
} NewsEntry;

void news_entry_clear (NewsEntry *entry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsEntry, news_entry_clear)

gboolean news_entry_load (NewsStore *store, gint64 item, NewsEntry *entry, GError **error);
gboolean news_entry_load_any (NewsStore *store, gint64 item, NewsEntry *entry, GError **error);

/* The visible item with this public id, or 0 with NEWS_ERROR_NOT_FOUND. */
gint64 news_item_find (NewsStore *store, const char *id, GError **error);

typedef struct
{
  gint64 version;
  NewsRecord *record;
  gint64 arrived;
} NewsVersion;

typedef struct
{
  NewsEntry entry;
  NewsId id;
  NewsId connector;
  /* The version shown, with the item's date and the user's corrections laid over its `found`
   * fields, `body`, `comments`, `source` and `url`. */
  NewsRecord *record;
  /* The NEWS_TRANSLATED lists in the store's language, by field: {"people": ["Li Wei"]}. A value
   * with levels is itself a list, widest first. */
  json_t *names;
  char *event_name;
  NewsId story;     /* empty if it is in none */
  char *story_name; /* or NULL */
  char *stars_reason;
  GPtrArray *copies; /* NewsVersion: every version but the one shown, oldest first */
} NewsItem;

/* Outside a write transaction, a damaged record is given as an outline: see catalogue/outlines.h.
 */
NewsItem *news_item_load (NewsStore *store, gint64 item, GError **error);
NewsItem *news_item_load_any (NewsStore *store, gint64 item, GError **error);
void news_item_free (NewsItem *item);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsItem, news_item_free)

/* Either of those, but it fails where they give an outline. */
NewsItem *news_item_load_whole (NewsStore *store, gint64 item, gboolean hidden_too, GError **error);

/* Returns: (transfer full): what an item's `names` would be with this record. */
json_t *news_record_names (NewsStore *store, const NewsRecord *record);

/* Only NewsItem's `record`, for an item in any state. */
NewsRecord *news_item_load_record (NewsStore *store, gint64 item, GError **error);

/* The same, but never an outline. */
NewsRecord *news_item_load_whole_record (NewsStore *store, gint64 item, GError **error);

/* That before the rules of catalogue/name-rules.h, as a record that arrives is. */
NewsRecord *news_item_load_unruled (NewsStore *store, gint64 item, GError **error);

/* A version's own record, uncorrected, whatever its item's state. */
NewsRecord *news_version_load (NewsStore *store, gint64 version, GError **error);

/* Returns: (transfer full): the records of @versions (gint64), if all can be read. */
GPtrArray *news_versions_load (NewsStore *store, const GArray *versions, GError **error);

/* The event of an item in any state, and the version that it shows; 0 if there is no such item. */
gint64 news_item_event (NewsStore *store, gint64 item);
gint64 news_item_shown (NewsStore *store, gint64 item);

/* Returns: (transfer full): an item's versions (gint64), oldest first. */
GArray *news_item_versions (NewsStore *store, gint64 item, GError **error);

/* Returns: (transfer full): the tags (gint64) at every level under which the item is filed. */
GArray *news_item_tags (NewsStore *store, gint64 item, GError **error);

/* Returns: (transfer full): an article's .txt: headline, blank line, body. */
char *news_record_text (const NewsRecord *record);
