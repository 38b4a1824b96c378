// Plays a recording or a clip beside its transcript. The browser reads the WebVTT, and offers it as subtitles.
import { partUrl } from '../api.js';
import { fill, h } from '../dom.js';
import { formatDuration, formatNumber, t } from '../words.js';
import { button, chooser } from './controls.js';
import { icon } from './icons.js';

const TRANSCRIPT = 'transcript.vtt';
const SPEEDS = [0.75, 1, 1.25, 1.5, 2];

/** @param {HTMLMediaElement} media @param {VTTCue[]} cues @param {Item} item @param {number} second */
function transcript(media, cues, item, second) {
  const lines = cues.map((cue) => h('button', { type: 'button', tabindex: -1 },
    h('time', {}, formatDuration(Math.floor(cue.startTime))), h('span', {}, cue.getCueAsHTML().textContent)));
  const list = h('ol', { lang: item.language }, lines.map((line) => h('li', {}, line)));
  let current = lines[0];
  /** @param {HTMLElement} line */
  const offer = (line) => {
    list.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
    line.tabIndex = 0;
  };
  /** @param {number} now */
  const follow = (now) => {
    // A seek may land a little before its aim.
    const line = lines[Math.max(cues.filter(({ startTime }) => startTime <= now + 0.05).length - 1, 0)];
    if (line.ariaCurrent) return;
    current.ariaCurrent = null;
    current = line;
    line.ariaCurrent = 'true';
    // Whoever is reading elsewhere in the list keeps the place.
    if (list.matches(':hover, :has(:focus-visible)')) return;
    offer(line);
    list.scrollTop = line.offsetTop - list.clientHeight / 3;
  };
  media.addEventListener('timeupdate', () => media.readyState && follow(media.currentTime));
  lines.forEach((line, index) => line.addEventListener('click', () => {
    media.currentTime = cues[index].startTime;
    offer(line);
    follow(cues[index].startTime);
    media.play().catch(() => {});
  }));
  list.addEventListener('keydown', (event) => {
    const shown = lines.filter((line) => !line.hidden);
    const at = shown.findIndex((line) => line === event.target);
    const next = shown[{ ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: shown.length - 1 }[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    offer(next);
    next.focus();
  });

  const found = h('span', { class: 'quiet', role: 'status' });
  const box = h('input', { type: 'search', placeholder: t('Search'), 'aria-label': t('Find in the transcript') });
  box.addEventListener('input', () => {
    const wanted = box.value.trim().toLowerCase();
    for (const line of lines) line.hidden = !line.lastChild?.textContent?.replace(/\s+/g, ' ').toLowerCase().includes(wanted);
    const shown = lines.filter((line) => !line.hidden);
    fill(found, wanted && t('{0} line|{0} lines', shown.length));
    if (shown.length) offer(shown[0]);
  });
  requestAnimationFrame(() => follow(media.currentTime || second));
  const save = h('a', { class: 'bare', href: partUrl(item.id, TRANSCRIPT), download: `${item.id}.vtt`, title: t('Save the transcript'), 'aria-label': t('Save the transcript') }, icon('download'));
  return [h('header', {}, h('h2', {}, t('Transcript')), found, box, save), list,
    item.transcript === 'machine' && h('p', 'quiet extent', t('Transcribed by machine, so check a quotation against the sound.'))];
}

/**
 * A change of quality keeps the place and the speed.
 * @param {Story} item @param {number} second @param {(text: string | null | undefined) => Child} prose sets a text in paragraphs
 */
export function player(item, second, prose) {
  const isVideo = item.type === 'video';
  const parts = isVideo ? { best: 'hd.mp4', normal: 'normal.mp4' } : { best: 'high.mp3', normal: 'normal.mp3' };
  const media = isVideo
    ? h('video', { controls: true, playsinline: true, preload: 'metadata', poster: partUrl(item.id, 'thumbnail.jpg'), width: item.width, height: item.height })
    : h('audio', { controls: true, preload: 'metadata' });
  const problem = h('p', { class: 'problem', role: 'alert' });
  media.addEventListener('error', () => {
    problem.textContent = t('This cannot be played now. Try the other quality, or download the original.');
  });

  /** @param {string} quality @param {number} from */
  const load = (quality, from) => {
    const wasPlaying = !media.paused;
    problem.textContent = '';
    media.defaultPlaybackRate = media.playbackRate;
    media.src = partUrl(item.id, quality === 'normal' ? parts.normal : parts.best);
    if (from) media.currentTime = from;
    if (wasPlaying) media.play().catch(() => {});
  };
  const usual = localStorage.getItem('quality') ?? 'best';
  load(usual, second);
  const qualities = chooser(t('Quality'), { best: isVideo ? t('HD') : t('High quality'), normal: t('Normal quality') }, usual, (quality) => {
    localStorage.setItem('quality', quality);
    load(quality, media.currentTime);
  });
  const speeds = chooser(t('Speed'), {}, '', (speed) => {
    media.playbackRate = Number(speed);
  });
  const showSpeed = () => fill(speeds, [...new Set([...SPEEDS, media.playbackRate])].sort((a, b) => a - b)
    .map((speed) => h('option', { value: speed, selected: speed === media.playbackRate }, `${formatNumber(speed)}×`)));
  media.addEventListener('ratechange', showSpeed);
  showSpeed();

  const controls = h('div', 'actions', problem, speeds, qualities);
  if (!item.parts.includes(TRANSCRIPT)) return [h('div', 'player', media, controls), prose(item.body)];

  const words = h('section', 'transcript');
  const source = media.appendChild(h('track', { kind: 'captions', src: partUrl(item.id, TRANSCRIPT), srclang: item.language, label: t('Subtitles') }));
  const { track } = source;
  source.addEventListener('load', () => fill(words, track.cues?.length
    ? [transcript(media, /** @type {VTTCue[]} */ (Array.from(track.cues)), item, second), prose(item.description)] : prose(item.body)));
  source.addEventListener('error', () => fill(words, prose(item.body)));
  track.mode = isVideo && localStorage.getItem('subtitles') === 'showing' ? 'showing' : 'hidden';
  const toggle = button(t('Subtitles'), () => {
    track.mode = track.mode === 'showing' ? 'hidden' : 'showing';
    localStorage.setItem('subtitles', track.mode);
  }, { 'aria-pressed': String(track.mode === 'showing') });
  media.textTracks.addEventListener('change', () => {
    toggle.ariaPressed = String(track.mode === 'showing');
  });
  if (isVideo) speeds.before(toggle);
  return [h('div', 'player', media, controls), words];
}
