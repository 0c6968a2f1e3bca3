// Blocks rendering, so that the page never flashes in the wrong theme. The admin uses the same key.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "auto";
