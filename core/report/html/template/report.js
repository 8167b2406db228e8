for (const place of document.querySelectorAll("[data-figure]")) {
  const { data, layout } = JSON.parse(place.dataset.figure);
  const { color, fontFamily } = getComputedStyle(document.body);
  layout.font = { family: fontFamily, color, size: 11 };
  layout.width = place.clientWidth;
  layout.dragmode = false;
  Plotly.newPlot(place, data, layout, { displayModeBar: false });
}
