/* Databases and collections that keep each article in an element of XML or SGML. */
#include "base/text.h"
#include "ingest/read/draft.h"
#include "ingest/read/fields.h"
#include "ingest/read/readers.h"
#include "ingest/read/xml/parts.h"
#include "ingest/read/xml/prose.h"

#include <string.h>

#define MAX_WRAPPED_LINE 100

/* A field has one or more paths, with "|" between them, of which the first that has text counts. A
 * path starts at any depth, and "@name" is an attribute of the article's element. */
typedef struct
{
  const char *format;
  const char *roots;
  const char *sign; /* nullable; in the head of the file */
  const char *article;
  const char *issuer;
  const char *publisher; /* of all its articles */
  const char *id, *title, *byline, *source, *date, *url, *abstract;
  const char *body[2]; /* which are joined */
} Collection;

static const Collection collections[] = {
  { "factiva", "PPSResponse|ppsArticleResponse|ppsarticleResultSet|ppsarticle",
    .article = "ppsarticle", .issuer = "factiva.com", .id = "accessionNo", .title = "headline",
    .byline = "byline", .source = "sourceName", .date = "publicationDate",
    .body = { "leadParagraph", "tailParagraphs" } },
  { "proquest", "RECORD|Records", "<GOID>", "RECORD", "proquest.com", .id = "GOID",
    .title = "TitleAtt/Title", .byline = "OriginalForm", .source = "PubFrosting/Title",
    .date = "NumericDate", .abstract = "AbsText", .body = { "TextInfo/Text|TextInfo/HiddenText" } },
  { "proquest", "Record|Records", "<RecordID>", "Record", "proquest.com", .id = "RecordID",
    .title = "RecordTitle", .byline = "OriginalForm|PersonName", .source = "Publication/Title",
    .date = "NumericPubDate|AlphaPubDate", .url = "URLDocView", .abstract = "Abstract",
    .body = { "FullText" } },
  { "cnki", "DATA_LIST", .article = "DATA", .title = "Title", .byline = "Author",
    .source = "Source", .date = "PubTime", .url = "Link|URL", .abstract = "Summary" },
  /* Reuters-21578. A story that was not marked up has only its TEXT. */
  { "reuters", "REUTERS", "NEWID=", "REUTERS", "reuters.com", "Reuters", .id = "@NEWID",
    .title = "TITLE", .byline = "AUTHOR", .date = "DATE", .body = { "DATELINE", "BODY|TEXT" } },
  /* The Reuters corpora RCV1 and RCV2. */
  { "reuters", "newsitem", " itemid=", "newsitem", "reuters.com", "Reuters", .id = "@itemid",
    .title = "headline|title", .byline = "byline", .date = "@date",
    .body = { "dateline", "text" } },
  /* TREC, Gigaword and Sogou. */
  { "trec", "DOC|docs", .article = "DOC", .id = "DOCNO|@id",
    .title = "HEADLINE|HEAD|HL|contenttitle|TITLE", .byline = "BYLINE", .source = "SO|PUB",
    .date = "DATE|DATE_TIME|DD", .url = "url", .body = { "DATELINE", "TEXT|content" } },
};

static const Collection *
collection_of (const NewsInput *input)
{
  for (gsize i = 0; i < G_N_ELEMENTS (collections) && input->head != NULL; i++)
    if (*input->head == '<' && strstr (input->head, collections[i].sign ?: "") != NULL
        && news_xml_root_is (input, collections[i].roots))
      return &collections[i];
  return NULL;
}

/* Plain text in SGML is wrapped at a margin, and an indent begins a paragraph. */
static char *
text_of (xmlNode *node)
{
  g_autofree char *content = xmlFirstElementChild (node) == NULL ? news_xml_content (node) : NULL;
  if (content == NULL || strchr (content, '\n') == NULL || strchr (content, '<') != NULL)
    return news_xml_prose (node);
  g_auto (GStrv) lines = g_strsplit (content, "\n", -1);
  g_autoptr (GString) text = g_string_new (NULL);
  for (char **line = lines; *line != NULL; line++)
    if (line > lines && *line[-1] != '\0' && g_unichar_isgraph (g_utf8_get_char (*line))
        && strlen (line[-1]) <= MAX_WRAPPED_LINE)
      news_draft_join (text, g_strchomp (*line));
    else
      g_string_append_printf (text, "\n\n%s", g_strchomp (*line));
  return news_text_tidy_body (text->str);
}

static char *
value_at (xmlNode *article, const char *paths)
{
  g_auto (GStrv) choices = g_strsplit (paths ?: "", "|", -1);
  char *value = NULL;
  for (char **path = choices; *path != NULL && value == NULL; path++)
    {
      char *below = strchr (*path, '/');
      if (below != NULL)
        *below++ = '\0';
      xmlNode *node = news_xml_find (article, NULL, *path);
      /* An element that holds the headline is not itself the body. */
      if (**path == '@')
        value = g_strdup (news_xml_attribute (article, *path + 1));
      else if (below != NULL || news_xml_at (node, "title") == NULL)
        value = text_of (below != NULL ? news_xml_at (node, below) : node);
    }
  return value;
}

static void
fill (NewsRecord *record, xmlNode *article, G_GNUC_UNUSED xmlNode *frame, const NewsInput *input)
{
  const Collection *collection = collection_of (input);
  record->format = g_strdup (collection->format);
  record->id = value_at (article, collection->id);
  record->issuer = record->id != NULL ? g_strdup (collection->issuer) : NULL;
  record->title = value_at (article, collection->title);
  g_autofree char *byline = value_at (article, collection->byline);
  record->byline = news_draft_byline (byline);
  record->source = value_at (article, collection->source) ?: g_strdup (collection->publisher);
  record->url = value_at (article, collection->url);
  record->abstract = value_at (article, collection->abstract);

  g_autofree char *first = value_at (article, collection->body[0]);
  g_autofree char *second = value_at (article, collection->body[1]);
  const char *joint = first != NULL && g_str_has_suffix (first, "-") ? " " : "\n\n";
  if (first != NULL || second != NULL)
    record->body = g_strconcat (first ?: "", joint, second, NULL);

  g_autofree char *date = value_at (article, collection->date);
  news_draft_offer_date (record, date, input);
  if (date == NULL && record->id != NULL)
    news_date_find_in_name (record->id, NULL, &record->date);
}

static gboolean
accepts (const NewsInput *input)
{
  return collection_of (input) != NULL;
}

static gboolean
read_collection (const NewsInput *input, NewsSink *sink, GError **error)
{
  const Collection *collection = collection_of (input);
  if (collection == NULL)
    return news_fail (error, NEWS_ERROR_UNSUPPORTED, "It is no known collection of articles");
  NewsXmlFormat format = { collection->article, "articles", TRUE, fill };
  return news_xml_read_parts (&format, input, sink, error);
}

const NewsReader news_reader_records = { "records", accepts, read_collection };
