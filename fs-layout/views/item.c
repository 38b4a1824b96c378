/* item/<id>/: every part of one item. Its number, and that of copies/, is the item. */

#include "catalogue/enclosures.h"
#include "catalogue/events.h"
#include "catalogue/versions.h"
#include "fs-layout/excerpt.h"
#include "fs-layout/views.h"
#include "render/diff.h"
#include "render/item-json.h"
#include "render/naming.h"
#include "render/vtt.h"
#include "upkeep/check.h"

#define SOURCE_BYTES 60
#define EXTENSION_BYTES 16

/* Leaves out a part that the version does not have. */
static gboolean
add_part (NewsStore *store, GArray *entries, const char *name, gint64 version, const char *part,
          gint64 mtime, GError **error)
{
  NewsNode node;
  GError *failure = NULL;
  if (!news_node_for_part (store, version, part, mtime, &node, &failure))
    return news_is_only_missing (failure, error);
  news_entries_add (entries, name, node);
  return TRUE;
}

static gboolean
add_describers (NewsStore *store, GArray *entries, const char *prefix, gint64 version, gint64 mtime,
                GError **error)
{
  g_autoptr (GPtrArray) parts = news_version_renditions (store, version);
  for (guint i = 0; i < parts->len; i++)
    {
      g_autofree char *name = g_strconcat (prefix, parts->pdata[i], NULL);
      if (news_part_is_describer (parts->pdata[i])
          && !add_part (store, entries, name, version, g_intern_string (parts->pdata[i]), mtime,
                        error))
        return FALSE;
    }
  return news_db_ok (store, error);
}

/* With what was dropped beside it. */
static gboolean
add_original (NewsStore *store, GArray *entries, const char *prefix, gint64 version,
              const NewsRecord *record, gint64 mtime, GError **error)
{
  g_autoptr (GString) name = g_string_new (prefix);
  g_string_append (name, "original.");
  NewsOriginalState state = news_original_state (store, version);
  news_append_slug (name, news_original_extension (state, record) ?: "", EXTENSION_BYTES);
  if (g_str_has_suffix (name->str, "."))
    g_string_append (name, "bin");
  if (state == NEWS_ORIGINAL_WITHHELD)
    news_entries_add (entries, name->str,
                      news_node_for_bytes (news_original_stand_in (store, version, record), mtime));
  else if (!add_part (store, entries, name->str, version, "original", mtime, error))
    return FALSE;
  return add_describers (store, entries, prefix, version, mtime, error);
}

static void
add_text (GArray *entries, const char *prefix, const char *ending, char *text, gint64 mtime)
{
  g_autofree char *name = g_strconcat (prefix, ending, NULL);
  news_entries_add (entries, name, news_node_for_text (text, mtime));
}

/* "2024-03-02_Example-Post_17.": the number keeps names distinct and lasting. */
static char *
copy_prefix (const NewsVersion *copy)
{
  g_autofree char *day = news_day_format (copy->record->found.date.day);
  GString *prefix = g_string_new (day != NULL ? day : "undated");
  g_string_append_c (prefix, '_');
  news_append_slug (prefix, copy->record->source != NULL ? copy->record->source : "no source",
                    SOURCE_BYTES);
  g_string_append_printf (prefix, "_%" G_GINT64_FORMAT ".", copy->version);
  return g_string_free (prefix, FALSE);
}

static gboolean
add_copy (NewsStore *store, GArray *entries, const NewsItem *item, const NewsVersion *copy,
          GError **error)
{
  g_autofree char *prefix = copy_prefix (copy);
  g_autofree char *shown = news_record_text (item->record);
  char *text = news_record_text (copy->record);
  add_text (entries, prefix, "diff", news_diff (text, shown), item->entry.mtime);
  add_text (entries, prefix, "txt", text, copy->arrived);

  const char *part = news_best_part (copy->record->type);
  g_autofree char *name = g_strconcat (prefix, news_type_extension (copy->record->type), NULL);
  return (part == NULL
          || add_part (store, entries, name, copy->version, part, copy->arrived, error))
         && add_original (store, entries, prefix, copy->version, copy->record, copy->arrived,
                          error);
}

static gboolean
fill_copies (NewsStore *store, NewsDir *dir, GArray *entries, GError **error)
{
  g_autoptr (NewsItem) item = news_item_load (store, dir->number, error);
  for (guint i = 0; item != NULL && i < item->copies->len; i++)
    if (!add_copy (store, entries, item, item->copies->pdata[i], error))
      return FALSE;
  return item != NULL;
}

