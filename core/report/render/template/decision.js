// The largest type at which the decision page fills one sheet and no more.
window.fitDecision = () => {
  const page = document.querySelector(".eh-decision");
  if (!page) return;
  page.classList.add("on-paper");
  const sheet = parseFloat(getComputedStyle(page).minHeight);
  let [fits, tooLarge] = [5, 15];
  for (let tries = 0; tries !== 6; tries++) {
    const size = (fits + tooLarge) / 2;
    page.style.setProperty("--fitted", `${size}px`);
    if (page.offsetHeight > sheet) tooLarge = size;
    else fits = size;
  }
  page.style.setProperty("--fitted", `${fits}px`);
};
window.onbeforeprint = fitDecision;
window.onafterprint = () => document.querySelector(".stApp .eh-decision")?.classList.remove("on-paper");
