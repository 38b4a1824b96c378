#include "fs-layout/excerpt.h"

#include "base/byte-order.h"

#define WINDOW_SIZE (256 * 1024)
#define MP3_LOOKAHEAD 4096 /* more than two frames */
#define FLV_HEADER_SIZE 13
#define FLV_TAG_SIZE 11
#define FLV_OPENING_TAGS 4
#define AMF_NUMBER_SIZE 9

guint
news_excerpt_second (const char *name, NewsType type)
{
  if ((type != NEWS_TYPE_AUDIO && type != NEWS_TYPE_VIDEO) || !g_str_has_prefix (name, "from-"))
    return 0;
  guint second = g_ascii_strtoull (name + strlen ("from-"), NULL, 10);
  g_autofree char *own = g_strdup_printf ("from-%us.%s", second, news_type_extension (type));
  return g_str_equal (name, own) ? second : 0;
}

/* The part of a blob that was read last. */
typedef struct
{
  NewsBlob *blob;
  GByteArray *bytes;
  guint64 offset;
  GError *error;
} Window;

/* Borrowed until the next call. NULL if the blob ends sooner, or cannot be read. */
static const guint8 *
look (Window *window, guint64 offset, gsize size)
{
  guint64 whole = news_blob_size (window->blob);
  if (window->error != NULL || offset > whole || size > whole - offset)
    return NULL;
  if (offset < window->offset || offset + size > window->offset + window->bytes->len)
    {
      g_byte_array_set_size (window->bytes, MIN (MAX (size, WINDOW_SIZE), whole - offset));
      window->offset = offset;
      if (news_blob_read (window->blob, window->bytes->data, window->bytes->len, offset,
                          &window->error)
          < 0)
        return NULL;
    }
  return window->bytes->data + (offset - window->offset);
}

typedef struct
{
  guint size; /* 0 for what is no frame */
  double seconds;
  guint bit_rate;
} Frame;

/* The header of a Layer III frame, in MPEG-1, 2 or 2.5. */
static Frame
frame_at (Window *window, guint64 offset)
{
  static const guint16 kilobits[2][16] = {
    { 0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160 },
    { 0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320 },
  };
  static const guint rates[4] = { 44100, 48000, 32000 }, divisors[4] = { 4, 0, 2, 1 };
  const guint8 *header = look (window, offset, 4);
  if (header == NULL || header[0] != 0xff || (header[1] & 0xe6) != 0xe2)
    return (Frame){ 0 };
  guint divisor = divisors[header[1] >> 3 & 3], rate = rates[header[2] >> 2 & 3];
  guint bit_rate = 1000 * kilobits[divisor == 1][header[2] >> 4];
  if (divisor == 0 || rate == 0 || bit_rate == 0)
    return (Frame){ 0 };
  guint samples = divisor == 1 ? 1152 : 576;
  return (Frame){ samples / 8 * bit_rate * divisor / rate + (header[2] >> 1 & 1),
                  (double) samples * divisor / rate, bit_rate };
}

/* Moves *@offset to the next frame that another follows, since sound can look like a header. */
static Frame
find_frame (Window *window, guint64 *offset)
{
  for (; look (window, *offset, 4) != NULL; (*offset)++)
    {
      Frame frame = frame_at (window, *offset);
      look (window, *offset, MP3_LOOKAHEAD);
      if (frame.size > 0 && frame_at (window, *offset + frame.size).size > 0)
        return frame;
    }
  return (Frame){ 0 };
}

