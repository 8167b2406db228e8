// A figure never breaks across pages, so a tall one would leave the page before it half empty.
const [TALLEST, TIGHTEST, SMALLEST] = [320, 0.7, 0.7];

fitDecision();
for (const place of document.querySelectorAll("[data-figure]")) {
  const { data, layout } = JSON.parse(place.dataset.figure);
  const { color, fontFamily } = getComputedStyle(document.body);
  layout.height = Math.max(Math.min(layout.height, TALLEST), layout.height * TIGHTEST);
  const zoom = Math.max(Math.min(TALLEST / layout.height, 1), SMALLEST);
  layout.font = { family: fontFamily, color, size: 11 };
  layout.width = place.clientWidth / zoom;
  layout.dragmode = false;
  Plotly.newPlot(place, data, layout, { displayModeBar: false }).then(() => {
    place.style.height = `${layout.height * zoom}px`;
    place.firstChild.style.scale = zoom;
  });
}
