#include "base/record.h"

#include "base/error.h"
#include "base/fields.h"
#include "base/varint.h"

#include <string.h>

typedef enum
{
  UNUSED,
  INT,
  WIDE, /* gint64 or double */
  DATE,
  TEXT,
  TEXTS,
  BYTES,
  PARTS
} FieldKind;
typedef enum
{
  STATED,
  FOUND,
  FOUND_UNSTORED,
  UNSTORED
} FieldLife;

typedef struct
{
  FieldKind kind;
  gsize offset;
  FieldLife life;
} Field;

#define FIELD(kind, member, life)                                                                  \
  {                                                                                                \
    kind, G_STRUCT_OFFSET (NewsRecord, member), life                                               \
  }

#define N_NUMBERS 128

/* Stored records name a member by its index here: never renumber, only add. The gaps, and the
 * numbers from 100, are filled from the table in fields.c. */
static Field fields[N_NUMBERS] = {
  [1] = FIELD (INT, type, STATED),
  [2] = FIELD (INT, role, STATED),
  [3] = FIELD (TEXT, name, STATED),
  [5] = FIELD (TEXT, format, STATED),
  [6] = FIELD (TEXT, extension, STATED),
  [18] = FIELD (TEXT, date_from, STATED),
  [21] = FIELD (INT, has_position, STATED),
  [22] = FIELD (WIDE, latitude, STATED),
  [23] = FIELD (WIDE, longitude, STATED),
  [25] = FIELD (INT, urgency, STATED),
  [26] = FIELD (WIDE, revision, STATED),
  [27] = FIELD (INT, killed, STATED),
  [28] = FIELD (WIDE, embargo, STATED),
  [29] = FIELD (TEXTS, groups, STATED),
  [30] = FIELD (TEXTS, links, STATED),
  [31] = FIELD (TEXTS, notes, STATED),
  [32] = FIELD (INT, width, STATED),
  [33] = FIELD (INT, height, STATED),
  [34] = FIELD (WIDE, duration, STATED),
  [35] = FIELD (BYTES, cues, STATED),
  [36] = FIELD (BYTES, media_fingerprint, STATED),
  [42] = FIELD (TEXT, found.date_from, FOUND),
  [45] = FIELD (INT, found.tone, FOUND),
  [48] = FIELD (BYTES, text_fingerprint, FOUND_UNSTORED),
  [49] = FIELD (BYTES, terms, FOUND_UNSTORED),
  [50] = FIELD (BYTES, original, UNSTORED),
  [51] = FIELD (PARTS, parts, UNSTORED),
  [52] = FIELD (WIDE, line, STATED),
  [53] = FIELD (TEXT, issuer, STATED),
  [60] = FIELD (INT, embargo_kind, STATED),
  [61] = FIELD (WIDE, withdraws_at, STATED),
  [62] = FIELD (DATE, revised, STATED),
  [63] = FIELD (INT, form, STATED),
  [72] = FIELD (TEXT, transcriber, STATED),
  [73] = FIELD (TEXT, heard_language, STATED),
  [80] = FIELD (BYTES, found.tones, FOUND),
  [81] = FIELD (BYTES, tones_mentioned, FOUND_UNSTORED),
};

static void
number_member (NewsRecordMember member, FieldKind kind, FieldLife life)
{
  g_assert (member.number < N_NUMBERS && fields[member.number].kind == UNUSED);
  if (member.number != 0)
    fields[member.number] = (Field){ kind, member.offset, life };
}

__attribute__ ((constructor)) static void
number_members (void)
{
  static const FieldKind kinds[] = {
    [NEWS_KIND_LINE] = TEXT, [NEWS_KIND_PARAGRAPHS] = TEXT, [NEWS_KIND_LIST] = TEXTS,
    [NEWS_KIND_DATE] = DATE, [NEWS_KIND_NUMBER] = INT,      [NEWS_KIND_COLUMNS] = TEXTS
  };
  NEWS_EACH_FIELD (field, 0)
    {
      number_member (field->stated, kinds[field->kind], STATED);
      number_member (field->found, kinds[field->kind], FOUND);
      number_member (field->mentioned, kinds[field->kind], FOUND_UNSTORED);
    }
}

