// A figure never breaks across pages, so a tall one would leave the page before it half empty.
const [TALLEST, TIGHTEST] = [330, 0.75];
// Figures are laid out for the dashboard, which is wider than the paper.
const [LARGEST, SMALLEST] = [0.85, 0.65];

fitDecision();
for (const place of document.querySelectorAll("[data-figure]")) {
  const { data, layout } = JSON.parse(place.dataset.figure);
  const { color, fontFamily } = getComputedStyle(document.body);
  layout.height = Math.max(Math.min(layout.height, TALLEST / LARGEST), layout.height * TIGHTEST);
  const zoom = Math.max(Math.min(TALLEST / layout.height, LARGEST), SMALLEST);
  layout.font = { family: fontFamily, color, size: 13 };
  layout.width = place.clientWidth / zoom;
  layout.dragmode = false;
  Plotly.newPlot(place, data, layout, { displayModeBar: false }).then(() => {
    place.style.height = `${layout.height * zoom}px`;
    place.firstChild.style.scale = zoom;
  });
}
