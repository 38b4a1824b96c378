#include "upkeep/audit.h"

static void
free_fault (gpointer data)
{
  NewsFault *fault = data;
  g_free (fault->message);
  g_free (fault->part);
  g_free (fault);
}

void
news_findings_free (NewsFindings *findings)
{
  if (findings != NULL)
    g_ptr_array_unref (findings->faults);
  g_free (findings);
}

void
news_audit_add (NewsAudit *audit, NewsFault fault)
{
  NEWS_LOCKED (audit);
  g_ptr_array_add (audit->findings->faults, g_memdup2 (&fault, sizeof fault));
}

void
news_audit_absorb (NewsAudit *audit, NewsStore *store, NewsFaultKind kind, const char *what)
{
  g_autoptr (GError) fault = NULL;
  if (!news_db_ok (store, &fault))
    news_audit_report (audit, kind, "%s: %s", what, fault->message);
}

static int
compare_faults (gconstpointer a, gconstpointer b)
{
  const NewsFault *left = *(NewsFault *const *) a, *right = *(NewsFault *const *) b;
  return left->kind != right->kind ? (int) left->kind - (int) right->kind
                                   : strcmp (left->message, right->message);
}

NewsFindings *
news_check (NewsStore *store, const NewsCheck *check, GError **error)
{
  g_autoptr (NewsFindings) findings = g_new0 (NewsFindings, 1);
  findings->faults = g_ptr_array_new_with_free_func (free_fault);
  NewsAudit audit = { check, .findings = findings };
  news_audit_catalogue (&audit, store);
  gboolean finished =
      news_audit_blobs (&audit, store, error) && news_audit_items (&audit, store, error);
  g_mutex_clear (&audit.lock);
  g_ptr_array_sort (findings->faults, compare_faults);
  return finished ? g_steal_pointer (&findings) : NULL;
}
