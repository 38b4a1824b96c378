"""Pictures, sound and video: renditions, tags, half files and copies."""

import os
import struct
import subprocess

import pytest

from clips import BARS, TONE, corners, decode, duration, ffmpeg, size, stream


def segment(marker, payload):
    return bytes([0xFF, marker]) + struct.pack(">H", len(payload) + 2) + payload


def with_segment(path, marker, payload):
    jpeg = path.read_bytes()
    path.write_bytes(jpeg[:2] + segment(marker, payload) + jpeg[2:])
    return path


def groups(newsfs, folder):
    """Files a folder and returns each item's names, with those of its copies."""
    newsfs.run("add", folder)
    return sorted(sorted(each["ref"] for each in [item, *item["copies"]]) for item in newsfs.search())


# Pictures.

MARKED = "-f lavfi -i color=black:800x600,drawbox=0:0:400:300:white:fill"


@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "heic", "avif", "tif", "gif"])
def test_every_picture_format_becomes_jpeg(drop, filed, kind):
    source = ffmpeg(f"{MARKED} -frames 1", drop / "source.png")
    subprocess.run(["vips", "copy", source, drop / f"a.{kind}{'[effort=0]' * (kind == 'avif')}"], check=True)
    item = filed(drop / f"a.{kind}")
    assert stream(item / "full.jpg", "video")["codec_name"] == "mjpeg"
    assert (size(item / "full.jpg"), size(item / "thumbnail.jpg")) == ((800, 600), (400, 300))
    assert corners(item / "full.jpg") == [True, False, False, False]


def test_a_turned_photo_is_upright_and_a_small_one_is_not_enlarged(drop, filed):
    turned_right = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    item = filed(with_segment(ffmpeg(f"{MARKED} -s 80x60 -frames 1", drop / "a.jpg"), 0xE1, turned_right))
    assert size(item / "full.jpg") == size(item / "thumbnail.jpg") == (60, 80)
    assert corners(item / "thumbnail.jpg") == [False, True, False, False]


@pytest.mark.parametrize("profile", ["cmyk", "p3"])
def test_other_colour_spaces_become_srgb(drop, filed, profile):
    source = ffmpeg("-f lavfi -i color=0xC05040:64x64,format=rgb24 -frames 1", drop / "source.png")
    subprocess.run(["vips", "icc_transform", source, drop / "a.jpg", profile], check=True)
    colour = decode(filed(drop / "a.jpg") / "full.jpg", "-s 1x1 -pix_fmt rgb24 -f rawvideo")
    assert list(colour) == pytest.approx([0xC0, 0x50, 0x40], abs=6)


def tiff(path, *shades):
    """One page of 80x60 for each shade of grey."""
    pages = "".join(f"drawbox=0:{60 * i}:80:60:0x{f'{shade:02x}' * 3}:fill," for i, shade in enumerate(shades))
    strip = ffmpeg(f"-f lavfi -i color=black:80x{60 * len(shades)},{pages}drawbox=0:0:9:9:white:fill -frames 1",
                   path.parent.parent / f"{path.stem}.png")
    subprocess.run(["vips", "tiffsave", strip, path, "--page-height", "60"], check=True)
    return path


def test_every_page_of_a_tiff_is_shown_and_a_shared_cover_makes_no_copy(newsfs, drop, filed):
    item = filed(tiff(drop / "a.tif", 40, 120, 200))
    assert (size(item / "full.jpg"), size(item / "thumbnail.jpg")) == ((80, 180), (80, 60))
    column = decode(item / "full.jpg", "-vf crop=2:180:40:0,scale=1:3:flags=area -pix_fmt gray -f rawvideo")
    assert list(column) == pytest.approx([40, 120, 200], abs=6)
    tiff(drop / "b.tif", 40, 200, 200)
    assert groups(newsfs, drop) == [["a.tif"], ["b.tif"]]


@pytest.mark.parametrize("options, shape", [("[pyramid,tile]", (800, 600)), ("[xres=8,yres=4]", (800, 1200))])
def test_a_tiffs_previews_are_no_pages_and_a_fax_has_square_pixels(drop, filed, options, shape):
    source = ffmpeg(f"{MARKED} -frames 1", drop / "source.png")
    subprocess.run(["vips", "copy", source, drop / f"a.tif{options}"], check=True)
    item = filed(drop / "a.tif")
    assert (size(item / "full.jpg"), corners(item / "full.jpg")) == (shape, [True, False, False, False])


