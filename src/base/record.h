/* A story: one version of one item, on its way from a reader to the store.
 *
 * A reader fills the first part with what the file states. Analysis fills the second and never
 * writes to the first, so it can be run again on a stored story. Every pointer is owned and may be
 * NULL; all text is UTF-8. */
#pragma once

#include "base/date.h"

typedef enum
{
  NEWS_TYPE_TEXT,
  NEWS_TYPE_IMAGE,
  NEWS_TYPE_AUDIO,
  NEWS_TYPE_VIDEO,
  NEWS_N_TYPES
} NewsType;

typedef enum
{
  NEWS_ROLE_ITEM,
  NEWS_ROLE_SIDECAR,   /* describes the files dropped with it */
  NEWS_ROLE_SUBTITLES, /* the body of the clip dropped with it, or else an item of its own */
} NewsRole;

/* How much of its story a version is. Stored: never renumber. */
typedef enum
{
  NEWS_FORM_ALONE,       /* it was sent by itself */
  NEWS_FORM_ASSOCIATION, /* its text came inside another story or a package */
  NEWS_FORM_TEASER,      /* a headline, summary or notice that stands for it */
} NewsForm;

/* Stored: never renumber. */
typedef enum
{
  NEWS_EMBARGO_STATED,
  NEWS_EMBARGO_UNREADABLE, /* its end is missing or is no time */
  NEWS_EMBARGO_INHERITED,  /* it is that of the story or package around it */
} NewsEmbargoKind;

#define NEWS_HASH_SIZE 32

/* The embargo of a story that is held until further notice: the last second of 9999. */
#define NEWS_EMBARGO_INDEFINITE G_GINT64_CONSTANT (253402300799)

/* Begins a counted structure that a higher layer hangs on a story. */
typedef struct
{
  GDestroyNotify unref;
} NewsShared;

/* A file made for the story: "full.jpg", "thumbnail.jpg", "high.mp3", "normal.mp3", "hd.flv",
 * "normal.flv", or "original" when that is too large to carry. Two parts may have one path. */
typedef struct
{
  char *name;
  char *path;
  guint64 size;                /* set when the store stages it */
  guint8 hash[NEWS_HASH_SIZE]; /* likewise */
  GBytes *compressed;          /* likewise, if it is small enough to be kept in the catalogue */
  struct NewsUpload *upload;   /* likewise, if it is on S3; a NewsShared */
  gboolean is_staged;          /* by this process */
  gboolean is_repeat; /* the record before has it too, and alone uploads it or renews its blob */
} NewsPart;

/* A place in the body, and its moment in the recording or clip. See base/cues.h. */
typedef struct
{
  guint32 offset;
  guint32 millisecond;
} NewsCue;

