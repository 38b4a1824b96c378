/* Mail that was forwarded in the text of another, under a block of its own headers. */
#pragma once

#include <glib.h>

typedef struct
{
  char *remark; /* what the forwarder wrote above it */
  char *from;   /* these three as written; all four are nullable */
  char *date;
  char *subject;
} NewsForward;

void news_forward_clear (NewsForward *forward);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsForward, news_forward_clear)

/* Returns: (transfer full) (nullable): the text of the forwarded mail, if @text holds one. Of a
 * forward of a forward, it is the first mail. A reply quotes headers too, so a block counts only
 * under a line that says "forwarded", or if the subject @says_so. */
char *news_forward_unwrap (const char *text, gboolean says_so, NewsForward *forward);

/* The length of any "Fwd: " that @subject begins with. */
gsize news_forward_prefix (const char *subject);