def test_animations_that_open_alike_are_not_copies(newsfs, drop):
    ffmpeg(f"{BARS} -t 0.4", drop / "a.gif")
    ffmpeg(f"{BARS} -t 0.4 -vf negate=enable=n", drop / "b.gif")
    assert groups(newsfs, drop) == [["a.gif"], ["b.gif"]]


@pytest.mark.parametrize("kind", ["jpg", "png", "gif", "webp", "webp[lossless]", "avif[effort=0]"])
def test_a_saved_pages_small_photo_is_filed_and_its_icon_is_not(newsfs, drop, kind):
    (drop / "page_files").mkdir()
    (drop / "page.html").write_text(
        "<html><body><h1>Ferry</h1><p>The ferry sails again on Saturday.</p><img src='page_files/640'></body></html>")
    for name, shape in ("640", "640x360"), ("banner", "728x90"):
        source = ffmpeg(f"{MARKED} -s {shape} -frames 1", drop.parent / f"{name}.png")
        subprocess.run(["vips", "copy", source, drop / f"made.{kind}"], check=True)
        assert next(drop.glob("made.*")).rename(drop / "page_files" / name).stat().st_size < 30000
    assert groups(newsfs, drop) == [["640"], ["page.html"]]


def test_transparency_is_white(drop, filed):
    item = filed(ffmpeg("-f lavfi -i color=black@0:64x64,format=rgba -frames 1", drop / "a.png"))
    assert corners(item / "full.jpg") == [True] * 4


def test_iptc_in_gbk(newsfs, drop):
    fields = {105: "重庆发生地震", 120: "救援人员抵达现场。", 90: "重庆", 101: "中国", 55: "20240302", 110: "示例图片社"}
    iim = b"".join(struct.pack(">BBBH", 0x1C, 2, tag, len(text.encode("gbk"))) + text.encode("gbk")
                   for tag, text in fields.items())
    block = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + struct.pack(">I", len(iim)) + iim + b"\0" * (len(iim) % 2)
    path = with_segment(ffmpeg(f"{BARS} -frames 1", drop / "a.jpg"), 0xED, block)
    [item] = newsfs.json("inspect", "--json", path)
    assert (item["title"], item["body"], item["source"]) == (fields[105], fields[120], fields[110])
    assert (item["date"], item["places"]) == ("2024-03-02", [["China", "Chongqing"]])


def test_xmp_and_the_caption_day_over_a_utc_stamp(newsfs, drop):
    xmp = b"""http://ns.adobe.com/xap/1.0/\0<x:xmpmeta xmlns:x="adobe:ns:meta/">
      <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description
        xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"
        xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
        photoshop:Headline="Bridge opens" photoshop:DateCreated="2024-03-03T02:00:00Z">
        <dc:description><rdf:Alt><rdf:li xml:lang="x-default">Crowds cross on March 2, 2024.</rdf:li>
        </rdf:Alt></dc:description>
        <Iptc4xmpExt:PersonInImage><rdf:Bag><rdf:li>Anna Keller</rdf:li></rdf:Bag></Iptc4xmpExt:PersonInImage>
      </rdf:Description></rdf:RDF></x:xmpmeta>"""
    path = with_segment(ffmpeg(f"{BARS} -frames 1", drop / "a.jpg"), 0xE1, xmp)
    [item] = newsfs.json("inspect", "--json", path)
    assert (item["title"], item["body"]) == ("Bridge opens", "Crowds cross on March 2, 2024.")
    assert (item["date"], item["people"]) == ("2024-03-02", ["Anna Keller"])


def test_too_many_pixels_are_refused_by_the_header(newsfs, drop):
    jpeg = ffmpeg(f"{BARS} -frames 1", drop / "a.jpg").read_bytes()
    at = jpeg.index(b"\xff\xc0") + 5
    (drop / "a.jpg").write_bytes(jpeg[:at] + struct.pack(">HH", 30000, 30000) + jpeg[at + 4:])
    assert "250 megapixels" in newsfs.run("inspect", drop / "a.jpg", status=1).stderr


