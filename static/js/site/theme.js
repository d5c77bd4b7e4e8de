// A classic script that blocks rendering, so that a remembered theme never flashes the other one.
document.documentElement.classList.add("js");
try {
  const theme = localStorage.getItem("theme");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // Storage is blocked, so the system's preference stands.
}
