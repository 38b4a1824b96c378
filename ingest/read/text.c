/* Plain text: the reader of last resort for anything that is text. */
#include "ingest/read/prose.h"
#include "ingest/read/readers.h"
#include "ingest/read/split/split.h"

/* Text that is no story, by its first characters or else its name. */
static const struct
{
  const char *opening;
  const char *extensions;
  const char *reason;
} other_kinds[] = {
  { "[InternetShortcut]", "url|webloc|desktop", "The file is a link: drop the saved page itself" },
  { "#!/", "js|css|sh|py", "The file is a script or a style sheet, which holds no news" },
};

static gboolean
accepts_text (const NewsInput *input)
{
  return g_str_equal (input->mime_type, "text/plain");
}

static gboolean
read_text (const NewsInput *input, NewsSink *sink, GError **error)
{
  gboolean named_text = news_input_has_extension (input, "txt");
  for (gsize i = 0; i < G_N_ELEMENTS (other_kinds) && input->format == NULL; i++)
    if (g_str_has_prefix (input->head, other_kinds[i].opening)
        || (!named_text && news_input_has_extension (input, other_kinds[i].extensions)))
      return news_fail (error, NEWS_ERROR_UNSUPPORTED, "%s", other_kinds[i].reason);

  g_autofree char *text = news_prose_decode (input, error);
  if (text == NULL)
    return FALSE;
  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_TEXT);
  NewsSplit split = news_split_text (text, record, input, sink, error);
  if (split != NEWS_SPLIT_WHOLE)
    return split == NEWS_SPLIT_DONE;
  return news_prose_add (input, sink, g_steal_pointer (&record), text, error);
}

const NewsReader news_reader_text = { "text", accepts_text, read_text };
