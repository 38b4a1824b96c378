#pragma once

/* Of the pictures that come with a page or a mail, icons, logos and teasers stay below this. */
#define NEWS_SMALLEST_PHOTO_SIZE (30 * 1024)
