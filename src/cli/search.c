/* newsfs search: the hits as a list, a number, a table, or a document formed from them. */
#include "cli/command.h"
#include "cli/listing.h"
#include "export/workbook.h"
#include "fs-layout/dir.h"
#include "render/digest.h"
#include "render/item-json.h"
#include "render/naming.h"
#include "render/passage.h"
#include "users/habits.h"
#include "users/users.h"

#include <stdio.h>
#include <unistd.h>

/* Only the largest program has it. */
#pragma weak news_workbook_of_items

#define HITS_IN_ONE_SNAPSHOT 100
#define OUTPUT_BUFFER_SIZE (1 << 20) /* for that many */

#define SHORT_PAGE 100

static const char description[] =
    "Find items. With no query it lists every item.\n\n"
    "Words must all match. Also: \"a phrase\", a OR b, -word, ( ), word*, =Exact, a NEAR/10 b,\n"
    "and the keys\n"
    "  date:2024-03  date:2024-01..2024-03  date:7d  event-date:2024  stars:4..\n"
    "  place:China  person:\"Li Wei\"  org:WHO  source:Reuters  category:sports  lang:zh\n"
    "  type:image  title:word  abstract:word  event:word  story:word  connector:3fa91c02\n"
    "  tone:negative  byline:name  url:text  ref:id  folder:path  drop:id  extra.NAME:value\n"
    "  about:\"a headline or a question\"  like:ID   (by meaning, in both languages)\n"
    "  时间: 地点: 人物: 机构: 事件: 专题: 类型: 摘要: 标签: 连接符: 倾向: 关于: 类似:\n"
    "The shell takes quotes away, so put a query that has them inside single quotes.\n\n"
    "The fields of a table are the keys that --json prints, and body, snippet, moment and "
    "extra.NAME.";

enum
{
  MODE_LIST,
  MODE_DOCUMENT,
  MODE_COMBINED,
  MODE_BRIEFING
};

static const char *const modes[] = { "list", "document", "combined", "briefing", NULL };

static struct
{
  gboolean counts, csv;
  char *workbook, *fields, *limit, *sort, *mode, *top;
} given;

static const GOptionEntry options[] = {
  { "count", 0, 0, G_OPTION_ARG_NONE, &given.counts, "Print the number of hits", NULL },
  { "csv", 0, 0, G_OPTION_ARG_NONE, &given.csv, "Print a table", NULL },
  { "xlsx", 0, 0, G_OPTION_ARG_FILENAME, &given.workbook, "Write the table as a workbook", "FILE" },
  { "fields", 0, 0, G_OPTION_ARG_STRING, &given.fields,
    "The table's columns, or the keys of --json", "date,title,…" },
  { "limit", 0, 0, G_OPTION_ARG_STRING, &given.limit, "Only the first N hits", "N" },
  { "sort", 0, 0, G_OPTION_ARG_STRING, &given.sort, "By rank, newest first, or oldest first",
    "rank|date|oldest" },
  { "mode", 0, 0, G_OPTION_ARG_STRING, &given.mode,
    "A list, one text, one web page, or an entry for each event",
    "list|document|combined|briefing" },
  { "tree", 0, 0, G_OPTION_ARG_FILENAME, &given.top, "Where a document's links find the tree",
    "DIR" },
  { NULL },
};

typedef struct
{
  NewsStore *store;
  const char *text;
  const NewsQuery *query;
  gboolean json;
  guint limit; /* 0 for all */
  guint mode;
  NewsOrder order;
  gboolean colour;
  GArray *shown; /* the hits, once they are known */
} Search;

static void
print_marked (const Search *search, const char *text, const GArray *hits)
{
  if (!search->colour)
    {
      news_print ("%s", text);
      return;
    }
  g_autoptr (GPtrArray) stretches = news_stretches (text, hits);
  for (guint i = 0; i < stretches->len; i++)
    {
      if (i > 0)
        fputs (i % 2 == 1 ? "\033[1;31m" : "\033[m", stdout);
      news_print ("%s", (const char *) stretches->pdata[i]);
    }
}

static void
print_hit (const Search *search, const NewsItem *item, const NewsSnippet *snippet)
{
  g_autofree char *day = news_day_format (item->entry.day);

  printf ("%s  %-10s  %-5s  %-5.*s  ", item->id.text, day ?: "undated",
          news_type_name (item->entry.type), item->entry.stars, "*****");
  print_marked (search, item->record->found.title, snippet->title_hits);
  if (item->record->source != NULL)
    news_print ("  (%s)", item->record->source);
  putchar ('\n');

  if (snippet->text[0] == '\0' || (search->text[0] == '\0' && !search->colour))
    return;
  g_autofree char *moment = news_passage_moment (snippet);
  printf ("        %s%s", snippet->in_copy ? "[in a copy] " : "", moment);
  print_marked (search, snippet->text, snippet->hits);
  putchar ('\n');
}