# Sound.


@pytest.mark.parametrize("name, options, rate, channels", [
    ("speech.wav", "-ar 16000", "16000", 1),
    ("studio.flac", "-ar 96000 -ac 6", "48000", 2),
    ("web.opus", "-ac 2", "48000", 2),
])
def test_sound_becomes_mp3(drop, filed, name, options, rate, channels):
    item = filed(ffmpeg(f"{TONE} {options}", drop / name))
    for part in item / "high.mp3", item / "normal.mp3":
        sound = stream(part, "audio")
        assert (sound["codec_name"], sound["sample_rate"], sound["channels"]) == ("mp3", rate, channels)
        assert duration(part) == pytest.approx(2, abs=0.15)
    is_shared = (item / "high.mp3").read_bytes() == (item / "normal.mp3").read_bytes()
    assert is_shared == (rate == "16000")


def test_an_mp3_with_cover_art_and_no_length_header(newsfs, drop, filed):
    cover = ffmpeg(f"{BARS} -frames 1", drop / "cover.jpg")
    path = ffmpeg(f"-f lavfi -i anoisesrc=d=6,adelay=3000 -i {cover} -map 0 -map 1 -c:v copy "
                  "-q:a 2 -write_xing 0", drop / "a.mp3")
    assert duration(path) != pytest.approx(9, abs=1)
    item = filed(path)
    assert newsfs.show(item.name)["type"] == "audio"
    assert duration(item / "high.mp3") == pytest.approx(9, abs=0.1)
    assert decode(item / "high.mp3", "-c copy -map 0:a -f md5") == decode(path, "-c copy -map 0:a -f md5")


def test_id3_in_gbk(newsfs, drop):
    text = b"\0" + "重庆新闻".encode("gbk")
    frame = b"TIT2" + struct.pack(">IH", len(text), 0) + text
    path = ffmpeg(f"{TONE} -id3v2_version 0", drop / "a.mp3")
    path.write_bytes(b"ID3\3\0\0" + struct.pack(">I", len(frame)) + frame + path.read_bytes())
    assert newsfs.json("inspect", "--json", path)[0]["title"] == "重庆新闻"


# Video.


@pytest.mark.parametrize("name, options, hd, normal", [
    ("odd.mkv", "-s 161x121 -pix_fmt yuv444p -c:v ffv1 -ar 16000", (160, 120), (160, 120)),
    ("deep.mp4", "-c:v libx265 -x265-params log-level=0 -pix_fmt yuv420p10le -ac 6", (160, 120), (160, 120)),
    ("hdr.mkv", "-c:v ffv1 -pix_fmt yuv420p10le -color_trc smpte2084", (160, 120), (160, 120)),
    ("wide.ts", "-vf setsar=4/3 -flags +ildct+ilme -top 1 -c:a ac3 -ac 6", (212, 120), (212, 120)),
    ("large.avi", "-s 1280x720 -aspect 16:9 -vf fps=5", (1280, 720), (852, 480)),
])
def test_video_becomes_flv(drop, filed, name, options, hd, normal):
    item = filed(ffmpeg(f"{BARS} {TONE} {options}", drop / name))
    for part, expected in (item / "hd.flv", hd), (item / "normal.flv", normal):
        picture = stream(part, "video")
        assert (picture["codec_name"], picture["pix_fmt"], size(part)) == ("h264", "yuv420p", expected)
        assert stream(part, "audio")["codec_name"] == "aac"
        assert duration(part) == pytest.approx(2, abs=0.5)
        assert decode(part, "-f md5")
    assert size(item / "thumbnail.jpg")[0] == min(400, hd[0])


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_clip_is_upright(drop, filed, degrees):
    level = ffmpeg(f"{MARKED} -s 80x60 -t 1", drop / "level.mp4")
    # FFmpeg 6 replaced the option.
    is_new = b"-display_rotation" in subprocess.run(["ffmpeg", "-h", "full"], capture_output=True).stdout
    before, after = (f"-display_rotation {degrees}", "") if is_new else ("", f"-metadata:s:v rotate={degrees}")
    turned = ffmpeg(f"{before} -i {level} -c copy {after}", drop / "turned.mp4")
    item = filed(turned)
    assert corners(item / "hd.flv") == corners(item / "thumbnail.jpg") == corners(turned) != corners(level)


