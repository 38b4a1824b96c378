#include "catalogue/enclosures.h"

#include "base/json.h"
#include "base/text.h"
#include "blobs/blob-rows.h"
#include "blobs/blobs.h"
#include "blobs/hash.h"
#include "catalogue/versions.h"
#include "db/db.h"

#define MAIL_GROUP "mail:" /* and the SHA-256 of the mail, on it and on all that is inside it */
#define MAX_MAIL_HEADERS ((gsize) 64 << 10)

#define HASH_OF(version)                                                                           \
  "(SELECT hash FROM versions JOIN blobs ON blob = original WHERE version = " version ")"

/* The items that have a version with an id. A URI means one article everywhere, and any other id
 * only within the scope of its container. */
#define ITEMS_WITH_ID(ref, scope)                                                                  \
  " FROM versions w CROSS JOIN items i ON i.item = w.item WHERE w.ref = " ref                      \
  " AND w.scope IS NOT NULL AND (instr(w.ref, ':') OR w.scope = " scope ")"

/* An article that is no item is hidden for as long as its container says. */
#define ID_IS_HIDDEN(ref, scope, until)                                                            \
  "coalesce((SELECT max(i.state != 0)" ITEMS_WITH_ID (ref, scope) "), " until " > unixepoch())"

static gboolean
has_format (const NewsRecord *record, const char *format)
{
  return g_strcmp0 (record->format, format) == 0;
}

GBytes *
news_original_read (NewsStore *store, gint64 version, gsize limit)
{
  g_autoptr (NewsBlob) blob = news_part_open (store, version, "original", NULL);
  gsize size = blob != NULL ? MIN (news_blob_size (blob), limit) : 0;
  g_autofree char *data = g_malloc (size);
  if (blob == NULL || news_blob_read (blob, data, size, 0, NULL) < 0)
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

/* Returns: (transfer full) (nullable) */
static char *
original_text (NewsStore *store, gint64 version, const NewsRecord *record)
{
  g_autoptr (GBytes) bytes = record->original != NULL
                                 ? g_bytes_ref (record->original)
                                 : news_original_read (store, version, G_MAXSIZE);
  if (bytes == NULL)
    return NULL;
  return news_text_decode (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), NULL, NULL);
}

/* Associations in ninjs. */

/* Returns FALSE to have the association taken out. */
typedef gboolean (*AssociationFunc) (NewsStore *store, gint64 version, const char *id,
                                     gint64 until);

/* A bare reference gives nothing away. */
static gboolean
has_words (json_t *association)
{
  static const char *const starts[] = { "headline", "title", "bod", "description" };
  const char *key;
  json_t *value;
  json_object_foreach (association, key, value)
  {
    for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
      if (g_ascii_strncasecmp (key, starts[i], strlen (starts[i])) == 0)
        return TRUE;
  }
  return FALSE;
}

static gint64
hidden_until (json_t *association)
{
  const char *status = json_string_value (news_json_get_any_case (association, "pubstatus")) ?: "";
  const char *embargo =
      json_string_value (news_json_get_any_case (association, "embargoed")
                             ?: news_json_get_any_case (association, "embargoeduntil"));
  NewsDate end;
  if (strcasestr (status, "cancel") != NULL || strcasestr (status, "withheld") != NULL)
    return NEWS_EMBARGO_INDEFINITE;
  if (embargo == NULL || *embargo == '\0')
    return 0;
  return news_date_parse (embargo, NULL, &end, NULL) ? news_date_to_unix (&end)
                                                     : NEWS_EMBARGO_INDEFINITE;
}

/* Gives @func each association that has words, at any depth. Jansson bounds the nesting. */
static gboolean
sift (NewsStore *store, gint64 version, json_t *article, gboolean is_association,
      AssociationFunc func)
{
  if (is_association && has_words (article)
      && !func (store, version,
                json_string_value (news_json_get_any_case (article, "uri")
                                       ?: news_json_get_any_case (article, "guid")),
                hidden_until (article)))
    return FALSE;
  json_t *associations = news_json_get_any_case (article, "associations"), *each;
  for (gsize i = json_array_size (associations); i-- > 0;)
    if (!sift (store, version, json_array_get (associations, i), TRUE, func))
      json_array_remove (associations, i);
  const char *key;
  void *next;
  json_object_foreach_safe (associations, next, key, each)
  {
    if (!sift (store, version, each, TRUE, func))
      json_object_del (associations, key);
  }
  return TRUE;
}

