// Streamlit adds a history entry for every change to the query string, and puts the next screen's
// parameters on the current screen before it leaves. Back would then need several presses, and
// would return to other choices than the user left.
history.pushState = function (state, title, address) {
  const next = new URL(address, location.href);
  if (next.pathname !== location.pathname) {
    History.prototype.pushState.call(history, state, title, address);
  } else if (!next.searchParams.has("leaving")) {
    history.replaceState(state, title, address);
  }
};