NewsRecord *
news_record_new (NewsType type)
{
  NewsRecord *record = g_new0 (NewsRecord, 1);
  record->type = type;
  return record;
}

static void
clear_field (NewsRecord *record, const Field *field)
{
  void *member = G_STRUCT_MEMBER_P (record, field->offset);
  switch (field->kind)
    {
    case INT:
      *(int *) member = 0;
      break;
    case WIDE:
      memset (member, 0, sizeof (guint64));
      break;
    case DATE:
      *(NewsDate *) member = (NewsDate){ 0 };
      break;
    case TEXT:
      g_clear_pointer ((char **) member, g_free);
      break;
    case TEXTS:
    case PARTS:
      g_clear_pointer ((GPtrArray **) member, g_ptr_array_unref);
      break;
    case BYTES:
      g_clear_pointer ((GBytes **) member, g_bytes_unref);
      break;
    case UNUSED:
      break;
    }
}

void
news_record_free (NewsRecord *record)
{
  for (gsize i = 0; record != NULL && i < G_N_ELEMENTS (fields); i++)
    clear_field (record, &fields[i]);
  g_free (record);
}

void
news_record_clear_findings (NewsRecord *record)
{
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    if (fields[i].life == FOUND || fields[i].life == FOUND_UNSTORED)
      clear_field (record, &fields[i]);
}

const char *
news_record_ref (const NewsRecord *record)
{
  if (record->id != NULL || record->name == NULL)
    return record->id;
  const char *slash = strrchr (record->name, '/');
  return slash != NULL ? slash + 1 : record->name;
}

const char *
news_record_maker (const NewsRecord *record)
{
  return record->issuer != NULL ? record->issuer : record->source;
}

/* Many feeds and tables number their stories as "news:17", so not every scheme will do. */
static gboolean
is_uri (const char *id)
{
  static const char *const schemes[] = { "urn:", "tag:", "http://", "https://" };
  for (gsize i = 0; i < G_N_ELEMENTS (schemes); i++)
    if (g_ascii_strncasecmp (id, schemes[i], strlen (schemes[i])) == 0)
      /* A URN has a namespace and a tag an authority, and each then a name. */
      return i >= 2 || strchr (id + strlen (schemes[i]), ':') != NULL;
  return FALSE;
}

const char *
news_record_scope (const NewsRecord *record)
{
  if (record->id == NULL)
    return NULL;
  if (is_uri (record->id) && !news_record_is_upload (record))
    return "";
  return news_record_maker (record) ?: news_record_is_wire (record) ? NEWS_SCOPE_UNKNOWN : NULL;
}

gboolean
news_record_is_upload (const NewsRecord *record)
{
  return record->issuer != NULL && g_str_has_prefix (record->issuer, NEWS_UPLOADER_PREFIX);
}

gboolean
news_record_is_wire (const NewsRecord *record)
{
  static const char *const formats[] = { "newsml-g2", "newsml-1",  "nitf", "ninjs",
                                         "anpa-1312", "iptc-7901", NULL };
  return record->format != NULL && g_strv_contains (formats, record->format);
}

gboolean
news_record_is_feed_entry (const NewsRecord *record)
{
  return record->format != NULL && g_str_has_suffix (record->format, "feed");
}

static void
free_part (gpointer data)
{
  NewsPart *part = data;
  g_free (part->name);
  g_free (part->path);
  g_clear_pointer (&part->compressed, g_bytes_unref);
  if (part->upload != NULL)
    ((NewsShared *) part->upload)->unref (part->upload);
  g_free (part);
}

