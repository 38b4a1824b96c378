/* Spelling rules propose forms, and the Snowball stemmer drops those that belong to another word:
 * "hoping" goes with "hope", not "hop". The stemmer alone would also join "university" and
 * "universe", which inflection does not. */
#include "query/forms.h"

#include "base/common-words.h"
#include "base/record.h"

#include <libstemmer.h>

#define MIN_BASE 3
#define MAX_WORD 32

/* Each group is a base and the forms that the rules miss. Forms that are more often another word
 * ("ground", "wound", "bit") are left out. */
static const char irregular[] =
    "|add added adding|analysis analyses|appendix appendices|arise arose arisen|awake awoke awoken"
    "|bacterium bacteria|bear borne|beat beaten|become became|begin began begun|bend bent"
    "|bite bitten|bleed bled|blow blew blown|break broke broken|breed bred|bring brought"
    "|build built|burn burnt|bus buses|businessman businessmen|buy bought|calf calves"
    "|catch caught|chairman chairmen|child children|choose chose chosen|come came"
    "|congressman congressmen|creep crept|crisis crises|criterion criteria|deal dealt"
    "|diagnosis diagnoses|die dying|dig dug|do does did done doing|draw drew drawn|dream dreamt"
    "|drink drank drunk|drive drove driven|eat ate eaten|fall fell fallen|feed fed|feel felt"
    "|fight fought|find found|fireman firemen|fisherman fishermen|flee fled|fly flew flown"
    "|foot feet|forbid forbade forbidden|foresee foresaw foreseen|forget forgot forgotten"
    "|forgive forgave forgiven|free freed|freeze froze frozen|gas gases|get got gotten"
    "|give gave given|go goes went gone going|goose geese|grow grew grown|gunman gunmen"
    "|half halves|hang hung|have has had|hear heard|hide hid hidden|hold held"
    "|hypothesis hypotheses|index indices|keep kept|knife knives|know knew known|lay laid"
    "|lead led|leaf leaves|leap leapt|learn learnt|leave left|lend lent|lie lying|life lives"
    "|light lit|loaf loaves|lose lost|make made|man men|matrix matrices|mean meant|meet met"
    "|mislead misled|mistake mistook mistaken|mouse mice|overcome overcame"
    "|oversee oversaw overseen|overtake overtook overtaken|overthrow overthrew overthrown"
    "|ox oxen|panic panicked panicking|pay paid|phenomenon phenomena|policeman policemen"
    "|prove proven|quiz quizzes quizzed|rebuild rebuilt|repay repaid|ride rode ridden"
    "|ring rang rung|rise rose risen|run ran|say said|see saw seen|seek sought|sell sold"
    "|send sent|shake shook shaken|shelf shelves|shine shone|shoot shot|show shown"
    "|shrink shrank shrunk|sing sang sung|sink sank sunk|sit sat|slay slew slain|sleep slept"
    "|slide slid|speak spoke spoken|speed sped|spend spent|spill spilt|spin spun"
    "|spokesman spokesmen|spokeswoman spokeswomen|spring sprang sprung|stand stood"
    "|steal stole stolen|stick stuck|stimulus stimuli|strike struck|swear swore sworn"
    "|sweep swept|swim swam swum|swing swung|take took taken|teach taught|tear tore torn"
    "|tell told|thesis theses|thief thieves|think thought|throw threw thrown|tie tying"
    "|tooth teeth|traffic trafficked trafficking|undergo undergoes underwent undergone"
    "|understand understood|undertake undertook undertaken|uphold upheld|wake woke woken"
    "|wear wore worn|weep wept|wife wives|win won|withdraw withdrew withdrawn|withhold withheld"
    "|wolf wolves|woman women|write wrote written|";

/* These end in "s" and are not the plural of what precedes it. */
static const char not_plural[] =
    "|ass|bus|cbs|des|does|gas|has|his|ios|irs|isis|its|laos|las|lens|los|mars|mrs|news|pbs|plus"
    "|sos|this|thus|ups|was|yes|";

typedef struct
{
  const char *ending; /* of the base */
  const char *inflected;
} Rule;

/* A "*" repeats the letter before it. */
static const Rule rules[] = {
  { "", "" },     { "s", "ses" }, { "x", "xes" }, { "z", "zes" }, { "h", "hes" },
  { "o", "oes" }, { "y", "ies" }, { "y", "ied" }, { "e", "ed" },  { "e", "ing" },
  { "", "ed" },   { "", "ing" },  { "", "*ed" },  { "", "*ing" },
};