static json_t *
load_ninjs (const char *text)
{
  const char *start = text != NULL ? strchr (text, '{') : NULL;
  return start != NULL ? json_loads (start, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL) : NULL;
}

/* Ids that were purged from a container are remembered as originals are, by a hash. */
static void
hash_id (const char *id, guint8 *hash)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  g_checksum_update (checksum, (const guchar *) "id", sizeof "id");
  g_checksum_update (checksum, (const guchar *) id, -1);
  g_checksum_get_digest (checksum, hash, &(gsize){ NEWS_HASH_SIZE });
}

void
news_enclosures_purge_id (NewsStore *store, const char *id)
{
  guint8 hash[NEWS_HASH_SIZE];
  hash_id (id, hash);
  news_db_run (store, "REPLACE INTO purged VALUES (?1)", news_arg_blob (hash, NEWS_HASH_SIZE));
}

static gboolean
id_was_purged (NewsStore *store, const char *id)
{
  guint8 hash[NEWS_HASH_SIZE];
  hash_id (id ?: "", hash);
  return news_db_number (store,
                         "SELECT 1 FROM purged WHERE hash = ?1 AND NOT EXISTS"
                         " (SELECT 1 FROM versions WHERE ref = ?2 AND scope IS NOT NULL)",
                         news_arg_blob (hash, NEWS_HASH_SIZE), id);
}

static gboolean
may_show (NewsStore *store, gint64 version, const char *id, gint64 until)
{
  return !id_was_purged (store, id)
         && !news_db_number (
             store,
             "SELECT " ID_IS_HIDDEN ("?2", "v.scope", "?3") " FROM versions v WHERE version = ?1",
             version, id, until);
}

/* Stand-ins. */

/* The mail's own headers, and its text. */
static GString *
mail_stand_in (NewsStore *store, gint64 version, const NewsRecord *record)
{
  g_autoptr (GBytes) start = news_original_read (store, version, MAX_MAIL_HEADERS);
  g_autofree char *head =
      start != NULL ? g_strndup (g_bytes_get_data (start, NULL), g_bytes_get_size (start)) : NULL;
  g_auto (GStrv) lines =
      g_regex_split_simple ("\r\n|[\r\n]", head != NULL ? g_strchug (head) : "", G_REGEX_RAW, 0);
  GString *mail = g_string_new (NULL);
  gboolean is_kept = FALSE;
  for (char **line = lines; *line != NULL && **line != '\0'; line++)
    {
      if (**line != ' ' && **line != '\t')
        is_kept = g_ascii_strncasecmp (*line, "Content-", strlen ("Content-")) != 0;
      if (is_kept)
        g_string_append_printf (mail, "%s\n", *line);
    }
  g_string_append_printf (mail,
                          "Content-Type: text/plain; charset=utf-8\n"
                          "Content-Transfer-Encoding: 8bit\n\n%s\n",
                          record->body ?: "");
  return mail;
}

/* The article without the associations that are hidden. */
static char *
ninjs_stand_in (NewsStore *store, NewsStore *holder, gint64 version, const NewsRecord *record)
{
  g_autofree char *text = original_text (holder, version, record);
  g_autoptr (json_t) article = load_ninjs (text)
                                   ?: json_pack ("{ss* ss* ss*}", "uri", record->id, "headline",
                                                 record->title, "body_text", record->body);
  sift (store, version, article, FALSE, may_show);
  return news_json_line (article);
}

GBytes *
news_original_stand_in_from (NewsStore *store, NewsStore *holder, gint64 version,
                             const NewsRecord *record)
{
  if (has_format (record, "mail"))
    return g_string_free_to_bytes (mail_stand_in (holder, version, record));
  char *text = has_format (record, "ninjs") ? ninjs_stand_in (store, holder, version, record)
                                            : news_record_text (record);
  return g_bytes_new_take (text, strlen (text));
}

GBytes *
news_original_stand_in (NewsStore *store, gint64 version, const NewsRecord *record)
{
  return news_original_stand_in_from (store, store, version, record);
}

