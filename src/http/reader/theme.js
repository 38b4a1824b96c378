const prefersDark = matchMedia('(prefers-color-scheme: dark)');

export const chosenTheme = () => localStorage.getItem('theme') ?? 'system';

export function applyTheme() {
  const root = document.documentElement;
  root.dataset.theme = chosenTheme() === 'system' ? (prefersDark.matches ? 'dark' : 'light') : chosenTheme();
  document.querySelector('meta[name=theme-color]')?.setAttribute('content', getComputedStyle(root).getPropertyValue('--paper'));
}

/** @param {string} theme "system", "light" or "dark" */
export function setTheme(theme) {
  localStorage.setItem('theme', theme);
  applyTheme();
}

prefersDark.addEventListener('change', applyTheme);