def test_streams_that_fit_are_copied(drop, filed):
    path = ffmpeg(f"{BARS} {TONE}", drop / "a.mp4")
    item = filed(path)
    assert decode(item / "hd.flv", "-c copy -f streamhash") == decode(path, "-c copy -f streamhash")
    assert (item / "hd.flv").read_bytes() == (item / "normal.flv").read_bytes()


def test_what_an_editor_trimmed_stays_hidden(drop, filed):
    whole = ffmpeg("-f lavfi -i testsrc2=160x120:d=4 -f lavfi -i sine=d=4", drop / "whole.mp4")
    item = filed(ffmpeg(f"-ss 3 -i {whole} -c copy", drop / "trimmed.mp4"))
    assert duration(item / "hd.flv") == pytest.approx(1, abs=0.2)


def test_a_broadcast_whose_clock_starts_again(drop, filed):
    (drop / "twice.ts").write_bytes(ffmpeg(f"{BARS} {TONE}", drop / "once.ts").read_bytes() * 2)
    assert duration(filed(drop / "twice.ts") / "hd.flv") == pytest.approx(4, abs=0.3)


def test_seeking_late_reads_little(drop, filed):
    path = ffmpeg("-f lavfi -i testsrc2=160x120:10:d=120 -g 20 -preset ultrafast -qp 8", drop / "a.mp4")
    flv = filed(path) / "hd.flv"
    command = [*"ffmpeg -v verbose -probesize 32768 -ss 110 -i".split(), flv, *"-frames 1 -f null -".split()]
    log = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stderr
    assert int(log.split("Statistics: ")[-1].split()[0]) < flv.stat().st_size / 4


@pytest.mark.parametrize("name, codec", [("a.mkv", "srt"), ("a.mp4", "mov_text")])
def test_tags_and_embedded_subtitles(newsfs, drop, name, codec):
    (drop / "a.srt").write_text("1\n00:00:00,500 --> 00:00:01,500\n<i>The river rose</i>\n", encoding="utf-8")
    path = ffmpeg(f"{BARS} -i {drop / 'a.srt'} -c:s {codec} -metadata title=Flood -metadata date=2024-03-02 "
                  "-metadata creation_time=2026-01-01T00:00:00Z", drop / name)
    [item] = newsfs.json("inspect", "--json", path)
    assert (item["type"], item["title"], item["date"]) == ("video", "Flood", "2024-03-02")
    assert item["body"] == "The river rose"


# Bad files.