static gboolean
add_event_link (NewsStore *store, NewsDir *dir, GArray *entries, const NewsItem *item,
                GError **error)
{
  g_autoptr (NewsEvent) event = news_event_load (store, item->entry.event, error);
  if (event == NULL)
    return FALSE;
  g_autofree char *way_up = news_dir_way_up (dir);
  g_autofree char *path = news_event_path (store, event);
  news_entries_add (entries, "event",
                    news_node_for_link (g_strconcat (way_up, path, NULL), item->entry.mtime));
  return TRUE;
}

static char *
as_lines (const char *text)
{
  return text != NULL && *text != '\0' ? g_strconcat (text, "\n", NULL) : g_strdup ("");
}

/* The two qualities are the very files that the views list. */
static gboolean
add_renditions (NewsStore *store, GArray *entries, const NewsEntry *entry, GError **error)
{
  for (NewsQuality quality = 0; entry->type != NEWS_TYPE_TEXT && quality < NEWS_N_QUALITIES;
       quality++)
    {
      NewsNode node;
      if (!news_node_for_entry (store, entry, quality, &node, error))
        return FALSE;
      news_entries_add (entries, node.part, node);
    }
  return entry->type == NEWS_TYPE_IMAGE
         || add_part (store, entries, "thumbnail.jpg", entry->version, "thumbnail.jpg",
                      entry->mtime, error);
}

static gboolean
fill_parts (NewsStore *store, NewsDir *dir, GArray *entries, GError **error)
{
  g_autoptr (NewsItem) item = news_item_load (store, dir->number, error);
  if (item == NULL)
    return FALSE;
  gint64 mtime = item->entry.mtime;
  g_autoptr (json_t) meta = news_item_json (store, item);
  g_autofree char *line = news_json_line (meta);
  /* Its stars and event change with no change of content, so it takes its directory's time. */
  add_text (entries, "meta", ".json", as_lines (line), 0);
  add_text (entries, "headline", ".txt", as_lines (item->record->found.title), mtime);
  guint first_to_read = entries->len;
  add_text (entries, "abstract", ".txt", as_lines (item->record->found.abstract), mtime);
  if (!item->record->is_outline)
    {
      add_text (entries, "body", ".txt", as_lines (item->record->body), mtime);
      add_text (entries, "comments", ".txt", as_lines (item->record->comments), mtime);
    }
  if (item->record->cues != NULL)
    add_text (entries, "transcript", ".vtt", news_record_vtt (item->record) ?: g_strdup (""),
              mtime);
  if (!add_original (store, entries, "", item->entry.version, item->record, mtime, error))
    return FALSE;
  news_entries_count_as_reading (entries, first_to_read, item->entry.item);
  return add_event_link (store, dir, entries, item, error)
         && add_renditions (store, entries, &item->entry, error);
}

static NewsDir *
copies_dir_new (NewsDir *dir)
{
  static const NewsDirKind kind = { .fill = fill_copies, .is_plain = TRUE };
  return news_dir_new (dir, &kind, "copies");
}

static gboolean
lookup_excerpt (NewsStore *store, gint64 item, const char *name, NewsNode *node, GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  if (!news_entry_load (store, item, &entry, error))
    return FALSE;
  NewsNode excerpt = { NEWS_NODE_FILE, .mtime = entry.mtime, .version = entry.version,
                       .part = news_best_part (entry.type),
                       .second = news_excerpt_second (name, entry.type) };
  if (excerpt.second == 0)
    return TRUE;
  g_autoptr (NewsBlob) blob = news_node_open (store, &excerpt, error);
  if (blob == NULL)
    return FALSE;
  excerpt.size = news_blob_size (blob);
  *node = excerpt;
  return TRUE;
}

/* Apart from the files, so that their list can be kept. */
static gboolean
lookup_others (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node, GError **error)
{
  if (g_str_equal (name, "copies"))
    *node = news_node_for_dir (copies_dir_new (dir));
  return !g_str_has_prefix (name, "from-")
         || lookup_excerpt (store, dir->number, name, node, error);
}

static gboolean
list_copies (NewsStore *store G_GNUC_UNUSED, NewsDir *dir, NewsListing *listing,
             GError **error G_GNUC_UNUSED)
{
  news_listing_add_dir (listing, NEWS_KEY_PERIODS - 1, copies_dir_new (dir));
  return TRUE;
}

static gboolean
lookup_id (NewsStore *store, NewsDir *top, const char *name, NewsNode *node, GError **error)
{
  static const NewsDirKind kind = {
    .fill = fill_parts, .lookup = lookup_others, .list = list_copies, .is_plain = TRUE
  };
  gint64 item = news_item_find (store, name, error);
  if (item != 0)
    *node = news_node_for_dir (news_dir_new_numbered (top, &kind, name, item));
  return item != 0;
}

static const NewsDirKind kind = { .lookup = lookup_id, .is_plain = TRUE };

const NewsView news_view_item = { "item", &kind, NEWS_NEVER_KEPT };
