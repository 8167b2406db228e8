// Streamlit adds a history entry for every change to the query string, and puts the next screen's
// parameters on the current screen before it leaves. Back would then need several presses, and
// would return to other choices than the user left. So navigation.py says which screen each query
// string is for, and only that screen's entry takes it.
for (const name of ["pushState", "replaceState"]) {
  history[name] = function (state, title, address) {
    const next = new URL(address ?? location.href, location.href);
    const screen = next.searchParams.get("screen");
    next.searchParams.delete("screen");
    if (next.pathname !== location.pathname) {
      History.prototype[name].call(history, state, title, next);
    } else if (screen === null || next.pathname.endsWith(`/${screen}`)) {
      History.prototype.replaceState.call(history, state, title, next);
    }
  };
}
