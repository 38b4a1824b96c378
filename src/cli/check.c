#include "upkeep/check.h"
#include "blobs/blobs.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "ingest/upkeep/repair.h"
#include "render/feature.h"
#include "upkeep/backup.h"

#define MOST_SHOWN 200

/* The bytes at each storage path are verified with the blobs. */
static gboolean
verify_features (NewsStore *store, const NewsItem *item, GError **error)
{
  NewsFeature body = news_feature_of (item, NEWS_FEATURE_BODY);
  NewsFeature abstract = news_feature_of (item, NEWS_FEATURE_ABSTRACT);
  if (!news_feature_is_sound (&body) || !news_feature_is_sound (&abstract))
    return news_fail (error, NEWS_ERROR_STORAGE, "Its feature string is malformed");
  const char *best = news_best_part (item->entry.type);
  guint64 size;
  return news_part_size (store, item->entry.version, best != NULL ? best : "original", &size,
                         error);
}

static gboolean repairs, salvages;
static char *backup_dir;

static const GOptionEntry options[] = {
  { "repair", 0, 0, G_OPTION_ARG_NONE, &repairs, "Derive again what is damaged", NULL },
  { "from", 0, 0, G_OPTION_ARG_FILENAME, &backup_dir,
    "With --repair, take what is damaged from this backup", "BACKUP" },
  { "salvage", 0, 0, G_OPTION_ARG_NONE, &salvages,
    "With --repair, keep what can be read of what cannot be restored exactly", NULL },
  { NULL },
};

static const NewsCheck full_check = { verify_features, news_progress_show };

static NewsFindings *
check (NewsStore *store, GError **error)
{
  NewsFindings *findings = news_check (store, &full_check, error);
  news_progress_end ();
  return findings;
}

static void
print_faults (const char *prefix, const GPtrArray *faults)
{
  for (guint i = 0; i < MIN (faults->len, MOST_SHOWN); i++)
    news_print ("%s%s\n", prefix, ((const NewsFault *) faults->pdata[i])->message);
  if (faults->len > MOST_SHOWN)
    news_print ("%s%u more\n", prefix, faults->len - MOST_SHOWN);
}

static void
print_totals (const NewsFindings *findings)
{
  g_autofree char *size = g_format_size (findings->bytes);
  g_autofree char *verdict = findings->faults->len == 0
                                 ? g_strdup ("no faults")
                                 : g_strdup_printf ("%u fault%s", findings->faults->len,
                                                    findings->faults->len == 1 ? "" : "s");
  news_print ("Checked %" G_GUINT64_FORMAT " items and %" G_GUINT64_FORMAT " blobs (%s): %s\n",
              findings->items, findings->blobs, size, verdict);
}

static void
tell_why (const NewsFault *fault, const GError *cause)
{
  news_warn ("Not repaired: %s. %s", fault->message, cause->message);
}

static gboolean
repair (NewsCall *call, const NewsFindings *found, NewsSalvage salvage, GError **error)
{
  gboolean repaired = news_repair (call->store, found->faults,
                                   &(NewsRepair){ salvage, full_check, tell_why }, error);
  news_progress_end ();
  g_autoptr (NewsFindings) left = repaired ? check (call->store, error) : NULL;
  if (left == NULL)
    return FALSE;
  print_faults ("Still: ", left->faults);
  news_print ("After the repair. ");
  print_totals (left);
  call->partly_failed |= left->faults->len > 0;
  return TRUE;
}

/* With no @salvage it only checks. */
static gboolean
check_and_repair (NewsCall *call, const NewsSalvage *salvage, GError **error)
{
  g_autoptr (NewsFindings) found = check (call->store, error);
  if (found == NULL)
    return FALSE;
  print_faults ("", found->faults);
  print_totals (found);
  if (found->faults->len == 0)
    return TRUE;
  return salvage != NULL ? repair (call, found, *salvage, error)
                         : news_fail (error, NEWS_ERROR_STORAGE,
                                      "`newsfs check --repair` mends what can be derived again");
}

static gboolean
check_options (const NewsCall *call G_GNUC_UNUSED, GError **error)
{
  return repairs || (backup_dir == NULL && !salvages)
         || news_fail (error, NEWS_ERROR_USAGE, "--from and --salvage need --repair");
}

static gboolean
run_check (NewsCall *call, GError **error)
{
  NewsStore *backup = NULL;
  if (backup_dir != NULL && (backup = news_backup_read (call->store, backup_dir, error)) == NULL)
    return FALSE;
  gboolean is_done =
      check_and_repair (call, repairs ? &(NewsSalvage){ backup, salvages } : NULL, error);
  if (backup != NULL)
    news_backup_end_reading (call->store, backup);
  return is_done;
}

NEWS_COMMAND (check, run_check, "", 0, 0,
              "Verifies the catalogue, every original and rendition, the index and the "
              "feature strings.\nIt may run beside a mount, and exits 1 if it finds a "
              "fault or leaves one.",
              options, .check = check_options);