NewsPart *
news_record_add_part (NewsRecord *record, const char *name, const char *path)
{
  NewsPart *part = g_new0 (NewsPart, 1);
  part->name = g_strdup (name);
  part->path = g_strdup (path);
  if (record->parts == NULL)
    record->parts = g_ptr_array_new_with_free_func (free_part);
  g_ptr_array_add (record->parts, part);
  return part;
}

NewsPart *
news_record_find_part (const NewsRecord *record, const char *name)
{
  for (guint i = 0; record->parts != NULL && i < record->parts->len; i++)
    {
      NewsPart *part = record->parts->pdata[i];
      if (g_str_equal (part->name, name))
        return part;
    }
  return NULL;
}

static void
put_text (GString *out, const char *text)
{
  news_put_run (out, text, text != NULL ? strlen (text) : 0);
}

static void
put_number_field (GString *out, guint number, guint64 value)
{
  if (value == 0)
    return;
  news_put_number (out, number);
  news_put_number (out, value);
}

/* Day, then second and zone each as "0 for none", in disjoint bits. */
static guint64
date_to_number (const NewsDate *date)
{
  guint64 second = date->has_time ? date->second + 1 : 0;
  guint64 zone = date->has_zone ? date->utc_offset + 86400 : 0;
  return (guint64) date->day | second << 27 | zone << 44;
}

static NewsDate
date_from_number (guint64 number)
{
  int second = (number >> 27) & 0x1ffff, zone = (number >> 44) & 0x3ffff;
  return (NewsDate){ .day = number & 0x7ffffff,
                     .has_time = second > 0,
                     .second = MAX (second - 1, 0),
                     .has_zone = zone > 0,
                     .utc_offset = zone > 0 ? zone - 86400 : 0 };
}

static void
pack_list (GString *out, guint number, FieldKind kind, const GPtrArray *list)
{
  for (guint i = 0; list != NULL && i < list->len; i++)
    {
      news_put_number (out, number);
      if (kind == TEXTS)
        {
          put_text (out, list->pdata[i]);
          continue;
        }
      const NewsPart *part = list->pdata[i];
      put_text (out, part->name);
      put_text (out, part->path);
      news_put_number (out, part->size);
      news_put_run (out, part->hash, NEWS_HASH_SIZE);
    }
}

