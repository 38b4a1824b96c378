#include "render/item-json.h"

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
places_json (const GPtrArray *places)
{
  json_t *array = json_array ();
  for (guint i = 0; i < places->len; i++)
    json_array_append_new (array, news_json_texts (places->pdata[i]));
  return array;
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

#define PUT(key, value) json_object_set_new_nocheck (object, key, value)

static void
put_media (json_t *object, const NewsRecord *record)
{
  PUT ("width", record->width > 0 ? json_integer (record->width) : json_null ());
  PUT ("height", record->height > 0 ? json_integer (record->height) : json_null ());
  PUT ("duration", record->duration > 0 ? json_real (record->duration) : json_null ());
}

json_t *
news_item_json (NewsStore *store, const NewsItem *item)
{
  const NewsRecord *record = item->record;
  json_t *object = json_object ();
  PUT ("id", json_string (item->id.text));
  PUT ("ref", news_json_text (news_record_ref (record)));
  PUT ("type", json_string (news_type_name (record->type)));
  PUT ("title", news_json_text (record->found.title));
  PUT ("date", take_text (news_day_format (record->found.date.day)));
  PUT ("time", take_text (news_date_format_time (&record->found.date)));
  PUT ("date_from", news_json_text (record->found.date_from));
  PUT ("language", news_json_text (record->found.language));
  PUT ("source", news_json_text (record->source));
  PUT ("url", news_json_text (record->url));
  PUT ("category", news_json_text (record->found.category));
  PUT ("stars", json_integer (item->entry.stars));
  PUT ("people", news_json_texts (item->people));
  PUT ("places", places_json (item->places));
  PUT ("abstract", news_json_text (record->found.abstract));
  PUT ("event", news_json_text (item->event_name));
  PUT ("connector", json_string (item->connector.text));
  PUT ("copies", copies_json (item->copies));
  PUT ("path", take_text (news_item_path (store, &item->entry)));
  PUT ("stars_reason", news_json_text (item->stars_reason));
  PUT ("byline", news_json_text (record->byline));
  PUT ("format", news_json_text (record->format));
  PUT ("notes", news_json_texts (record->notes));
  PUT ("feature", features_json (item));
  if (record->type != NEWS_TYPE_TEXT)
    put_media (object, record);
  return object;
}
