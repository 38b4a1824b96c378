#include "ingest/analyse/category.h"

#include "base/fold.h"

#include <math.h>

#define LEVELS_MAX 4
#define SECTION_SCORE 12.0f /* what a section named in the address is worth */
#define FULL_CUE 64.0f      /* the weight of a cue that is worth 1 */
#define DESK_REACH 120      /* bytes */
#define DESK_CERTAINTY 0.9f
#define LEAST_SCORE 1.0f
#define DOUBT 6.0f

/* Folded labels, in the order of news_category_keys. */
static const char *const synonyms[NEWS_N_CATEGORIES] = {
  "|politics|political|government|us politics|uk politics|政治|时政|政务|政坛|",
  "|finance|business|economy|economics|financial|money|markets|economy, business and finance|财经|"
  "金融|经济|商业|股票|证券|理财|",
  "|technology|tech|sci-tech|sci/tech|science and "
  "technology|computing|gadgets|科技|数码|互联网|技术|",
  "|science|科学|科普|",
  "|sports|sport|体育|运动|",
  "|entertainment|showbiz|celebrity|arts|arts and entertainment|entertainment & arts|"
  "arts, culture and entertainment|arts, culture, entertainment and media|娱乐|文娱|影视|",
  "|military|defence|defense|mil|conflict, war and peace|军事|国防|军情|",
  "|society|social|crime|crime, law and justice|社会|民生|法治|法制|",
  "|health|healthcare|medicine|medical|健康|医疗|医药|养生|卫生|",
  "|education|edu|schools|教育|",
  "|cars|car|auto|autos|automotive|motoring|motors|汽车|",
  "|property|real estate|real-estate|realestate|housing|房产|房地产|地产|楼市|",
  "|games|gaming|video games|游戏|电竞|",
  "|lifestyle|life|living|style|fashion|travel|food|life and style|lifeandstyle|"
  "lifestyle and leisure|时尚|生活|旅游|美食|",
  "|environment|environmental|climate|climate change|ecology|环境|环保|生态|气候|",
};
static const char meaningless[] =
    "|uncategorized|uncategorised|general|news|default|none|null|n/a|"
    "other|misc|home|top stories|未分类|默认分类|其他|新闻|首页|正文|";

static gboolean
lists (const char *list, const char *folded)
{
  g_autofree char *needle = g_strconcat ("|", folded, "|", NULL);
  return strstr (list, needle) != NULL;
}

static int
standard_category (const char *folded)
{
  for (int i = 0; i < NEWS_N_CATEGORIES; i++)
    if (lists (synonyms[i], folded))
      return i;
  return -1;
}

/* Returns: (transfer full): folded, without the "news" of "Business News" and "体育新闻". */
static char *
fold_label (const char *label)
{
  static const char *const endings[] = { " news", "新闻", "频道", "资讯" };
  char *folded = g_strstrip (news_fold (label));
  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    if (g_str_has_suffix (folded, endings[i]) && strlen (folded) > strlen (endings[i]))
      folded[strlen (folded) - strlen (endings[i])] = '\0';
  return folded;
}

char *
news_category_from_label (const char *label)
{
  g_autofree char *whole = fold_label (label);
  int standard = standard_category (whole);
  if (standard >= 0)
    return g_strdup (news_category_keys[standard]);
  if (lists (meaningless, whole))
    return NULL;

  g_auto (GStrv) levels = g_strsplit_set (label, "/>", -1);
  g_autoptr (GString) key = g_string_new (NULL);
  for (guint i = 0, kept = 0; levels[i] != NULL && kept < LEVELS_MAX; i++)
    {
      g_autofree char *folded = fold_label (levels[i]);
      if (*folded == '\0' || lists (meaningless, folded))
        continue;
      standard = kept == 0 ? standard_category (folded) : -1;
      g_autofree char *own = g_utf8_strdown (g_strstrip (levels[i]), -1);
      g_string_append_printf (key, "%s%s", kept++ > 0 ? "/" : "",
                              standard >= 0 ? news_category_keys[standard] : own);
    }
  return key->len > 0 ? g_strdup (key->str) : NULL;
}

NewsSpellings *
news_category_spellings (const char *key)
{
  int standard = standard_category (key);
  if (standard < 0 || !g_str_equal (key, news_category_keys[standard]))
    return NULL;

  NewsSpellings *spellings = g_new0 (NewsSpellings, 1);
  g_auto (GStrv) labels = g_strsplit (synonyms[standard], "|", -1);
  for (char **label = labels; *label != NULL; label++)
    news_texts_add (&spellings->others, *label);
  return spellings;
}

/* Sites name the section in the host or a folder: sports.example.com, example.com/sport/. */
static void
score_address (const char *url, float *scores)
{
  const char *last_slash = strrchr (url, '/');
  g_autofree char *folders = g_ascii_strdown (url, last_slash != NULL ? last_slash - url : 0);
  g_auto (GStrv) parts = g_strsplit_set (folders, "/.", -1);
  for (char **part = parts; *part != NULL; part++)
    {
      int standard = strlen (*part) > 3 ? standard_category (*part) : -1;
      if (standard >= 0)
        scores[standard] += SECTION_SCORE;
    }
}

static void
score_words (const NewsWording *wording, float *scores)
{
  for (const NewsWordUse *term = wording->terms; term < wording->terms + wording->n_terms; term++)
    if (term->word.cues[0].strength != 0)
      {
        float unit = sqrtf (term->mentions / 2) / FULL_CUE;
        for (const NewsCategoryCue *cue = term->word.cues; cue < term->word.cues + NEWS_WORD_CUES;
             cue++)
          scores[cue->category] += unit * cue->strength * cue->strength;
      }
}

/* Chinese portals open a story with the desk that wrote it: 某某体育讯. Returns: -1 if none does.
 */
static int
category_of_desk (const char *body)
{
  const char *end = body != NULL ? g_strstr_len (body, DESK_REACH, "讯") : NULL;
  const char *start = end != NULL ? g_utf8_find_prev_char (body, end) : NULL;

  start = start != NULL ? g_utf8_find_prev_char (body, start) : NULL;
  if (start == NULL || g_unichar_isalpha (g_utf8_get_char (g_utf8_next_char (end))))
    return -1;

  g_autofree char *desk = g_strndup (start, end - start);
  return standard_category (desk);
}

float
news_category_find (NewsRecord *record, const NewsWording *wording)
{
  if (record->category != NULL
      && (record->found.category = news_category_from_label (record->category)) != NULL)
    return 1;

  int desk = category_of_desk (record->body);
  if (desk >= 0)
    {
      record->found.category = g_strdup (news_category_keys[desk]);
      return DESK_CERTAINTY;
    }

  float scores[NEWS_N_CATEGORIES] = { 0 };
  score_words (wording, scores);
  if (record->url != NULL)
    score_address (record->url, scores);

  int best = 0;
  float second = 0;
  for (int i = 1; i < NEWS_N_CATEGORIES; i++)
    {
      second = MAX (second, MIN (scores[i], scores[best]));
      best = scores[i] > scores[best] ? i : best;
    }
  if (scores[best] < LEAST_SCORE)
    return 0;
  record->found.category = g_strdup (news_category_keys[best]);
  return (scores[best] - second) / (scores[best] + DOUBT);
}
