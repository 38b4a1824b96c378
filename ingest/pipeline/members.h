/* Sifts an archive's members as a dropped folder is sifted: litter goes, and so do the files of a
 * saved page. Those may come before their page, so they are held back, up to a limit. */
#pragma once

#include <glib.h>

typedef struct NewsMembers NewsMembers;

NewsMembers *news_members_new (GDestroyNotify free_member);
void news_members_free (NewsMembers *members);

/* Returns @member if it is to be read now; else takes it. @bytes may be NULL if it is large. */
gpointer news_members_sift (NewsMembers *members, const char *name, GBytes *bytes, gpointer member);

/* At the archive's end: returns the next held member whose page never came, or NULL. */
gpointer news_members_next_orphan (NewsMembers *members);