static void
pack_field (const NewsRecord *record, guint number, GString *out)
{
  const void *member = (const char *) record + fields[number].offset;
  guint64 bits = 0;
  switch (fields[number].kind)
    {
    case INT:
      put_number_field (out, number, *(const guint32 *) member);
      break;
    case WIDE:
      memcpy (&bits, member, sizeof bits);
      put_number_field (out, number, bits);
      break;
    case DATE:
      put_number_field (out, number, date_to_number (member));
      break;
    case TEXT:
      if (*(char *const *) member != NULL)
        {
          news_put_number (out, number);
          put_text (out, *(char *const *) member);
        }
      break;
    case BYTES:
      if (*(GBytes *const *) member != NULL)
        {
          GBytes *bytes = *(GBytes *const *) member;
          news_put_number (out, number);
          news_put_run (out, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
        }
      break;
    case TEXTS:
    case PARTS:
      pack_list (out, number, fields[number].kind, *(GPtrArray *const *) member);
      break;
    case UNUSED:
      break;
    }
}

void
news_record_pack (const NewsRecord *record, NewsPacking packing, GString *out)
{
  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    if (packing == NEWS_PACK_EVERYTHING || fields[i].life == STATED || fields[i].life == FOUND)
      pack_field (record, i, out);
}

static char *
take_text (NewsCursor *cursor)
{
  NewsCursor run = news_cursor_run (cursor);
  return g_strndup ((const char *) run.next, news_cursor_left (&run));
}

static void
unpack_part (NewsRecord *record, NewsCursor *cursor)
{
  NewsPart *part = news_record_add_part (record, NULL, NULL);
  part->name = take_text (cursor);
  part->path = take_text (cursor);
  part->size = news_cursor_number (cursor);
  NewsCursor hash = news_cursor_run (cursor);
  memcpy (part->hash, hash.next, MIN (news_cursor_left (&hash), NEWS_HASH_SIZE));
}

static void
unpack_field (NewsRecord *record, const Field *field, NewsCursor *cursor)
{
  void *member = G_STRUCT_MEMBER_P (record, field->offset);
  switch (field->kind)
    {
    case INT:
      *(guint32 *) member = news_cursor_number (cursor);
      break;
    case WIDE:
      {
        guint64 bits = news_cursor_number (cursor);
        memcpy (member, &bits, sizeof bits);
        break;
      }
    case DATE:
      *(NewsDate *) member = date_from_number (news_cursor_number (cursor));
      break;
    case TEXT:
      news_text_replace (member, take_text (cursor));
      break;
    case BYTES:
      {
        NewsCursor run = news_cursor_run (cursor);
        clear_field (record, field);
        *(GBytes **) member = g_bytes_new (run.next, news_cursor_left (&run));
        break;
      }
    case TEXTS:
      if (*(GPtrArray **) member == NULL)
        *(GPtrArray **) member = g_ptr_array_new_with_free_func (g_free);
      g_ptr_array_add (*(GPtrArray **) member, take_text (cursor));
      break;
    case PARTS:
      unpack_part (record, cursor);
      break;
    case UNUSED:
      cursor->damaged = TRUE;
      break;
    }
}

NewsRecord *
news_record_unpack (const void *data, gsize size, GError **error)
{
  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_TEXT);
  NewsCursor cursor = news_cursor (data, size);
  while (news_cursor_left (&cursor) > 0 && !cursor.damaged)
    {
      guint64 number = news_cursor_number (&cursor);
      unpack_field (record, &fields[number < G_N_ELEMENTS (fields) ? number : 0], &cursor);
    }
  if (cursor.damaged || record->type >= NEWS_N_TYPES)
    {
      news_fail (error, NEWS_ERROR_STORAGE, "A story's record is damaged");
      return NULL;
    }
  return g_steal_pointer (&record);
}

static gboolean
field_fits_record (const NewsRecord *record, const Field *field)
{
  if (field->kind != TEXT && field->kind != TEXTS && field->kind != BYTES && field->kind != PARTS)
    return TRUE;
  const void *value = G_STRUCT_MEMBER (const void *, record, field->offset);
  if (value == NULL || (field->life != STATED && field->life != FOUND))
    return value == NULL;
  const GPtrArray *texts = field->kind == TEXTS ? value : NULL;
  for (guint i = 0; texts != NULL && i < texts->len; i++)
    if (!g_utf8_validate (texts->pdata[i], -1, NULL))
      return FALSE;
  return field->kind != TEXT || g_utf8_validate (value, -1, NULL);
}

gboolean
news_record_is_record (const NewsRecord *record)
{
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    if (!field_fits_record (record, &fields[i]))
      return FALSE;
  return TRUE;
}

void
news_texts_add (GPtrArray **texts, const char *text)
{
  if (text == NULL || *text == '\0')
    return;
  if (*texts == NULL)
    *texts = g_ptr_array_new_with_free_func (g_free);
  if (!g_ptr_array_find_with_equal_func (*texts, text, g_str_equal, NULL))
    g_ptr_array_add (*texts, g_strdup (text));
}

void
news_text_replace (char **field, char *text)
{
  g_free (*field);
  *field = text;
}

const char *
news_type_name (NewsType type)
{
  static const char *const names[NEWS_N_TYPES] = { "text", "image", "audio", "video" };
  return names[type];
}

const char *
news_type_extension (NewsType type)
{
  static const char *const extensions[NEWS_N_TYPES] = { "txt", "jpg", "mp3", "flv" };
  return extensions[type];
}