const char *
news_original_extension (NewsOriginalState state, const NewsRecord *record)
{
  gboolean keeps_format = has_format (record, "mail") || has_format (record, "ninjs");
  return state == NEWS_ORIGINAL_WHOLE || keeps_format ? record->extension : "txt";
}

const char *
news_original_note (NewsOriginalState state)
{
  static const char *const notes[] = {
    [NEWS_ORIGINAL_WITHHELD] = "Its original also holds a story that is hidden, so a copy without "
                               "that is given in its place",
    [NEWS_ORIGINAL_REPLACED] = "Its original also held a story that was purged, and has been "
                               "replaced by a copy without that",
  };
  return notes[state];
}

/* Reading the state. */

/* The same file dropped twice holds nothing but its own article. */
static gboolean
is_other_article (NewsStore *store, gint64 version, const NewsRecord *record)
{
  g_autoptr (NewsRecord) other = news_version_load (store, version, NULL);
  if (other == NULL || other->type != record->type)
    return TRUE;
  if (record->media_fingerprint != NULL && other->media_fingerprint != NULL)
    return !g_bytes_equal (record->media_fingerprint, other->media_fingerprint);
  return g_strcmp0 (record->body, other->body) != 0;
}

static gboolean
is_shared_with_hidden (NewsStore *store, gint64 version)
{
  g_autoptr (GArray) hidden = news_db_numbers (
      store,
      "SELECT min(w.version) FROM versions v CROSS JOIN versions w ON w.original = v.original"
      " CROSS JOIN items i ON i.item = w.item"
      " WHERE v.version = ?1 AND w.item != v.item AND +i.state != 0 GROUP BY w.item",
      version);
  /* As it was read, since a correction would make any article another. */
  g_autoptr (NewsRecord) record = hidden->len > 0 ? news_version_load (store, version, NULL) : NULL;
  for (guint i = 0; i < hidden->len; i++)
    if (record == NULL || is_other_article (store, g_array_index (hidden, gint64, i), record))
      return TRUE;
  return FALSE;
}

NewsOriginalState
news_original_state (NewsStore *store, gint64 version)
{
  /* clang-format off */
  g_autoptr (NewsRows) rows = news_db_query (store,
    "SELECT max(e.is_stand_in), max(NOT e.is_stand_in AND iif(e.version != 0,"
    "  (SELECT i.state != 0 AND i.item != v.item FROM versions w"
    "   CROSS JOIN items i ON i.item = w.item WHERE w.version = e.version),"
    "  " ID_IS_HIDDEN ("e.ref", "v.scope", "e.until") "))"
    " FROM versions v CROSS JOIN blobs b ON b.blob = v.original"
    " CROSS JOIN enclosures e ON e.container = b.hash WHERE v.version = ?1",
    version);
  /* clang-format on */
  /* After a fault nothing is known to be safe. */
  if (!news_rows_next (rows) || news_rows_number (rows, 1)
      || is_shared_with_hidden (store, version))
    return NEWS_ORIGINAL_WITHHELD;
  return news_rows_number (rows, 0) ? NEWS_ORIGINAL_REPLACED : NEWS_ORIGINAL_WHOLE;
}

/* Purging. */

static void note_contents (NewsStore *store, gint64 version, const NewsRecord *record);

void
news_original_set (NewsStore *store, gint64 version, GBytes *bytes)
{
  GError *error = NULL;
  g_autoptr (NewsRecord) carrier = news_record_new (NEWS_TYPE_TEXT);
  carrier->original = g_bytes_ref (bytes);
  if (news_blobs_stage (store, carrier, &error))
    news_version_set_original (store, version, carrier);
  else
    news_db_fault (store, error);
}

/* The old hash is remembered, so that a poll or a watched folder does not bring the file back. */
void
news_original_replace (NewsStore *store, gint64 version)
{
  GError *error = NULL;
  g_autoptr (NewsRecord) record = news_version_load (store, version, &error);
  if (record == NULL)
    {
      news_db_fault (store, error);
      return;
    }
  g_autoptr (GBytes) stand_in = news_original_stand_in (store, version, record);
  news_db_run (store, "REPLACE INTO purged SELECT " HASH_OF ("?1"), version);
  news_original_set (store, version, stand_in);
  news_db_run (store,
               "REPLACE INTO enclosures (container, is_stand_in) VALUES (" HASH_OF ("?1") ", 1)",
               version);
  note_contents (store, version, record);
}

