import { partUrl } from '../api.js';
import { h } from '../dom.js';
import { t } from '../words.js';
import { chooser } from './controls.js';

/** Plays a recording or a clip; a change of quality keeps the place and the speed. @param {Item} item @param {number} second */
export function player(item, second) {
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
  return h('div', 'player', media, h('div', 'actions', problem, qualities));
}