typedef struct
{
  /* Stated by the file. */
  NewsType type;
  NewsRole role;
  char *name;      /* the dropped path, with any archive member: "day/wire.zip/a.txt" */
  char *id;        /* the input's own id */
  char *issuer;    /* who gave the id, where that is known better than by the source */
  char *format;    /* the reader's name */
  char *extension; /* of the original, with no dot */
  char *title;
  char *abstract;
  char *body; /* for media, the caption or subtitles */
  char *comments;
  char *byline;
  char *source;
  char *url;
  char *language;
  char *category;
  char *event;
  NewsDate date;
  char *date_from; /* "metadata", "dateline", "text", "url" or "filename" */
  GPtrArray *people;
  GPtrArray *organisations;
  GPtrArray *places; /* each a name or a path, widest first: "China/Chongqing" */
  GPtrArray *extra;  /* see base/extra.h */
  gboolean has_position;
  double latitude;
  double longitude;
  int stars;       /* 1 to 5, given by the user */
  int urgency;     /* the wire's, 1 (flash) to 9 */
  gint64 revision; /* a version number, or 0 for none; higher is later */
  gboolean killed; /* withdraws the item with this source and id */
  gint64 embargo;  /* hidden until this Unix time */
  NewsEmbargoKind embargo_kind;
  gint64 withdraws_at; /* the Unix time from which it counts as killed, or 0 */
  NewsDate revised;    /* when the wire made this version */
  NewsForm form;
  GPtrArray *groups; /* stories that share one of these keys share an event: packages, mails */
  GPtrArray *links;  /* URLs of enclosures */
  GPtrArray *notes;  /* what the user should know: "no text layer", "ambiguous date 03/04/2024" */
  gint64 line;       /* where a row began */
  int width;
  int height;
  double duration;
  GBytes *cues;              /* NewsCue[] */
  GBytes *media_fingerprint; /* what a picture, recording or clip looks or sounds like */

  /* Set once a machine has listened to it. The cues, if there are any, are then the machine's. */
  char *transcriber; /* the model's name */
  char *heard_language;

  /* Found by analysis, which takes the stated values into account. */
  struct
  {
    char *title; /* the stated one, else from the body or the name; never NULL after analysis */
    char *abstract;
    char *language;
    char *category;
    NewsDate date;
    char *date_from;
    GPtrArray *people;        /* keys of the main people */
    GPtrArray *organisations; /* likewise */
    GPtrArray *places;        /* keys of the most exact places: "China/Chongqing" */
    int tone;                 /* -100 to 100 */
    GBytes *tones;            /* towards its main people and organisations; see tones.h */
  } found;

  gboolean is_outline; /* in the place of a damaged one; see catalogue/outlines.h */

  /* Carried to the filer, not stored in the story's record. */
  GPtrArray *people_mentioned; /* as the text writes them */
  GPtrArray *organisations_mentioned;
  GPtrArray *places_mentioned;
  GBytes *tones_mentioned;  /* towards each of those */
  GBytes *text_fingerprint; /* for finding copies and events */
  GBytes *terms;            /* for the search index */
  GBytes *original;         /* a row's, entry's or member's own bytes; NULL means the whole input */
  GPtrArray *parts;         /* NewsPart */
} NewsRecord;

NewsRecord *news_record_new (NewsType type);
void news_record_free (NewsRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsRecord, news_record_free)

/* The input's own id, else the dropped file's name. Borrowed. */
const char *news_record_ref (const NewsRecord *record);

/* Who sent it: the issuer of its id, else its source, else NULL. Borrowed. */
const char *news_record_maker (const NewsRecord *record);

/* Within what its id names one story: "" for a URI, else its maker. NULL if the id names none. */
const char *news_record_scope (const NewsRecord *record);

/* The scope of a wire story that names no maker. */
#define NEWS_SCOPE_UNKNOWN "?"

/* Begins the issuer of what a reader's account uploaded. */
#define NEWS_UPLOADER_PREFIX "uploads/"

gboolean news_record_is_upload (const NewsRecord *record);
gboolean news_record_is_wire (const NewsRecord *record);
gboolean news_record_is_feed_entry (const NewsRecord *record);

NewsPart *news_record_add_part (NewsRecord *record, const char *name, const char *path);
NewsPart *news_record_find_part (const NewsRecord *record, const char *name);

/* Drops what analysis found, before it is run again. */
void news_record_clear_findings (NewsRecord *record);

typedef enum
{
  NEWS_PACK_RECORD,
  NEWS_PACK_EVERYTHING
} NewsPacking;

/* Appends the story as numbered fields. The numbers are part of the store's format. */
void news_record_pack (const NewsRecord *record, NewsPacking packing, GString *out);
NewsRecord *news_record_unpack (const void *data, gsize size, GError **error);

/* Whether a story from outside holds only what a record does, and all its text is UTF-8. */
gboolean news_record_is_record (const NewsRecord *record);

/* Adds a copy of @text to a list that is made on first use, unless it is empty or there already. */
void news_texts_add (GPtrArray **texts, const char *text);

/* Frees *@field and gives it @text, which it takes. */
void news_text_replace (char **field, char *text);

/* "text", "image", "audio", "video"; and "txt", "jpg", "mp3", "flv". */
const char *news_type_name (NewsType type);
const char *news_type_extension (NewsType type);