/* Of all versions that have @blob, but for those of @item. */
static void
replace_originals (NewsStore *store, gint64 blob, gint64 item)
{
  g_autoptr (NewsSet) versions = news_db_set (
      store, "SELECT version FROM versions WHERE original = ?1 AND item != ?2", blob, item);
  NEWS_SET_EACH (each, versions)
    news_original_replace (store, each.current_value);
}

static void
purge_from_shared_originals (NewsStore *store, gint64 item)
{
  g_autoptr (GArray) own = news_db_numbers (
      store,
      "SELECT min(version) FROM versions v WHERE item = ?1 AND EXISTS"
      " (SELECT 1 FROM versions WHERE original = v.original AND item != ?1) GROUP BY original",
      item);
  for (guint i = 0; i < own->len; i++)
    {
      gint64 version = g_array_index (own, gint64, i);
      g_autoptr (NewsRecord) record = news_version_load (store, version, NULL);
      g_autoptr (GArray) others =
          news_db_numbers (store,
                           "SELECT w.version FROM versions v CROSS JOIN versions w USING (original)"
                           " WHERE v.version = ?1 AND w.item != v.item",
                           version);
      for (guint j = 0; record != NULL && j < others->len; j++)
        if (is_other_article (store, g_array_index (others, gint64, j), record))
          news_original_replace (store, g_array_index (others, gint64, j));
    }
}

static void
remember_ids (NewsStore *store, gint64 item)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT DISTINCT ref FROM versions WHERE item = ?1 AND scope IS NOT NULL"
                     " AND instr(ref, ':')",
                     item);
  while (news_rows_next (rows))
    news_enclosures_purge_id (store, news_rows_text (rows, 0));
}

void
news_enclosures_purge (NewsStore *store, gint64 item)
{
  g_autoptr (GByteArray) hashes = g_byte_array_new ();
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT container FROM versions v CROSS JOIN enclosures e ON e.version = v.version"
      " WHERE v.item = ?1 UNION"
      " SELECT container FROM versions v CROSS JOIN enclosures e ON e.ref = v.ref"
      " WHERE v.item = ?1 AND v.scope IS NOT NULL AND (instr(v.ref, ':') OR v.scope = e.scope)",
      item);
  for (guint8 hash[NEWS_HASH_SIZE]; news_rows_next (rows);
       g_byte_array_append (hashes, hash, NEWS_HASH_SIZE))
    news_rows_hash (rows, 0, hash);
  for (guint at = 0; at < hashes->len; at += NEWS_HASH_SIZE)
    replace_originals (store, news_blob_find (store, hashes->data + at), item);
  purge_from_shared_originals (store, item);
  remember_ids (store, item);
}

/* Noting. */

static gboolean
note_id (NewsStore *store, gint64 version, const char *id, gint64 until)
{
  if (id != NULL || until != 0)
    news_db_run (
        store,
        "INSERT INTO enclosures (container, ref, scope, until)"
        " SELECT " HASH_OF ("?1") ", coalesce(?2, ''), scope, ?3 FROM versions WHERE version = ?1"
                                  " ON CONFLICT DO UPDATE SET until = max(until, ?3)",
        version, id, until);
  return TRUE;
}

static gboolean
has_element (const char *start, gssize length, const char *names)
{
  g_autofree char *pattern = g_strdup_printf ("<(\\w+:)?(%s)[\\s>]", names);
  g_autofree char *text = g_strndup (start, length);
  return g_regex_match_simple (pattern, text, 0, 0);
}

/* The reader has made a group, "wire:SCOPE|ID", of each part. It takes what a package says of its
 * parts for the package's text, unless that has a description of its own. */