/* The group in @groups that has @word, or NULL. */
static const char *
find_group (const char *groups, const char *word)
{
  for (const char *at = groups; (at = strstr (at + 1, word)) != NULL;)
    if (!g_ascii_isalpha (at[-1]) && !g_ascii_isalpha (at[strlen (word)]))
      return (const char *) memrchr (groups, '|', at - groups) + 1;
  return NULL;
}

static char *
inflect (const char *base, const Rule *rule)
{
  if (!g_str_has_suffix (base, rule->ending))
    return NULL;
  if (rule->inflected[0] == '*')
    return g_strconcat (base, base + strlen (base) - 1, rule->inflected + 1, NULL);

  g_autofree char *kept = g_strndup (base, strlen (base) - strlen (rule->ending));
  return g_strconcat (kept, rule->inflected, NULL);
}

static char *
uninflect (const char *word, const Rule *rule)
{
  gssize kept = (gssize) strlen (word) - (gssize) strlen (rule->inflected);

  if (kept + (gssize) strlen (rule->ending) < MIN_BASE)
    return NULL;

  g_autofree char *start = g_strndup (word, kept);
  g_autofree char *base = g_strconcat (start, rule->ending, NULL);
  g_autofree char *again = inflect (base, rule);
  return g_str_equal (again, word) ? g_steal_pointer (&base) : NULL;
}

static char *
stem_of (struct sb_stemmer *stemmer, const char *word)
{
  return g_strdup (
      (const char *) sb_stemmer_stem (stemmer, (const sb_symbol *) word, strlen (word)));
}

static gboolean
has_stem (struct sb_stemmer *stemmer, const char *word, const char *stem)
{
  g_autofree char *own = word != NULL ? stem_of (stemmer, word) : NULL;

  return g_strcmp0 (own, stem) == 0;
}

static gboolean
is_plain_plural (const char *word)
{
  return strlen (word) >= MIN_BASE && g_str_has_suffix (word, "s") && !g_str_has_suffix (word, "ss")
         && find_group (not_plural, word) == NULL;
}

/* A plain "s" is not put to the stemmer, which leaves it on "MPs" and "DVDs". */
static void
add_plural (GPtrArray **forms, const char *base)
{
  g_autofree char *plural = g_strconcat (base, "s", NULL);

  if (is_plain_plural (plural))
    news_texts_add (forms, plural);
}

static void
add_regular (GPtrArray **forms, struct sb_stemmer *stemmer, const char *word)
{
  g_autofree char *stem = stem_of (stemmer, word);

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      g_autofree char *base = uninflect (word, &rules[i]);

      if (!has_stem (stemmer, base, stem))
        continue;
      add_plural (forms, base);
      for (gsize j = 0; j < G_N_ELEMENTS (rules); j++)
        {
          g_autofree char *form = inflect (base, &rules[j]);

          if (has_stem (stemmer, form, stem))
            news_texts_add (forms, form);
        }
    }
}

static void
add_group (GPtrArray **forms, struct sb_stemmer *stemmer, const char *group)
{
  g_autofree char *line = g_strndup (group, strcspn (group, "|"));
  g_auto (GStrv) words = g_strsplit (line, " ", -1);

  for (guint i = 0; words[i] != NULL; i++)
    news_texts_add (forms, words[i]);
  add_regular (forms, stemmer, words[0]);
}

GPtrArray *
news_word_forms (const char *word)
{
  GPtrArray *forms = NULL;

  news_texts_add (&forms, word);
  if (strlen (word) > MAX_WORD || !g_str_is_ascii (word) || g_ascii_isdigit (word[0]))
    return forms;

  guint common = news_common_word (news_term_of_word (word));
  if (common != 0)
    {
      g_auto (GStrv) all = g_strsplit (news_common_word_forms (common), " ", -1);

      for (guint i = 0; all[i] != NULL; i++)
        news_texts_add (&forms, all[i]);
      return forms;
    }

  struct sb_stemmer *stemmer = sb_stemmer_new ("english", NULL);
  add_plural (&forms, word);
  add_regular (&forms, stemmer, word);
  if (is_plain_plural (word))
    {
      g_autofree char *singular = g_strndup (word, strlen (word) - 1);

      news_texts_add (&forms, singular);
      add_regular (&forms, stemmer, singular);
    }

  /* "finding" leads to "find" and so to "found"; "founded" must not lead on to "find". */
  for (guint i = 0, regular = forms->len; i < regular; i++)
    {
      const char *form = forms->pdata[i];
      const char *group = find_group (irregular, form);

      if (group != NULL
          && (i == 0 || (g_str_has_prefix (group, form) && group[strlen (form)] == ' ')))
        add_group (&forms, stemmer, group);
    }
  sb_stemmer_delete (stemmer);
  return forms;
}