static gboolean
print_whole_item (const Search *search, gint64 number, GError **error)
{
  g_autoptr (NewsItem) item = news_item_load (search->store, number, error);
  if (item == NULL)
    return FALSE;

  if (search->json)
    {
      g_autoptr (json_t) object = news_item_json (search->store, item);
      if (item->record->cues != NULL)
        {
          g_autoptr (NewsSnippet) snippet = news_query_snippet (search->store, search->query, item);
          json_object_set_new (object, "moment", news_passage_second (snippet));
        }
      news_print_json (object);
    }
  else
    {
      g_autoptr (NewsSnippet) snippet = news_query_snippet (search->store, search->query, item);
      print_hit (search, item, snippet);
    }
  return TRUE;
}

/* A hit's lines need no names or event, which would double the reads, and its copies only if it
 * lacks the words itself. */
static gboolean
print_plain_item (const Search *search, gint64 number, GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  if (!news_entry_load (search->store, number, &entry, error))
    return FALSE;

  g_autoptr (NewsRecord) record = news_item_load_record (search->store, number, error);
  if (record == NULL)
    return FALSE;

  NewsItem item = { entry, news_item_id (search->store, number), .record = record };
  g_autoptr (NewsSnippet) snippet = news_query_snippet (search->store, search->query, &item);
  if (entry.copies > 0 && snippet->hits->len + snippet->title_hits->len == 0)
    return print_whole_item (search, number, error);
  print_hit (search, &item, snippet);
  return TRUE;
}

/* A long list may wait on a pager, and a snapshot held that long would let the log grow. So the
 * output is written between snapshots, and a hit that was hidden meanwhile is left out. */
static gboolean
print_list (const Search *search, const GArray *hits, GError **error)
{
  static char buffer[OUTPUT_BUFFER_SIZE];
  setvbuf (stdout, buffer, _IOFBF, sizeof buffer);
  for (guint i = 0; i < hits->len && !ferror (stdout); i++)
    {
      if (i > 0 && i % HITS_IN_ONE_SNAPSHOT == 0)
        {
          news_store_end_reading (search->store);
          gboolean is_written = news_print_flush (error);
          news_store_begin_reading (search->store);
          if (!is_written)
            return FALSE;
        }
      GError *failure = NULL;
      if (!(search->json ? print_whole_item
                         : print_plain_item) (search, g_array_index (hits, gint64, i), &failure)
          && !news_is_only_missing (failure, error))
        return FALSE;
    }
  return TRUE;
}

static char *
link_in_tree (const NewsItem *item, const char *part, gpointer data)
{
  const Search *search = data;

  g_autofree char *inside = part != NULL ? g_build_filename ("item", item->id.text, part, NULL)
                                         : news_item_path (search->store, &item->entry);
  g_autofree char *path = g_build_filename (given.top ?: "", inside, NULL);
  return search->mode == MODE_COMBINED ? g_uri_escape_string (path, "/", FALSE)
                                       : g_steal_pointer (&path);
}

static gboolean
mention_if_none (const Search *search, guint64 n_hits, GError **error)
{
  g_autofree char *suggestion = NULL;

  if (n_hits > 0)
    return TRUE;
  if (!news_query_suggest (search->store, search->query, &suggestion, error))
    return FALSE;
  fprintf (stderr, "Nothing found%s%s\n", suggestion != NULL ? ". Did you mean: " : "",
           suggestion ?: "");
  return TRUE;
}

static gboolean
print_digest (Search *search, const NewsSet *items, GError **error)
{
  gboolean is_briefing = search->mode == MODE_BRIEFING;
  g_autoptr (GPtrArray) queries = news_named_queries_of (search->text, NULL);
  NewsDigestOptions how = {
    .kind = is_briefing                     ? NEWS_DIGEST_BRIEFING_TEXT
            : search->mode == MODE_COMBINED ? NEWS_DIGEST_HTML
                                            : NEWS_DIGEST_TEXT,
    .title = search->text,
    .link = link_in_tree,
    .link_data = search,
    .links_are_urls = TRUE,
    .embeds_pictures = TRUE,
    .queries = queries,
    .quotes_only_speech = !is_briefing,
    .max_events = search->limit,
  };
  return news_print_bytes (news_digest (search->store, items, &how, error));
}

static gboolean
print_results (Search *search, GError **error)
{
  if (search->mode == MODE_BRIEFING || (search->mode != MODE_LIST && search->limit == 0))
    {
      g_autoptr (NewsSet) all = news_query_items (search->store, search->query, NULL, error);
      return all != NULL && mention_if_none (search, roaring_bitmap_get_cardinality (all), error)
             && print_digest (search, all, error);
    }

  g_autoptr (GArray) hits =
      news_query_page (search->store, search->query, NULL, search->order, search->limit, error);
  if (hits == NULL || !mention_if_none (search, hits->len, error))
    return FALSE;
  search->shown = g_array_ref (hits);
  if (search->mode == MODE_LIST)
    return print_list (search, hits, error);

  g_autoptr (NewsSet) first = news_set_take_numbers (g_array_ref (hits));
  return print_digest (search, first, error);
}