def test_half_files_are_incomplete(newsfs, drop):
    kinds = {"jpg": "-frames 1", "png": "-frames 1", "webp": "-frames 1", "gif": "",
             "tiff": "-frames 1 -pix_fmt rgb24",
             "mp4": "", "mov": "-movflags faststart", "mkv": "", "flv": "", "avi": "", "ts": "",
             "mp3": "-vn", "cbr.mp3": "-vn -write_xing 0", "wav": "", "flac": "-vn", "ogg": "-vn",
             "aac": "", "rf64.wav": "-rf64 always"}
    outputs = " ".join(f"{options} {drop}/a.{kind}" for kind, options in kinds.items())
    ffmpeg(f"{BARS} {TONE} {outputs}", drop / "a.nut")
    paths = [drop / f"a.{kind}" for kind in kinds]
    assert len(newsfs.json("inspect", "--json", *paths)) == len(paths)
    for path in paths:
        os.truncate(path, path.stat().st_size * 3 // 4 | 1)
    done = newsfs.run("inspect", "--json", *paths, status=1)
    assert (done.stdout, done.stderr.count("cut short")) == ("", len(paths))


@pytest.mark.parametrize("text", [
    "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{}\n#EXT-X-ENDLIST\n",
    "ffconcat version 1.0\nfile '{}'\n",
])
@pytest.mark.parametrize("tail", ["", "\0" * 64])
def test_a_playlist_opens_no_other_file(newsfs, drop, text, tail):
    (drop / "list.mp4").write_text(text.format(ffmpeg(BARS, drop / "private.ts")) + tail)
    newsfs.run("add", drop / "list.mp4", status=1)
    assert newsfs.search() == []


# Copies.

SPEECH = "-f lavfi -i \"aevalsrc='sin(2*PI*(200+90*mod(floor(t*3)*{},17))*t)*abs(sin(3*t))/2':d=6:s=22050\""


def test_resized_pictures_are_copies_but_slides_and_blanks_are_not(newsfs, drop):
    photo = ffmpeg("-f lavfi -i mandelbrot=640x480 -frames 1", drop / "photo.png")
    ffmpeg(f"-i {photo} -s 320x240 -q:v 8", drop / "small.jpg")
    for name, top in ("twelve", 300), ("thirteen", 310):
        ffmpeg("-f lavfi -i color=white:1280x720,drawbox=0:0:1280:120:navy:fill,"
               f"drawbox=200:300:4:20:black:fill,drawbox=204:{top}:10:4:black:fill -frames 1",
               drop / f"{name}.png")
    for name in "blank.png", "void.jpg":
        ffmpeg("-f lavfi -i color=white:320x240 -frames 1", drop / name)
    assert groups(newsfs, drop) == [
        ["blank.png"], ["photo.png", "small.jpg"], ["thirteen.png"], ["twelve.png"], ["void.jpg"]]


def test_a_recording_encoded_again_is_a_copy_but_others_and_silence_are_not(newsfs, drop):
    talk = ffmpeg(SPEECH.format(5), drop / "talk.wav")
    ffmpeg(f"-i {talk} -b:a 32k -ar 16000", drop / "radio.mp3")
    ffmpeg(f"-i {talk} {SPEECH.format(7)} -filter_complex [0]atrim=0:5[a];[1]atrim=0:1[b];[a][b]concat=2:0:1",
           drop / "ending.wav")
    for name in "hush.wav", "quiet.flac":
        ffmpeg("-f lavfi -i anullsrc=d=2", drop / name)
    assert groups(newsfs, drop) == [["ending.wav"], ["hush.wav"], ["quiet.flac"], ["radio.mp3", "talk.wav"]]


def test_a_clip_encoded_again_is_a_copy_but_a_shared_opening_or_a_dub_is_not(newsfs, drop):
    clip = ffmpeg(f"-f lavfi -i testsrc2=320x240:d=6 {SPEECH.format(5)} -preset ultrafast", drop / "clip.mp4")
    ffmpeg(f"-i {clip} -s 160x120 -r 15 -q:v 4", drop / "small.avi")
    ffmpeg(f"-i {clip} -vf hflip=enable=floor(t/4) -c:a copy -preset ultrafast", drop / "opening.mp4")
    ffmpeg(f"-i {clip} {SPEECH.format(7)} -map 0:v -map 1 -c:v copy", drop / "dub.mp4")
    assert groups(newsfs, drop) == [["clip.mp4", "small.avi"], ["dub.mp4"], ["opening.mp4"]]


def test_a_broadcast_goes_on_after_a_long_dropout(newsfs, tmp_path):
    whole = ffmpeg("-f lavfi -i testsrc2=160x120:25:d=6 -g 12", tmp_path / "whole.ts").read_bytes()
    middle = len(whole) // 188 // 2 * 188
    (tmp_path / "capture.ts").write_bytes(whole[:middle] + bytes(188 * 1000) + whole[middle:])
    newsfs.run("add", tmp_path / "capture.ts")
    with newsfs.mounted(tmp_path / "mount") as mount:
        assert duration(mount / newsfs.search()[0]["path"]) > 5.5


def test_clips_that_differ_in_one_short_shot_are_not_copies(newsfs, drop):
    clip = ffmpeg(f"-f lavfi -i testsrc2=160x120:d=40 {SPEECH.format(5)} -preset ultrafast", drop / "clip.mp4")
    ffmpeg(f"-i {clip} -r 15 -c:a copy -preset ultrafast", drop / "again.mp4")
    ffmpeg(f"-i {clip} -vf hflip=enable=between(t\\\\,11\\\\,12.5) -c:a copy -preset ultrafast", drop / "shot.mp4")
    assert groups(newsfs, drop) == [["again.mp4", "clip.mp4"], ["shot.mp4"]]
