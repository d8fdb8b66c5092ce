// Turns ids in a pushed address into a route pattern for its page views and pushes the pattern, so no task's page opens.
const { pushState } = History.prototype;
History.prototype.pushState = function (state, unused, url) {
  pushState.call(this, state, unused, url && String(url).replace(/\/\d+(?=$|[/?#])/g, "/:id"));
};
