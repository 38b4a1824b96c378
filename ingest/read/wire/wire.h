/* What the wire formats say in the same way, under different names. Any text may be NULL. */
#pragma once

#include "ingest/read/reader.h"

/* Sets the id, its issuer, and the key by which packages link the story. */
void news_wire_set_id (NewsRecord *record, const char *id);

/* Puts the story in one event with the story of this id, whenever that arrives. */
void news_wire_link (NewsRecord *record, const char *id);

void news_wire_set_urgency (NewsRecord *record, const char *urgency);

/* A version's number and the time at which it was made. Each orders only against its own kind. */
void news_wire_set_revision (NewsRecord *record, const char *number, const char *time);

/* The zones in which a time of day comes first and last, as seconds east. */
#define NEWS_FIRST_ZONE (14 * 3600)
#define NEWS_LAST_ZONE (-12 * 3600)

/* The Unix time, or 0 if it cannot be read. With no zone it is in that of the story's date, or else
 * at @default_offset. */
gint64 news_wire_time (const NewsRecord *record, const char *time, int default_offset);

typedef enum
{
  NEWS_WIRE_USABLE,
  NEWS_WIRE_EMBARGOED,
  NEWS_WIRE_WITHHELD,
  NEWS_WIRE_CANCELED,
} NewsWireStatus;

NewsWireStatus news_wire_status (const char *status);

/* Acts on a publication status: canceled, withheld, embargoed and their like. */
void news_wire_set_status (NewsRecord *record, const char *status);

/* Hides the story until @time, or until further notice if that is NULL or no date. */
void news_wire_set_embargo (NewsRecord *record, const char *time);

/* Copies all that identifies, orders and hides a version, and none of its words. */
void news_wire_copy_state (NewsRecord *record, const NewsRecord *from);

/* Adds a place from its parts, which may each be NULL. */
void news_wire_add_place (NewsRecord *record, const char *country, const char *region,
                          const char *city);

/* A story's subjects vote for its category. Start with zeros. */
typedef struct
{
  guint8 votes[32];
  guint leader;
} NewsBallot;

/* @subject is an IPTC subject or media topic code, with any scheme before it, or a common name. */
void news_wire_vote (NewsBallot *ballot, const char *subject);
void news_wire_elect (NewsRecord *record, const NewsBallot *ballot);

/* Returns: what follows the scheme of "stat:usable" or of an address. Borrowed. */
const char *news_wire_code (const char *qualified);

/* Notes that a story of this kind ("picture", "video"…) came without its media. */
void news_wire_note_kind (NewsRecord *record, const char *kind);
