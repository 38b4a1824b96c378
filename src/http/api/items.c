/* An item, and the files of its directory in the tree. */
#include "http/api/items.h"

#include "base/cues.h"
#include "catalogue/versions.h"
#include "fs-layout/dir.h"
#include "http/routes.h"
#include "render/item-json.h"

gboolean
news_get_item (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsItem) item = news_item_load (request->store, request->subject, error);
  return item != NULL && news_reply_json (request, news_item_json (request->store, item));
}

json_t *
news_ids_json (NewsStore *store, const GArray *items)
{
  json_t *ids = json_array ();
  for (guint i = 0; i < items->len; i++)
    json_array_append_new (
        ids, json_string (news_item_id (store, g_array_index (items, gint64, i)).text));
  return ids;
}

/* Versions. */

static gint64
moment_of (const NewsVersion *version)
{
  const NewsDate *date = &version->record->found.date;
  return date->day != 0 ? news_date_to_unix (date) : G_MAXINT64;
}

static int
compare_versions (gconstpointer a, gconstpointer b)
{
  const NewsVersion *left = a, *right = b;
  const NewsDate *l = &left->record->found.date, *r = &right->record->found.date;
  /* A day alone does not say who was first on it, so arrival decides. */
  gboolean is_tie = l->day == r->day && !(l->has_time && r->has_time);
  if (is_tie || moment_of (left) == moment_of (right))
    return left->version < right->version ? -1 : 1;
  return moment_of (left) < moment_of (right) ? -1 : 1;
}

static const char *
kind_of (const GArray *versions, guint index)
{
  const char *source = g_array_index (versions, NewsVersion, index).record->source;
  for (guint i = 0; i < index; i++)
    if (g_strcmp0 (g_array_index (versions, NewsVersion, i).record->source, source) == 0)
      return "revision";
  return index == 0 ? "first" : "reprint";
}

static json_t *
versions_json (NewsStore *store, const NewsItem *item)
{
  /* The item's own story bears corrections, and the earliest date of all its versions. */
  g_autoptr (NewsRecord) own = news_version_load (store, item->entry.version, NULL);
  g_autoptr (GArray) versions = g_array_new (FALSE, FALSE, sizeof (NewsVersion));
  g_array_append_vals (versions, &(NewsVersion){ item->entry.version, own ?: item->record }, 1);
  for (guint i = 0; i < item->copies->len; i++)
    g_array_append_vals (versions, item->copies->pdata[i], 1);
  g_array_sort (versions, compare_versions);

  json_t *list = json_array ();
  for (guint i = 0; i < versions->len; i++)
    {
      NewsVersion version = g_array_index (versions, NewsVersion, i);
      const NewsRecord *record = version.record;
      g_autofree char *day = news_day_format (record->found.date.day);
      g_autofree char *time = news_date_format_time (&record->found.date);
      json_array_append_new (
          list,
          json_pack ("{sI ss sb so so ss? ss?}", "number", (json_int_t) version.version, "kind",
                     kind_of (versions, i), "shown", version.version == item->entry.version,
                     "source", news_json_text (record->source), "title",
                     news_json_text (record->found.title), "date", day, "time", time));
    }
  return list;
}

json_t *
news_versioned_json (NewsStore *store, const NewsItem *item)
{
  json_t *object = news_item_json (store, item);
  json_object_set_new (object, "versions", versions_json (store, item));
  return object;
}

/* Corrections. */

static json_t *
values_json (NewsStore *store, const NewsFieldInfo *field, const NewsRecord *record)
{
  if (field->kind == NEWS_KIND_DATE)
    {
      g_autofree char *date =
          news_date_format_time (&record->found.date) ?: news_day_format (record->found.date.day);
      return json_pack ("[s*]", date);
    }
  if (field->flags & NEWS_TRANSLATED)
    {
      g_autoptr (json_t) names = news_record_names (store, record);
      return json_incref (json_object_get (names, field->name));
    }
  g_autoptr (GPtrArray) values = news_field_values (field, record);
  return news_json_texts (values);
}

/* What users changed in the version that is shown. Stars say in `stars_reason` who set them. */
static json_t *
corrections_json (NewsStore *store, const NewsItem *item)
{
  json_t *list = json_array ();
  g_autoptr (NewsRecord) published = NULL;
  NEWS_EACH_FIELD (field, NEWS_CORRECTABLE)
    {
      gint64 at = field->kind != NEWS_KIND_NUMBER
                      ? news_item_corrected_at (store, item->entry.item, field->name)
                      : 0;
      if (at != 0 && published == NULL)
        published = news_version_load (store, item->entry.version, NULL);
      if (at != 0 && published != NULL)
        json_array_append_new (list, json_pack ("{ss so so so}", "field", field->name, "at",
                                                news_json_time (at), "was",
                                                values_json (store, field, published), "now",
                                                values_json (store, field, item->record)));
    }
  return list;
}