static void
note_package (NewsStore *store, gint64 version, const NewsRecord *record, const char *text)
{
  const char *parts = strstr (text, "groupSet");
  if (parts == NULL || !has_element (parts, strlen (parts), "headline|title|description"))
    return;
  for (guint i = 0; record->groups != NULL && i < record->groups->len; i++)
    {
      const char *group = record->groups->pdata[i], *bar = strchr (group, '|');
      if (g_str_has_prefix (group, "wire:") && bar != NULL && g_strcmp0 (bar + 1, record->id) != 0)
        note_id (store, version, bar + 1, 0);
    }
  if (record->body != NULL && !has_element (text, parts - text, "description"))
    news_db_run (store, "UPDATE enclosures SET quoter = ?1 WHERE container = " HASH_OF ("?1"),
                 version);
}

static void
note_contents (NewsStore *store, gint64 version, const NewsRecord *record)
{
  gboolean is_ninjs = has_format (record, "ninjs");
  g_autofree char *text =
      is_ninjs || has_format (record, "newsml-g2") ? original_text (store, version, record) : NULL;
  if (text != NULL && !is_ninjs)
    note_package (store, version, record, text);
  else if (text != NULL && strcasestr (text, "associations") != NULL)
    {
      g_autoptr (json_t) article = load_ninjs (text);
      sift (store, version, article, FALSE, note_id);
    }
}

/* Where its own text quotes the article, that has to go first. */
static gboolean
holds_purged_id (NewsStore *store, gint64 version)
{
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT ref FROM enclosures WHERE ref != '' AND quoter IS NULL AND container = " HASH_OF (
          "?1"),
      version);
  while (news_rows_next (rows))
    if (id_was_purged (store, news_rows_text (rows, 0)))
      return TRUE;
  return FALSE;
}

void
news_enclosures_note (NewsStore *store, gint64 version, const NewsRecord *record)
{
  const NewsPart *own = news_record_find_part (record, "original");
  guint8 hash[NEWS_HASH_SIZE];
  for (guint i = 0; record->groups != NULL && i < record->groups->len; i++)
    {
      const char *group = record->groups->pdata[i];
      if (!g_str_has_prefix (group, MAIL_GROUP)
          || !news_hash_parse (group + strlen (MAIL_GROUP), hash))
        continue;
      if (version != 0)
        news_db_run (store,
                     "INSERT OR IGNORE INTO enclosures (container, version)"
                     " SELECT ?2, iif(?2 = " HASH_OF ("?1") ", 0, ?1)",
                     version, news_arg_blob (hash, NEWS_HASH_SIZE));
      else if (memcmp (hash, own->hash, NEWS_HASH_SIZE) != 0)
        replace_originals (store, news_blob_find (store, hash), 0);
    }
  if (version == 0 || !(has_format (record, "ninjs") || has_format (record, "newsml-g2")))
    return;
  note_contents (store, version, record);
  if (holds_purged_id (store, version))
    news_original_replace (store, version);
}

gboolean
news_version_quotes_parts (NewsStore *store, gint64 version)
{
  return news_db_number (store, "SELECT 1 FROM enclosures WHERE quoter = ?1", version);
}

GArray *
news_enclosures_take_quoting (NewsStore *store, gint64 change)
{
  GArray *versions = g_array_new (FALSE, FALSE, sizeof (gint64));
  if (!news_db_number (store, "SELECT 1 FROM enclosures WHERE quoter IS NOT NULL"))
    return versions;
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "WITH changed AS (SELECT DISTINCT item FROM history WHERE change > ?1)"
                     " SELECT quoter, e.ref FROM changed CROSS JOIN versions v USING (item)"
                     " CROSS JOIN enclosures e ON e.ref = v.ref WHERE +quoter IS NOT NULL UNION"
                     " SELECT quoter, e.ref FROM changed CROSS JOIN versions v USING (item)"
                     " CROSS JOIN enclosures e ON e.quoter = v.version ORDER BY 1",
                     change);
  for (gint64 last = 0; news_rows_next (rows);)
    if (news_rows_number (rows, 0) != last
        && !may_show (store, news_rows_number (rows, 0), news_rows_text (rows, 1), 0))
      {
        last = news_rows_number (rows, 0);
        g_array_append_val (versions, last);
      }
  for (guint i = 0; i < versions->len; i++)
    news_db_run (store, "UPDATE enclosures SET quoter = NULL WHERE quoter = ?1",
                 g_array_index (versions, gint64, i));
  return versions;
}