/* Gives 0 past the end, as does the next. */
static guint64
seek_in_mp3 (Window *window, guint second)
{
  const guint8 *tag = look (window, 0, 10);
  guint64 offset = tag != NULL && memcmp (tag, "ID3", 3) == 0
                       ? 10 + (tag[6] << 21 | tag[7] << 14 | tag[8] << 7 | tag[9])
                       : 0;
  Frame frame = find_frame (window, &offset);
  /* The first frame has no sound, and is marked so if all the others have one bit rate. */
  const guint8 *first = look (window, offset, frame.size);
  gboolean is_constant = first != NULL && memmem (first, MIN (frame.size, 40), "Info", 4) != NULL;
  offset += frame.size;
  frame = find_frame (window, &offset);
  if (is_constant)
    {
      offset += (guint64) second * frame.bit_rate / 8;
      frame = find_frame (window, &offset);
    }
  for (double time = 0; !is_constant && frame.size > 0 && time < second;)
    {
      time += frame.seconds;
      offset += frame.size;
      frame = find_frame (window, &offset);
    }
  return frame.size > 0 ? offset : 0;
}

/* The numbers of a list in a clip's metadata, and in *@count how many there are. */
static const guint8 *
find_numbers (const guint8 *script, gsize size, const char *key, gsize *count)
{
  const guint8 *found = memmem (script, size, key, strlen (key));
  const guint8 *numbers = found != NULL ? found + strlen (key) + 4 : NULL;
  *count = found != NULL && numbers <= script + size
               ? MIN (news_big_endian (numbers - 4, 4),
                      (gsize) (script + size - numbers) / AMF_NUMBER_SIZE)
               : 0;
  return numbers;
}

static double
number_at (const guint8 *numbers, gsize index)
{
  union
  {
    guint64 bits;
    double value;
  } number = { news_big_endian (numbers + index * AMF_NUMBER_SIZE + 1, 8) };
  return number.value;
}

/* The last keyframe before the moment, by the index in the metadata. */
static guint64
find_keyframe (const guint8 *script, gsize size, guint second)
{
  gsize n_times, n_places;
  const guint8 *times = find_numbers (script, size, "\x05times\x0a", &n_times);
  const guint8 *places = find_numbers (script, size,
                                       "\x0d"
                                       "filepositions\x0a",
                                       &n_places);
  double place = 0;
  for (gsize i = 0; i < MIN (n_times, n_places) && (i == 0 || number_at (times, i) <= second); i++)
    place = number_at (places, i);
  return place > 0 && place < 0x1p62 ? place : 0;
}

/* Puts in @head what a decoder needs first: the file's header and the codecs' configurations. */
static guint64
seek_in_flv (Window *window, guint second, GByteArray *head)
{
  guint64 offset = FLV_HEADER_SIZE, keyframe = 0;
  g_byte_array_append (head, look (window, 0, FLV_HEADER_SIZE), FLV_HEADER_SIZE);
  const guint8 *tag;
  for (int i = 0; i < FLV_OPENING_TAGS && (tag = look (window, offset, FLV_TAG_SIZE)) != NULL; i++)
    {
      gsize size = FLV_TAG_SIZE + news_big_endian (tag + 1, 3) + 4;
      if ((tag = look (window, offset, size)) == NULL)
        break;
      if (i == 0)
        keyframe = find_keyframe (tag, size, second);
      else if (tag[FLV_TAG_SIZE + 1] == 0)
        g_byte_array_append (head, tag, size);
      offset += size;
    }
  return keyframe < news_blob_size (window->blob) ? keyframe : 0;
}

NewsBlob *
news_excerpt_open (NewsBlob *whole, guint second, GError **error)
{
  g_autoptr (GByteArray) seen = g_byte_array_new ();
  GByteArray *opening = g_byte_array_new ();
  Window window = { whole, seen };
  const guint8 *magic = look (&window, 0, FLV_HEADER_SIZE);
  guint64 offset = magic != NULL && memcmp (magic, "FLV", 3) == 0
                       ? seek_in_flv (&window, second, opening)
                       : seek_in_mp3 (&window, second);
  g_autoptr (GBytes) head = g_byte_array_free_to_bytes (opening);
  if (offset != 0 && window.error == NULL)
    return news_blob_new_tail (head, whole, offset);
  news_blob_close (whole);
  if (window.error != NULL)
    g_propagate_error (error, window.error);
  else
    news_fail (error, NEWS_ERROR_NOT_FOUND, "It does not last %u seconds", second);
  return NULL;
}
