/* The fields of an item, as one table.
 *
 * A field is something that users can state, see, correct or search for: the title, the people.
 * A facet is a field under whose values items are filed; each such value is a tag. A row says where
 * the field lives in a NewsRecord and what each interface calls it. The stored record, input rows,
 * corrections, JSON, attributes, query keys, the tree, reports, export, purge and the API all loop
 * over the table. So a new field needs its members in record.h, a row, and code that fills it. */
#pragma once

#include "base/record.h"

/* Not stored. A table's header is recognised by the fields up to the date. */
typedef enum
{
  NEWS_FIELD_NONE,
  NEWS_FIELD_ID,
  NEWS_FIELD_TITLE,
  NEWS_FIELD_BODY,
  NEWS_FIELD_DATE,
  NEWS_FIELD_TYPE,
  NEWS_FIELD_LANGUAGE,
  NEWS_FIELD_SOURCE,
  NEWS_FIELD_BYLINE,
  NEWS_FIELD_URL,
  NEWS_FIELD_CATEGORY,
  NEWS_FIELD_PEOPLE,
  NEWS_FIELD_ORGANISATIONS,
  NEWS_FIELD_PLACES,
  NEWS_FIELD_STARS,
  NEWS_FIELD_ABSTRACT,
  NEWS_FIELD_EVENT,
  NEWS_FIELD_COMMENTS,
  NEWS_FIELD_ORIGIN,
  NEWS_FIELD_FOLDER,
  NEWS_FIELD_EXTRA,
  NEWS_N_FIELDS
} NewsField;

/* Stored: never renumber. */
typedef enum
{
  NEWS_FACET_NONE,
  NEWS_FACET_DATE,         /* "2024", "2024/03", "2024/03/02", "undated" */
  NEWS_FACET_PLACE,        /* "China", "China/Chongqing" */
  NEWS_FACET_PERSON,       /* "Barack Obama" */
  NEWS_FACET_SOURCE,       /* of the item and of each copy */
  NEWS_FACET_CATEGORY,     /* "sports", "sports/tennis" */
  NEWS_FACET_TYPE,         /* "text" */
  NEWS_FACET_STARS,        /* "1" to "5" */
  NEWS_FACET_LANGUAGE,     /* "en" */
  NEWS_FACET_ORGANISATION, /* "World Health Organization" */
  NEWS_FACET_FOLDER,       /* "legacy", "legacy/sport" */
  NEWS_N_FACETS,
} NewsFacet;

typedef enum
{
  NEWS_KIND_LINE,       /* char * */
  NEWS_KIND_PARAGRAPHS, /* char * */
  NEWS_KIND_LIST,       /* GPtrArray of char * */
  NEWS_KIND_DATE,       /* NewsDate */
  NEWS_KIND_NUMBER,     /* int */
  NEWS_KIND_COLUMNS,    /* GPtrArray of char *, as in base/extra.h */
} NewsFieldKind;

typedef enum
{
  NEWS_IN_JSON = 1 << 0,     /* and so in attributes and templates */
  NEWS_IN_DETAILS = 1 << 1,  /* a labelled line in `show` and in the web reader */
  NEWS_CORRECTABLE = 1 << 2, /* by `edit` */
  NEWS_SCREENED = 1 << 3,    /* the word filter reads it, besides the texts */

  /* Of facets. */
  NEWS_LEVELS = 1 << 4,     /* a key is a path, and a tag holds the items of those below it */
  NEWS_FIXED = 1 << 5,      /* its values are ours, not users' text, so a purge leaves them */
  NEWS_MANY = 1 << 6,       /* it has too many tags to try each */
  NEWS_FOLDED = 1 << 7,     /* keys that differ only in case, width or script are one tag */
  NEWS_TRANSLATED = 1 << 8, /* shown by its name in the store's language, not by its key */
  NEWS_SUBJECT = 1 << 9,    /* tells whom an item is about: not even reports of the past name it
                               once the item is hidden, and no history keeps it from a purge */
} NewsFieldFlags;

/* A member of NewsRecord, and the number under which it is packed; 0 if there is none. */
typedef struct
{
  guint number;
  gsize offset;
} NewsRecordMember;

#define NEWS_MAX_NAMED_LEVELS 3

typedef struct
{
  const char *name; /* in JSON and `edit` */
  const char *english;
  const char *chinese;
  NewsFieldKind kind;
  NewsFieldFlags flags;

  NewsRecordMember stated;                     /* by the file or by a correction */
  NewsRecordMember found;                      /* by analysis; where there is one, it is shown */
  NewsRecordMember mentioned;                  /* as the text writes them; not stored */
  char *(*compute) (const NewsRecord *record); /* the value, if it is no member as it stands */

  /* Input. Names stand between spaces, and an own name wins over a synonym. */
  const char *own_names; /* NULL if no file can state it */
  const char *synonyms;
  const char *joint; /* between the columns that make up one value; NULL for a space */

  NewsFacet facet;
  const char *noun; /* for one value: its dimension in reports, unless its levels have names */
  /* In queries; the first is also its name among the API's facets. A field that has keys and is no
   * facet is searched in index/values.h. */
  const char *keys;
  const char *views; /* its directory in the tree, then other names that lead there */
  double interest;   /* how much reading under one of its tags says about a user's taste */
  struct
  {
    const char *english;
    const char *chinese;
  } levels[NEWS_MAX_NAMED_LEVELS];
} NewsFieldInfo;

extern const NewsFieldInfo news_fields[NEWS_N_FIELDS];

/* Loops over the rows that have all of @wanted, NewsFieldFlags. */
#define NEWS_EACH_FIELD(field, wanted)                                                             \
  for (const NewsFieldInfo *(field) = news_fields;                                                 \
       ((field) = news_field_after (field, wanted)) != NULL;)

const NewsFieldInfo *news_field_after (const NewsFieldInfo *field, NewsFieldFlags wanted);

/* The row of a facet; an empty one for NEWS_FACET_NONE or a number that is no facet. */
const NewsFieldInfo *news_facet (NewsFacet facet);

static inline gboolean
news_facet_is (NewsFacet facet, NewsFieldFlags flags)
{
  return (news_facet (facet)->flags & flags) == flags;
}

/* The first of a facet's keys in a query. */
const char *news_facet_key (NewsFacet facet);

/* The row with this `name`, or NULL. */
const NewsFieldInfo *news_field_named (const char *name);

/* Returns: (transfer full): the names of the fields that have @flags, as "a, b, c". */
char *news_field_names (NewsFieldFlags flags);

/* Whether @word is one of @words, which stand between spaces and may be NULL. */
gboolean news_is_among (const char *word, const char *words);

static inline gboolean
news_field_is_text (const NewsFieldInfo *field)
{
  return field->kind == NEWS_KIND_LINE || field->kind == NEWS_KIND_PARAGRAPHS;
}

/* A member as an lvalue: NEWS_TEXT_AT (record, field->stated). */
#define NEWS_TEXT_AT(record, member) G_STRUCT_MEMBER (char *, record, (member).offset)
#define NEWS_LIST_AT(record, member) G_STRUCT_MEMBER (GPtrArray *, record, (member).offset)

/* Returns: (transfer full): the texts that a record shows for a field, which for a facet are the
 * keys of its tags. A field of one value gives one or none. */
GPtrArray *news_field_values (const NewsFieldInfo *field, const NewsRecord *record);