json_t *
news_record_json (NewsStore *store, const NewsItem *item)
{
  json_t *object = news_versioned_json (store, item);
  json_object_set_new (object, "body", news_json_text (item->record->body));
  if (item->record->cues != NULL)
    json_object_set_new (object, "description",
                         json_stringn (item->record->body, news_cues_caption_size (item->record)));
  json_object_set_new (object, "comments", news_json_text (item->record->comments));
  json_object_set_new (object, "corrections", corrections_json (store, item));
  return object;
}

/* Parts. */

typedef struct
{
  NewsListing listing;
  const char *folder;
  json_t *names;
} Names;

static gboolean
take_name (NewsListing *listing, guint64 key G_GNUC_UNUSED, const char *name, const NewsNode *node)
{
  Names *names = (Names *) listing;
  if (node->kind == NEWS_NODE_FILE || node->kind == NEWS_NODE_ITEM)
    json_array_append_new (names->names, json_sprintf ("%s%s", names->folder, name));
  return TRUE;
}

static gboolean
find_node (NewsWebRequest *request, const char *part, NewsNode *node, GError **error)
{
  g_autofree char *path = g_build_filename ("item", request->values[0], part, NULL);
  return news_tree_lookup (request->store, path, node, error);
}

static json_t *
list_parts (NewsWebRequest *request, GError **error)
{
  static const char *const folders[][2] = { { NULL, "" }, { "copies", "copies/" } };
  g_autoptr (json_t) all = json_array ();
  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_auto (NewsNode) node = { 0 };
      Names names = { { .take = take_name }, folders[i][1], all };
      if (!find_node (request, folders[i][0], &node, error)
          || !news_dir_list (request->store, node.dir, &names.listing, error))
        return NULL;
    }
  return g_steal_pointer (&all);
}

gboolean
news_get_record (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsItem) item = news_item_load (request->store, request->subject, error);
  json_t *parts = item != NULL ? list_parts (request, error) : NULL;
  if (parts == NULL)
    return FALSE;
  json_t *object = news_record_json (request->store, item);
  json_object_set_new (object, "parts", parts);
  return news_reply_json (request, object);
}

static NewsContent *
open_node (NewsStore *store, const NewsNode *node, const char *type, GError **error)
{
  if (node->bytes != NULL)
    return news_content_for_bytes (g_bytes_ref (node->bytes), type);
  NewsBlob *blob = news_node_open (store, node, error);
  g_autofree char *identity = g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s",
                                               node->version, node->mtime, node->part ?: "");
  return news_content_for_blob (blob, type, identity, error);
}

static gboolean
reply_with_text (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsRecord) record =
      news_item_load_whole_record (request->store, request->subject, error);
  return record != NULL
         && news_reply_string (request, news_record_text (record), NEWS_TEXT_TYPE, NULL);
}

static gboolean
reply_with_mp4 (NewsWebRequest *request, const char *part, GError **error)
{
  g_autofree char *name = g_strdup_printf ("%.*sflv", (int) (strlen (part) - strlen ("mp4")), part);
  g_auto (NewsNode) flv = { 0 };
  if (!find_node (request, name, &flv, error))
    return FALSE;
  NewsClips *clips = request->server->clips;
  if (request->pool == NEWS_POOL_CLIP)
    return news_reply (request, news_clips_get (clips, request->store, &flv, error));
  if (!news_reply (request, news_clips_peek (clips, &flv)))
    request->pool = NEWS_POOL_CLIP;
  return TRUE;
}

static gboolean
reply_with_file (NewsWebRequest *request, const char *part, GError **error)
{
  g_auto (NewsNode) node = { 0 };
  if (!find_node (request, part, &node, error))
    return FALSE;
  if (node.kind != NEWS_NODE_FILE && node.kind != NEWS_NODE_ITEM)
    return news_fail (error, NEWS_ERROR_NOT_FOUND, "%s is not a file", part);
  /* An original may be a page or an SVG picture, whose scripts must never run here. */
  gboolean is_original = g_strcmp0 (node.part, "original") == 0;
  const char *type = is_original ? NULL : news_media_type_of (part);
  NewsContent *content =
      open_node (request->store, &node, type ?: "application/octet-stream", error);
  g_autofree char *name =
      g_strdelimit (g_strconcat (request->values[0], "-", part, NULL), "/", '-');
  return news_reply (request, news_content_as_download (content, type == NULL ? name : NULL));
}

static gboolean
reply_with_original (NewsWebRequest *request, GError **error)
{
  g_autoptr (json_t) parts = list_parts (request, error);
  for (gsize i = 0; i < json_array_size (parts); i++)
    {
      const char *name = json_string_value (json_array_get (parts, i));
      if (g_str_has_prefix (name, "original."))
        return reply_with_file (request, name, error);
    }
  return parts != NULL && news_fail (error, NEWS_ERROR_NOT_FOUND, "The item has no original");
}

gboolean
news_get_part (NewsWebRequest *request, GError **error)
{
  const char *part = request->values[1];
  if (g_str_equal (part, "story.txt"))
    return reply_with_text (request, error);
  if (g_str_equal (part, "original"))
    return reply_with_original (request, error);
  if (g_str_equal (part, "hd.mp4") || g_str_equal (part, "normal.mp4"))
    return reply_with_mp4 (request, part, error);
  return reply_with_file (request, part, error);
}
