#include "render/item-json.h"

#include "base/cues.h"
#include "base/extra.h"
#include "base/tones.h"
#include "catalogue/drops.h"
#include "render/feature.h"
#include "render/naming.h"

static json_t *
take_text (char *text)
{
  json_t *value = news_json_text (text);
  g_free (text);
  return value;
}

static json_t *
levels_json (const char *key)
{
  g_auto (GStrv) levels = g_strsplit (key, "/", -1);
  return news_json_texts (&(GPtrArray){ (gpointer *) levels, g_strv_length (levels) });
}

static json_t *
field_json (const NewsFieldInfo *field, const NewsRecord *record)
{
  if (field->kind == NEWS_KIND_COLUMNS)
    return news_extra_by_name (record);
  if (field->kind == NEWS_KIND_NUMBER)
    return json_integer (G_STRUCT_MEMBER (
        int, record, (field->found.number != 0 ? field->found : field->stated).offset));
  g_autoptr (GPtrArray) values = news_field_values (field, record);
  if (field->kind != NEWS_KIND_LIST)
    return news_json_text (values->len > 0 ? values->pdata[0] : NULL);
  json_t *list = json_array ();
  for (guint i = 0; i < values->len; i++)
    json_array_append_new (
        list, (field->flags & NEWS_LEVELS ? levels_json : news_json_text) (values->pdata[i]));
  return list;
}

static json_t *
copies_json (const GPtrArray *copies)
{
  json_t *array = json_array ();
  for (guint i = 0; i < copies->len; i++)
    {
      const NewsRecord *record = ((const NewsVersion *) copies->pdata[i])->record;
      json_array_append_new (
          array, json_pack ("{so so so}", "ref", news_json_text (news_record_ref (record)),
                            "source", news_json_text (record->source), "date",
                            take_text (news_day_format (record->found.date.day))));
    }
  return array;
}

static json_t *
features_json (const NewsItem *item)
{
  NewsFeature abstract = news_feature_of (item, NEWS_FEATURE_ABSTRACT);
  NewsFeature body = news_feature_of (item, NEWS_FEATURE_BODY);
  return json_pack ("{so so}", "abstract", take_text (news_feature_text (&abstract)), "body",
                    take_text (news_feature_text (&body)));
}

/* Towards each main person and organisation, under the name that @names shows for it. */
static json_t *
tones_json (const NewsRecord *record, const json_t *names)
{
  json_t *tones = json_object ();
  NEWS_EACH_FIELD (field, NEWS_SUBJECT)
    {
      g_autoptr (GPtrArray) keys = news_field_values (field, record);
      for (guint i = 0; i < keys->len; i++)
        json_object_set_new (
            tones, json_string_value (json_array_get (json_object_get (names, field->name), i)),
            json_integer (news_tone_towards (record->found.tones, keys->pdata[i])));
    }
  return tones;
}

#define PUT(key, value) json_object_set_new_nocheck (object, key, value)

static void
put_media (json_t *object, const NewsRecord *record)
{
  PUT ("width", record->width > 0 ? json_integer (record->width) : json_null ());
  PUT ("height", record->height > 0 ? json_integer (record->height) : json_null ());
  PUT ("duration", record->duration > 0 ? json_real (record->duration) : json_null ());
  PUT ("transcript", news_json_text (news_cues_maker (record)));
}

void
news_record_put_json (json_t *object, const NewsRecord *record)
{
  PUT ("ref", news_json_text (news_record_ref (record)));
  NEWS_EACH_FIELD (field, NEWS_IN_JSON)
    if (field->kind != NEWS_KIND_DATE)
      PUT (field->name, field_json (field, record));
    else
      {
        PUT ("date", take_text (news_day_format (record->found.date.day)));
        PUT ("time", take_text (news_date_format_time (&record->found.date)));
        PUT ("date_from", news_json_text (record->found.date_from));
      }
  PUT ("tone", json_integer (record->found.tone));
}

json_t *
news_item_json (NewsStore *store, const NewsItem *item)
{
  const NewsRecord *record = item->record;
  json_t *object = json_object ();
  PUT ("id", json_string (item->id.text));
  news_record_put_json (object, record);
  json_object_update (object, item->names);
  PUT ("tones", tones_json (record, item->names));
  PUT ("stars", json_integer (item->entry.stars));
  PUT ("event", news_json_text (item->event_name));
  PUT ("connector", json_string (item->connector.text));
  PUT ("story", news_json_text (item->story_name != NULL ? item->story.text : NULL));
  PUT ("story_name", news_json_text (item->story_name));
  PUT ("copies", copies_json (item->copies));
  PUT ("path", take_text (news_item_path (store, &item->entry)));
  PUT ("stars_reason", news_json_text (item->stars_reason));
  PUT ("drop", take_text (news_item_drop (store, item->entry.item)));
  PUT ("format", news_json_text (record->format));
  PUT ("notes", news_json_texts (record->notes));
  PUT ("feature", features_json (item));
  if (record->type != NEWS_TYPE_TEXT)
    put_media (object, record);
  return object;
}

json_t *
news_hold_json (NewsStore *store, const NewsHold *hold, GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  if (!news_entry_load_any (store, hold->item, &entry, error))
    return NULL;
  g_autoptr (NewsHold) filtered = news_hold_load (store, hold->item, NEWS_STATE_QUARANTINED, NULL);
  return json_pack ("{ss so so so}", "id", news_item_id (store, hold->item).text, "since",
                    news_json_time (hold->at), "title",
                    news_json_text (filtered == NULL ? entry.title : NULL), "rules",
                    news_json_text (filtered != NULL ? filtered->reason : NULL));
}
