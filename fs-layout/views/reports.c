/* reports: CSV tables and SVG charts. A name says what the file holds, "[KIND-]by-DIM[,DIM].csv" or
 * "KIND.svg", or "QUERY vs QUERY[ by-DIM].csv", and any such name answers, listed or not.
 *
 * A size must be exact, so a listing makes its files. They are kept for the whole process until the
 * history moves on, and are made again only when someone asks. */

#include "base/dimensions.h"
#include "catalogue/browse.h"
#include "catalogue/history.h"
#include "fs-layout/views.h"
#include "render/naming.h"
#include "render/report-chart.h"
#include "render/report-text.h"

#define MAX_KEPT 64
#define LARGEST 1000 /* people, events and rising values: there may be millions */

/* Listed after the dimensions. */
static const char *const kinds[] = { "by-week", "rising", "share", "first", "tone", "gaps" };
#define UNLISTED_DIMENSIONS "subcategory language event"

static const char *const endings[] = { ".csv", ".svg" };

typedef struct
{
  GBytes *files[G_N_ELEMENTS (endings)];
} Rendering;

static GMutex lock;
static GHashTable *kept; /* stems to Renderings; under lock */
static char *kept_for;   /* the state of the store; under lock */

static void
rendering_free (gpointer data)
{
  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    g_bytes_unref (((Rendering *) data)->files[i]);
  g_free (data);
}

static Rendering *
render (NewsStore *store, const char *stem, GError **error)
{
  gboolean compares = strstr (stem, " vs ") != NULL;
  const char *by = g_strrstr (stem, compares ? " by-" : "by-");
  g_autofree char *head = g_strndup (stem, by != NULL ? (gsize) (by - stem) : strlen (stem));
  NewsReportRequest request = { .by = by != NULL ? strchr (by, '-') + 1 : NULL };
  g_autofree char *queries = compares ? news_name_unescape (head) : NULL;
  g_auto (GStrv) compared = g_strsplit (queries ?: "", " vs ", -1);
  g_autofree char *kind = g_strndup (head, strlen (head) - (by != NULL && by != stem));
  request.kind = compares ? "compare" : by != stem ? kind : NULL;
  request.compared = compared;

  const char *asked = compares ? request.by ?: "" : stem;
  if (strstr (asked, "event") || strstr (asked, "rising") || strstr (asked, "byline")
      || strstr (asked, "extra."))
    request.limit = LARGEST;
  NEWS_EACH_FIELD (field, NEWS_SUBJECT)
    if (strstr (asked, field->noun))
      request.limit = LARGEST;
  g_autoptr (NewsReport) report = news_report_make (store, &request, error);
  if (report == NULL)
    return NULL;

  Rendering *rendering = g_new (Rendering, 1);
  rendering->files[0] =
      g_string_free_to_bytes (g_string_prepend (news_report_csv (report), NEWS_CSV_MARK));
  rendering->files[1] = g_string_free_to_bytes (news_report_svg (report));
  return rendering;
}

static void
forget_if_outdated (NewsStore *store)
{
  /* An item dated tomorrow comes into `rising` and `gaps` with no change to the store. */
  g_autofree char *state = g_strdup_printf (
      "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s %s", news_history_last (store),
      g_get_real_time () / G_TIME_SPAN_DAY,
      news_settings_text (news_store_settings (store), "language"), news_store_dir (store));
  if (kept == NULL)
    kept = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, rendering_free);
  if (g_strcmp0 (state, kept_for) != 0 || g_hash_table_size (kept) >= MAX_KEPT)
    g_hash_table_remove_all (kept);
  news_text_replace (&kept_for, g_steal_pointer (&state));
}

static gboolean
make_node (NewsStore *store, const char *stem, guint ending, NewsNode *node, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  news_store_begin_reading (store);
  forget_if_outdated (store);
  Rendering *rendering = g_hash_table_lookup (kept, stem);
  if (rendering == NULL && (rendering = render (store, stem, error)) != NULL)
    g_hash_table_insert (kept, g_strdup (stem), rendering);
  if (rendering != NULL)
    *node =
        news_node_for_bytes (g_bytes_ref (rendering->files[ending]), news_last_change_time (store));
  news_store_end_reading (store);
  return rendering != NULL;
}

static gboolean
lookup (NewsStore *store, NewsDir *dir G_GNUC_UNUSED, const char *name, NewsNode *node,
        GError **error)
{
  for (guint ending = 0; ending < G_N_ELEMENTS (endings); ending++)
    if (g_str_has_suffix (name, endings[ending]))
      {
        g_autofree char *stem = g_strndup (name, strlen (name) - strlen (endings[ending]));
        g_autoptr (GError) failure = NULL;
        if (make_node (store, stem, ending, node, &failure)
            || g_error_matches (failure, NEWS_ERROR, NEWS_ERROR_USAGE))
          return TRUE;
        g_propagate_error (error, g_steal_pointer (&failure));
        return FALSE;
      }
  return TRUE;
}

static gpointer
gather_stems (gpointer unused G_GNUC_UNUSED)
{
  GPtrArray *stems = g_ptr_array_new ();
  for (const NewsDimension *each = news_dimensions (); each->name != NULL; each++)
    if (!news_is_among (each->name, UNLISTED_DIMENSIONS))
      g_ptr_array_add (stems, g_strconcat ("by-", each->name, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    g_ptr_array_add (stems, (gpointer) kinds[i]);
  return stems;
}

static gboolean
list (NewsStore *store, NewsDir *dir G_GNUC_UNUSED, NewsListing *listing, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const GPtrArray *stems = g_once (&once, gather_stems, NULL);
  const guint forms = G_N_ELEMENTS (endings);
  for (guint64 i = listing->after; i < (guint64) stems->len * forms && !listing->is_full; i++)
    {
      g_autofree char *name = g_strconcat (stems->pdata[i / forms], endings[i % forms], NULL);
      NewsNode node;
      if (!make_node (store, stems->pdata[i / forms], i % forms, &node, error))
        return FALSE;
      news_listing_add (listing, i + 1, name, node);
    }
  return TRUE;
}

static const NewsDirKind kind_of_dir = { .lookup = lookup, .list = list, .is_plain = TRUE };

const NewsView news_view_reports = { "reports", &kind_of_dir, .lifetime = NEWS_NEVER_KEPT };
