#include "render/passage.h"

char *
news_passage_moment (const NewsSnippet *passage)
{
  int second = (int) (passage->millisecond / 1000);
  return passage->millisecond < 0
             ? g_strdup ("")
             : g_strdup_printf ("[%02d:%02d:%02d] ", second / 3600, second / 60 % 60, second % 60);
}

json_t *
news_passage_second (const NewsSnippet *passage)
{
  return passage != NULL && passage->millisecond >= 0 ? json_real (passage->millisecond / 1000.0)
                                                      : json_null ();
}

GPtrArray *
news_stretches (const char *text, const GArray *hits)
{
  GPtrArray *stretches = g_ptr_array_new_with_free_func (g_free);
  guint done = 0;
  for (guint i = 0; i < hits->len; i++)
    {
      NewsRange hit = g_array_index (hits, NewsRange, i);
      g_ptr_array_add (stretches, g_strndup (text + done, hit.start - done));
      g_ptr_array_add (stretches, g_strndup (text + hit.start, hit.end - hit.start));
      done = hit.end;
    }
  g_ptr_array_add (stretches, g_strdup (text + done));
  return stretches;
}