static gboolean
print_count (const Search *search, GError **error)
{
  g_autoptr (NewsSet) all = news_query_items (search->store, search->query, NULL, error);
  if (all == NULL)
    return FALSE;
  guint64 count = roaring_bitmap_get_cardinality (all);
  printf ("%" G_GUINT64_FORMAT "\n", search->limit > 0 ? MIN (count, search->limit) : count);
  return mention_if_none (search, count, error);
}

static gboolean
print_row (json_t *row, gpointer data G_GNUC_UNUSED, GError **error)
{
  news_print_json (row);
  return !ferror (stdout) || news_fail_errno (error, "Cannot write the output");
}

/* It holds no snapshot while it writes, since that may take long, or wait on a pager. */
static gboolean
write_table (const Search *search, GError **error)
{
  NewsColumnChoice choice = { given.fields, .query = *search->text != '\0' || given.fields != NULL
                                                         ? search->query
                                                         : NULL };
  g_autoptr (GArray) hits =
      news_query_page (search->store, search->query, NULL, search->order, search->limit, error);
  g_autoptr (NewsItemTable) table =
      hits != NULL ? news_item_table_new (search->store, hits, &choice, !search->json, error)
                   : NULL;
  if (table == NULL || !mention_if_none (search, hits->len, error))
    return FALSE;
  if (search->json)
    return news_item_table_each (table, print_row, NULL, error);
  if (given.workbook == NULL)
    {
      news_print_csv_mark ();
      return news_item_table_write_csv (table, stdout, error);
    }

  guint64 n_cut = 0;
  if (!news_workbook_of_items (given.workbook, table, &n_cut, error))
    return FALSE;
  if (n_cut > 0)
    news_warn ("Texts cut to the %d characters of a cell: %" G_GUINT64_FORMAT
               ". --csv has them whole",
               NEWS_WORKBOOK_CELL_LENGTH, n_cut);
  return TRUE;
}

static gboolean
check_output (const Search *search, GError **error)
{
  int forms = search->json + given.csv + given.counts + (given.workbook != NULL);
  if (forms > 1)
    return news_fail (error, NEWS_ERROR_USAGE, "Choose one of --json, --csv, --xlsx and --count");
  if (search->mode != MODE_LIST && (forms > 0 || given.fields != NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "%s goes only with --mode list",
                      search->json   ? "--json"
                      : given.counts ? "--count"
                                     : "A table");
  return !given.counts || given.fields == NULL
         || news_fail (error, NEWS_ERROR_USAGE, "--fields does not go with --count");
}

static gboolean
read_limit (const char *text, guint *limit, GError **error)
{
  guint64 number = 0;

  if (text != NULL && !g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT, &number, NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "--limit takes a number, not \"%s\"", text);
  *limit = number;
  return TRUE;
}

static gboolean
run_search (NewsCall *call, GError **error)
{
  Search search = { .json = call->as_json,
                    .colour = isatty (STDOUT_FILENO) && g_getenv ("NO_COLOR") == NULL };
  if (!read_limit (given.limit, &search.limit, error)
      || !news_choose ("--mode", given.mode, modes, &search.mode, error)
      || !news_choose ("--sort", g_strcmp0 (given.sort, "newest") == 0 ? "date" : given.sort,
                       news_order_names, &search.order, error)
      || !check_output (&search, error))
    return FALSE;
  if (given.workbook != NULL && news_workbook_of_items == NULL)
    return news_call_hand_on (call, NEWS_PROGRAM_SERVER, error);

  g_autofree char *text = g_strstrip (g_strjoinv (" ", call->args));
  g_autoptr (NewsQuery) query = news_query_parse (text, error);
  if (query == NULL || (search.store = news_call_store (call, error)) == NULL)
    return FALSE;

  search.text = text;
  search.query = query;
  if (given.counts)
    return print_count (&search, error);
  if (given.csv || given.workbook != NULL || given.fields != NULL)
    return write_table (&search, error);
  if (search.limit > 0 && search.limit <= SHORT_PAGE)
    news_query_expect_one_page (search.store);
  news_store_begin_reading (search.store);
  gboolean succeeded = print_results (&search, error);
  news_store_end_reading (search.store);

  /* Only for hot pictures, so a store that cannot be written is searched all the same. */
  g_autoptr (GArray) shown = search.shown;
  if (shown != NULL && text[0] != '\0' && fflush (stdout) == 0)
    news_note_search (search.store, news_local_user (search.store), shown, NULL);
  return succeeded;
}

NEWS_COMMAND (search, run_search, "[QUERY]", 0, NEWS_ANY, description, options,
              .flags = NEWS_TAKES_JSON | NEWS_TAKES_QUERY | NEWS_LAZY_STORE);
